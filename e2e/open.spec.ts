import { execFileSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { startOpen } from "../cli/testing/start-open.ts";
import { readLink } from "../core/share/link.ts";
import { BUILT_SITE } from "../scripts/static-host.ts";
import { readZip } from "../web/projects/zip.ts";
import { test as base, dagFile, expect, Ide } from "./ide.ts";
import { answer, asSavedOnWindows, button, downloaded, savedState, task, typeAtEnd } from "./projects.ts";

const test = base.extend({
  /** Opens the IDE through `dagwright open`, on a new folder that holds some files. */
  async openFolder({ page }, use, { outputDir }) {
    const root = join(outputDir, "repo");
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.stack || error.message));
    const write = (path, text) => {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    };
    const servers = [];
    await use(async (files, folder = "") => {
      for (const [path, text] of Object.entries(files)) write(path, text);
      const start = async (port) => {
        servers.push(await startOpen(join(BUILT_SITE, "../cli/dagwright.js"), join(root, folder), port));
        return servers.at(-1);
      };
      const server = await start();
      const ide = new Ide(page);
      await ide.open(server.url.href);
      return { ide, root, server, start, write, read: (path) => readFileSync(join(root, path), "utf8") };
    });
    for (const server of servers) await server.kill();
    expect(errors).toEqual([]);
  },
});

const gitIn =
  (root) =>
  (...args) =>
    execFileSync(
      "git",
      ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false", ...args],
      { cwd: root, stdio: "pipe" },
    );

const STEPS = "export async function work() {}\n";

test("three files are edited on the canvas and from outside, and the disk holds the exact bytes", async ({
  openFolder,
  page,
}) => {
  const main = (more) =>
    asSavedOnWindows(
      `import { NAME } from "./config.js";\nimport { work } from "./lib/steps.js";\n${dagFile(`const a = dag.task("a", work)();\nconst b = dag.task(NAME, work)();${more}`)}`,
    );
  const config = (name) => asSavedOnWindows(`export const NAME = "${name}";\n`);
  const { ide, root, server, read, write } = await openFolder({
    "main.ts": main(""),
    "config.ts": config("b"),
    "lib/steps.ts": STEPS,
  });

  await ide.drag(ide.port("a", "before"), ide.port("b", "after"));
  await expect.poll(() => read("main.ts")).toBe(main("\n\na.before(b);"));

  // As editors save: a new file takes the old one's place.
  write("config.ts.new", config("c"));
  renameSync(join(root, "config.ts.new"), join(root, "config.ts"));
  await expect(ide.task("c")).toBeVisible();
  await button(page.getByRole("list", { name: "Files" }), "config.ts").click();
  await typeAtEnd(ide, "// é\n");
  await expect.poll(() => read("config.ts")).toBe(`${config("c")}// é\r\n`);

  // The outside change lands while ours is on its way.
  await page.route(
    "**/api/save?*",
    (route) => {
      write("config.ts", config("d"));
      return route.continue();
    },
    { times: 1 },
  );
  await page.keyboard.type("// mine");
  await expect(savedState(page)).toHaveText("Conflict");
  expect(read("config.ts")).toBe(config("d"));
  await savedState(page).click();
  await button(page, "Take theirs").click();
  await expect(ide.task("d")).toBeVisible();
  await expect(savedState(page)).toHaveText("Saved");
  expect(readdirSync(root, { recursive: true }).sort()).toEqual([
    "config.ts",
    "lib",
    join("lib", "steps.ts"),
    "main.ts",
  ]);
  expect(["main.ts", "config.ts", "lib/steps.ts"].map(read)).toEqual([
    main("\n\na.before(b);"),
    config("d"),
    STEPS,
  ]);

  rmSync(root, { recursive: true });
  await expect(ide.toast).toContainText("has been deleted or moved");
  // Monaco throws if one of its workers is first needed when it can no longer be fetched.
  await expect
    .poll(() => page.workers().map((worker) => worker.url()))
    .toEqual(
      expect.arrayContaining(["editor.worker", "types-worker"].map((name) => expect.stringContaining(name))),
    );
  await server.kill();
  await typeAtEnd(ide, "// still here");
  await expect(ide.toast).toContainText("dagwright open has stopped");
  await savedState(page).click();
  await button(page.getByRole("dialog"), "Copy to a new workspace").click();
  await expect(savedState(page)).toHaveText("Saved");
  await expect(ide.editor).toContainText("// still here");
});

