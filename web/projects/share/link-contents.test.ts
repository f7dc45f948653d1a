import "../../run/testing/page.ts";
import { expect, test, vi } from "vitest";
import { readLink, writeLink } from "../../../core/share/link.ts";
import { chosenByDefault } from "../../../core/share/secrets.ts";
import { player, useRun } from "../../run/store.ts";
import { cardStates, dagCode, openFiles } from "../../run/testing/page.ts";
import { useNotice } from "../../state/notices.ts";
import { useDocuments, workspace } from "../../state/workspace.ts";
import { draftLink } from "./link-contents.ts";
import { verdictsOn } from "./project-filter.ts";
import { openSharedRun } from "./states.ts";

vi.mock("../current.ts", () => ({}));

const reads = (value) =>
  `dag.task("a", async () => { if (!${value}) throw new Error("none"); })().before(task("b"));`;
const KEYED = [["main.ts", dagCode(reads('await getClient().getVariable("sort_token")'))]];
const SCENARIO = { variables: { sort_token: "by-date-2" } };

/** Shares while `b` runs, and opens the link in the same page. */
async function shareAndOpen({ ticksAll = false } = {}) {
  await (await player()).walkThrough("b");
  const verdicts = verdictsOn(useDocuments.getState().files);
  const { variables, contents } = draftLink("x", verdicts);
  const { shared } = contents({
    files: chosenByDefault(verdicts),
    harmless: new Set(ticksAll ? variables : []),
  });
  const got = await readLink(await writeLink(shared));
  const opening = vi.spyOn(await openFiles(got.files), "open");
  openSharedRun(got, got.dag, got.moment);
  await vi.waitUntil(() => opening.mock.settledResults[0]?.type === "fulfilled", { timeout: 30_000 });
  opening.mockRestore();
  return { shared, notice: useNotice.getState().notice };
}

test.each([
  ["Variable sort_token", KEYED, SCENARIO],
  [
    "The variables of .env",
    [
      ["main.ts", dagCode(reads("process.env.WORD"))],
      [".env", "WORD=by-date-2"],
    ],
    {},
  ],
])("a run that needs %s opens with a warning, which its sharer had too", async (what, files, scenario) => {
  await openFiles(files, scenario);
  const { shared, notice } = await shareAndOpen();
  expect(shared.lacks).toEqual([what]);
  expect(JSON.stringify([shared, [...shared.files]])).not.toContain("by-date-2");
  expect(notice).toMatchObject({
    tone: "error",
    message: expect.stringContaining("other states"),
    details: [`Not in the link: ${what}`],
  });
});

test("a Variable that is ticked back in goes, and the link opens on the same states", async () => {
  await openFiles(KEYED, SCENARIO);
  const { shared, notice } = await shareAndOpen({ ticksAll: true });
  expect([shared.lacks, notice, cardStates()]).toEqual([
    undefined,
    undefined,
    { a: "success", b: "running" },
  ]);
});

test("a Dag that does not load without its package says which is lacking", async () => {
  const code = `import { ids } from "@acme/ids"; if (ids.length !== 1) throw new Error("no ids"); task(ids[0]);`;
  await openFiles([["main.ts", dagCode(code)]]);
  workspace.setPackages({
    code: new Map([
      ["node_modules/@acme/ids/index.js", 'exports.ids = ["b"];'],
      ["node_modules/@acme/ids/package.json", "{}"],
    ]),
  });
  const { shared, notice } = await shareAndOpen();
  expect([shared.lacks, useRun.getState().session]).toEqual([["The package @acme/ids"], undefined]);
  expect(notice.message).toContain("It does not start here");
  expect(notice.details[0]).toBe("Not in the link: The package @acme/ids");
});
