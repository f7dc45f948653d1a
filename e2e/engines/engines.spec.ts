import { readFileSync, writeFileSync } from "node:fs";
import { Key } from "selenium-webdriver";
import { writeLink } from "../../core/share/link.ts";
import { BUILT_SITE, serve } from "../../scripts/static-host.ts";
import { dagFile, expect } from "../ide.ts";
import { expectIsolation } from "../isolation.ts";
import { port, task, test } from "./driven-ide.ts";

const [, POLICY] = /^Content-Security-Policy: (.+)/m.exec(readFileSync("docs/hosting.md", "utf8"));
const hosted = () => serve(BUILT_SITE, 0, { "content-security-policy": POLICY });

const TYPESCRIPT = dagFile(`
const extract = dag.task( 'extract', async () => 21 )();
const load = dag.task("load", async () => "done")();`);

const PYTHON = `from airflow.sdk import DAG, task

with DAG( 'cargo' ):
    note = f"""
        {1} crate
    """

    @task
    def weigh():
        return 4

    weigh()
`;

const succeeded = (id) => `${task(id)}[data-state=success]`;

test("a TypeScript Dag is typed in, wired, formatted and run, under the documented policy", async ({
  ide,
}) => {
  await ide.open(await hosted(), { "demo.ts": TYPESCRIPT });
  await ide.clickCode();
  await ide.type(Key.UP, Key.UP, 'dag.task("tidy", async () => {})();');
  await ide.find(task("tidy"));
  await expect.poll(() => ide.texts(task("extract"))).toEqual([expect.stringContaining("number")]);

  await ide.drag(port("extract", "result"), port("load", "new-input"));
  await expect
    .poll(() => ide.texts(".edge-layer title"))
    .toEqual(["data edge from extract to load (extract)"]);
  await expect.poll(() => ide.code()).toContain("{ extract: number }");

  await ide.clickCode();
  await ide.chord(Key.SHIFT, Key.ALT, "f");
  await expect.poll(() => ide.code()).toContain('dag.task("extract", async () => 21)');

  await ide.press("Run");
  await ide.find(succeeded("load"));
  expect(await ide.texts(".edge-value")).toEqual(["21"]);
});

test("a Python Dag is drawn, coloured, formatted and run, under the documented policy", async ({ ide }) => {
  await ide.open(await hosted(), { "cargo.py": PYTHON });
  await ide.find(task("weigh"));
  // Only the grammar knows that the f-string has ended by then.
  await expect.poll(() => ide.colourOf("return")).toBe("rgb(124, 58, 173)");

  await ide.clickCode();
  await ide.chord(Key.SHIFT, Key.ALT, "f");
  await expect.poll(() => ide.code()).toContain('with DAG("cargo"):');

  await ide.press("Run");
  await ide.find(succeeded("weigh"));
});

test("sandboxed code reaches no server, no storage and not the page", async ({ ide, driver }) => {
  // With no policy from the host, so that only the sandbox's own is tested.
  const site = await serve(BUILT_SITE);
  // Any page of its origin will do. Under WebDriver, WebKit can stall if the IDE is left as it starts.
  await driver.get(`${site}icon.svg`);
  await expectIsolation({
    evaluate: (expression) => driver.executeScript(`return ${expression}`),
    write: (text) => ide.open(site, { "demo.ts": text }).then(() => ide.clickCode()),
    type: (keys) => ide.type(keys),
  });
});

test("an embed in another site is edited and run, and keeps the edit", async ({ ide, driver }, info) => {
  const link = await writeLink({ name: "Embedded", files: new Map([["demo.ts", TYPESCRIPT]]) });
  const frame = `<iframe src="${await hosted()}?view=embed${link}" width="100%" height="640"></iframe>`;
  writeFileSync(info.outputPath("index.html"), `<!doctype html>${frame}`);
  // Another port alone would be the same site.
  const otherSite = (await serve(info.outputPath())).replace("127.0.0.1", "localhost");
  const visit = async () => {
    await driver.get(otherSite);
    await driver.switchTo().frame(0);
    await ide.watch();
  };
  const edges = () => ide.texts(".edge-layer title");

  await visit();
  await ide.drag(port("extract", "before"), port("load", "after"));
  await expect.poll(edges).toEqual(["order edge from extract to load"]);
  await expect.poll(() => ide.code()).toMatch(/extract\.before\(load\)|\.after\(extract\)/);
  await ide.press("Run");
  await ide.find(succeeded("load"));

  await visit();
  await expect.poll(edges).toEqual(["order edge from extract to load"]);
});