test("a repository's packages run and are typed, its HEAD is compared, and its link holds no token", async ({
  openFolder,
  page,
}) => {
  const main = (rest) =>
    `import { slug } from "slugs";\n${dagFile(`const validate = dag.task(slug("Validate"), async () => {})();\nconst publish = dag.task("publish", async () => slug("x").length)();\n${rest}`)}`;
  const { ide, root, server, write } = await openFolder({
    "main.ts": main("validate.before(publish);"),
    "notes.txt": "private",
    "node_modules/slugs/package.json": '{ "name": "slugs", "main": "index.js" }',
    "node_modules/slugs/index.js": "exports.slug = (text) => text.toLowerCase();",
    "node_modules/slugs/index.d.ts": "export function slug(text: string): string;",
  });
  await expect(ide.task("validate")).toBeVisible();
  await expect(ide.task("publish")).toContainText("number");

  const git = gitIn(root);
  git("init");
  git("add", "main.ts");
  git("commit", "-m", "First");
  write("node_modules/names/package.json", '{ "name": "names", "type": "module", "exports": "./x.js" }');
  write("node_modules/names/x.js", 'export default "audit";');
  write("main.ts", `import name from "names";\n${main("dag.task(name, async () => {})();")}`);
  await expect(ide.task("audit")).toBeVisible();
  await ide.command("Compare with a git ref");
  await answer(page, "nowhere");
  await expect(ide.toast).toContainText('There is no git ref "nowhere"');
  await ide.command("Compare with HEAD");
  await expect(ide.task("audit")).toHaveClass(/added/);
  await expect(page.locator(".edge.removed")).toHaveCount(1);
  await expect(page.locator(".changes")).toContainText(
    /validate.? fails, .?publish.? used to be blocked and now runs/,
  );

  await ide.command("Share a link");
  await expect(button(page, "Copy link")).toBeEnabled();
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  expect(link).not.toContain(server.url.searchParams.get("token"));
  expect([...(await readLink(link)).files.keys()]).toEqual(["main.ts"]);
  await ide.open(link);
  await expect(ide.toast).toContainText("your own copy");
});

test("Compare tells what the command does, follows HEAD, and shows in a collapsed group and in exports", async ({
  page,
  openFolder,
}) => {
  const main = (head, id, edge, result) =>
    `${head}\n${dagFile(`const g = dag.taskGroup("g");
const a = g.task("a", async () => {})(), b = g.task("b", async () => {})();
dag.task(${id}, async () => {})();
dag.task("count", async () => ${result})();
${edge}`)}`;
  const { ide, root, write } = await openFolder({
    ".gitignore": "node_modules\n*.log",
    "run.log": "ignored",
    "main.ts": main('import name from "names";', "name", "a.before(b);", 1),
    "node_modules/names/package.json": '{ "name": "names", "type": "module", "exports": "./x.js" }',
    "node_modules/names/x.js": 'export default "audit";',
  });
  const git = gitIn(root);
  git("init");
  git("add", ".");
  git("commit", "-m", "First");
  write("main.ts", main("", '"audit"', "", 2));
  write("notes.txt", "new");
  await expect(ide.editor).not.toContainText("names");
  await page.reload();
  await expect(ide.task("audit")).toBeVisible();
  // The editor and the keys load after the first graph.
  await expect(ide.editor).toContainText("audit");
  await expect(page.getByRole("button", { name: "Share" })).toBeVisible();
  await ide.command("Compare with HEAD");
  const changes = page.locator(".changes");
  await expect(changes).toContainText(
    /g\.b.? used to be blocked and now runs.*task count: code.*notes\.txt/s,
  );
  await expect(changes).not.toContainText(/audit|unknown|run\.log/);
  await expect(ide.task("count")).toHaveClass(/changed/);

  const exported = async (format) => String(await downloaded(page, () => ide.command(`Export as ${format}`)));
  expect(await exported("DOT")).toMatch(/label="−".*dashed/);
  await ide.command("Collapse all");
  await expect(page.locator(".changed", { hasText: "2 tasks" })).toBeVisible();
  await button(page, "Run").click();
  await expect(ide.task("count")).toHaveAttribute("data-state", "success");
  await expect
    .poll(() => exported("SVG"))
    .toMatch(/data-task-id="g" data-change="changed" data-state="success"/);

  git("add", ".");
  git("commit", "-m", "Second");
  await expect(changes).toContainText("No change");
  git("reset", "--soft", "HEAD~");
  await expect(changes).toContainText("task count: code");
});

async function onFile(page, path, key) {
  await page.getByRole("list", { name: "Files" }).getByTitle(path, { exact: true }).first().press(key);
}

test("renaming, deleting and undoing keep modes and unlisted files, and later typing", async ({
  openFolder,
  page,
}) => {
  const { ide, root, read } = await openFolder({
    "main.ts": `import { work } from "./lib/steps.js";\n${dagFile('dag.task("a", work)();')}`,
    "lib/steps.ts": STEPS,
    "lib/run.sh": "echo\n",
    "lib/model.bin": "\0\u0001",
    "lib/.cache/x": "x",
    "pictures/logo.png": "\0",
  });
  chmodSync(join(root, "lib/run.sh"), 0o750);
  const held = (folder) =>
    existsSync(join(root, folder)) &&
    readdirSync(join(root, folder), { recursive: true })
      .sort()
      .map((path) => [path, statSync(join(root, folder, path)).mode]);
  const whole = held("lib");

  await onFile(page, "lib", "F2");
  await answer(page, "pictures");
  await expect(ide.toast).toContainText("There is already pictures on the disk.");
  await onFile(page, "lib", "F2");
  await answer(page, "Lib");
  await expect.poll(() => read("main.ts")).toContain("./Lib/steps.js");
  expect([readdirSync(root).sort(), held("Lib")]).toEqual([["Lib", "main.ts", "pictures"], whole]);
  await ide.command("Undo");
  await expect.poll(() => read("main.ts")).toContain("./lib/steps.js");
  expect([readdirSync(root).sort(), held("lib")]).toEqual([["lib", "main.ts", "pictures"], whole]);

  await onFile(page, "lib", "Delete");
  await expect(page.getByRole("dialog")).toContainText("lib/model.bin");
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(ide.toast).toContainText("Deleted lib.");
  expect(held("lib")).toBe(false);
  await onFile(page, "main.ts", "Enter");
  await typeAtEnd(ide, "//x");
  await button(ide.toast, "Undo").click();
  await expect.poll(() => held("lib")).toEqual(whole);
  await expect.poll(() => read("main.ts")).toContain("//x");
  await expect(savedState(page)).toHaveText("Saved");
  expect(read("lib/model.bin")).toBe("\0\u0001");
});

test("text typed while the command is stopped is saved once it is back", async ({
  openFolder,
  page,
  context,
}) => {
  const { ide, server, start, read } = await openFolder({
    "main.ts": dagFile('dag.task("a", async () => 1)();'),
  });
  const typeWhileStopped = async (running, tab, text) => {
    // The command serves the page's own code too, so the type checker has to be there first.
    await expect(tab.task("a")).toContainText("number");
    await running.kill();
    await typeAtEnd(tab, text);
    await expect(savedState(tab.page)).toHaveText("Not saved");
  };

  // The old tab stays open, and goes on saving.
  await typeWhileStopped(server, ide, "// one");
  const second = await start(server.url.port);
  const other = new Ide(await context.newPage());
  await other.open(second.url.href);
  await expect(other.editor).toContainText("// one");
  await expect(savedState(page)).toHaveText("Saved");
  await other.page.close();
  await typeAtEnd(ide, " two");
  await expect.poll(() => read("main.ts")).toContain("// one two");

  // Another port shares no storage.
  await typeWhileStopped(second, ide, " three");
  const third = await start();
  await savedState(page).click();
  const zip = await downloaded(page, () => button(page, "Download all").click());
  expect(zip.includes("main.ts")).toBe(true);
  await button(page, "Use another port…").click();
  const [opened] = await Promise.all([context.waitForEvent("page"), answer(page, third.url.href)]);
  await expect(savedState(opened)).toHaveText("Saved");
  await expect.poll(() => read("main.ts")).toContain("// one two three");

  // The tab is gone by then.
  await typeWhileStopped(third, new Ide(opened), " four");
  await opened.close();
  await (await context.newPage()).goto((await start(third.url.port)).url.href);
  await expect.poll(() => read("main.ts")).toContain("// one two three four");
});

test("the side that lost a conflict is read and restored alone, and a deleted version comes back", async ({
  openFolder,
  page,
}) => {
  const { ide, read, write } = await openFolder({ "main.ts": dagFile(task("a")), "notes.txt": "first" });
  const theirs = dagFile(task("theirs"));
  await page.route(
    "**/api/save?*",
    (route) => {
      write("main.ts", theirs);
      return route.continue();
    },
    { times: 1 },
  );
  await typeAtEnd(ide, "// mine");
  await savedState(page).getByText("Conflict").click();
  await button(page, "Keep mine").click();
  await expect.poll(() => read("main.ts")).toContain("// mine");
  write("notes.txt", "later");
  await ide.command("Save a version");
  await answer(page, "Good");
  await expect(ide.toast).toContainText('Saved "Good"');

  await ide.command("Earlier versions");
  await button(page, "Delete Good").click();
  await expect(button(page, "Bring back")).toBeVisible();
  await button(page.getByRole("listitem").filter({ hasText: "Their side" }), "Read").click();
  await expect(page.getByRole("dialog").getByRole("textbox")).toHaveValue(theirs);
  await button(page, "Restore this file").click();
  await expect.poll(() => read("main.ts")).toBe(theirs);
  expect(read("notes.txt")).toBe("later");

  await ide.command("Earlier versions");
  await button(page, "Bring back").click();
  await button(page.getByRole("listitem").filter({ hasText: "Good" }), "Read").click();
  await expect(page.getByRole("dialog").getByRole("textbox")).toHaveValue(/\/\/ mine/);
});

test("a subfolder's code reaches its project, follows it, and lists what is not text", async ({
  openFolder,
  page,
}) => {
  const { ide, write } = await openFolder(
    {
      "dagwright.json": "{}",
      "shared.ts": 'export const NAME = "first";',
      "dags/data/weights": "\0",
      "dags/main.ts": `import { readdirSync } from "node:fs";\nimport { NAME } from "../shared.js";\n${dagFile('for (const id of [NAME, ...readdirSync("data")]) dag.task(id, async () => {})();')}`,
    },
    "dags",
  );
  await expect(ide.task("first")).toBeVisible();
  await expect(ide.task("weights")).toBeVisible();
  write("shared.ts", 'export const NAME = "second";');
  await expect(ide.task("second")).toBeVisible();
  write("../beyond.ts", 'export const NAME = "third";');
  write("shared.ts", 'export { NAME } from "../beyond.js";');
  await expect(page.getByText("One file was left out.")).toBeVisible();
});

test("a subfolder's zip holds its imports and binary files, and a link or an edit says what lies outside", async ({
  openFolder,
  page,
}) => {
  const model = Buffer.from([0x80, 4, 0, 255]);
  const { ide, read } = await openFolder(
    {
      "dagwright.json": "{}",
      "shared.ts": 'export const addLoad = (dag) => dag.task("load", async () => {})();',
      "types.ts": "export type Row = 1;",
      "unused.ts": "export {};",
      "dags/model.pkl": model,
      "dags/login.ini": Buffer.from("\uFEFFpassword = hunter2-x9", "utf16le"),
      "dags/client.p12": model,
      "dags/main.ts": `import { addLoad } from "../shared.js";\nimport type { Row } from "../types.js";\n${dagFile("addLoad(dag);")}`,
    },
    "dags",
  );
  await expect(ide.task("load")).toBeVisible();
  await ide.command("Deploy to Airflow");
  const entries = await readZip(
    "",
    new Blob([await downloaded(page, () => button(page, "Download the project").click())]),
  );
  expect(
    entries
      .map(({ path }) => path)
      .filter((path) => /^dags\/|\.ts$/.test(path))
      .sort(),
  ).toEqual(["dags/main.ts", "dags/model.pkl", "shared.ts", "types.ts"]);
  expect(Buffer.from(await entries.find(({ path }) => path === "dags/model.pkl").bytes())).toEqual(model);
  await page.keyboard.press("Escape");

  await ide.command("Share a link");
  await expect(
    page.getByRole("list", { name: "Files that the link lacks" }).getByRole("listitem"),
  ).toHaveText(["../dagwright.json", "../shared.ts"]);
  await page.keyboard.press("Escape");

  const shared = read("shared.ts");
  await ide.task("load").click();
  await page.keyboard.press("F2");
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.type("store\n");
  await expect(page.getByText("This would change ../shared.ts, which is outside the folder")).toBeVisible();
  expect(read("shared.ts")).toBe(shared);
});

test("the Problems panel follows what is silenced, names what a shared fault costs, and says what it did not see", async ({
  openFolder,
  page,
}) => {
  const tasks = `dag.task("t", async () => { const n: number = "1"; return n; }, { executor: "x" })(); // dagwright-ignore type-error
dag.task("go", triggerDagRun({ dagId: "billing" }), { poolSlots: 0 })();`;
  const { ide } = await openFolder(
    {
      "package.json": "{}",
      "dagwright.json": '{ "ignore": ["not-simulated"] }',
      "dags/a.ts": dagFile(tasks, "a").replace("import {", "import { triggerDagRun,"),
      "dags/b.ts": `import "./shared.js";\n${dagFile("", "b")}`,
      "dags/shared.ts": 'throw new Error("no");',
    },
    "dags",
  );
  await page.getByRole("tab", { name: "Problems" }).click();
  const list = page.getByRole("list", { name: "Problems" });
  await expect(list).toContainText(
    'Silenced: 2 problems. Not seen: the Dags of 1 file that stopped; Dag "billing".',
  );
  await expect(list.locator(".problem.grouped")).toHaveCount(3);
  await expect(list).toContainText('It costs Dag "b".');
  await button(page, "Run").click();
  await expect(ide.task("t")).toHaveAttribute("data-state", "success");
});
