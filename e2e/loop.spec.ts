import { dagFile, expect, test } from "./ide.ts";

const START = dagFile(`
const extract = dag.task("extract", async () => 21)();
const load = dag.task("load", async () => "done")();
`);

test("type a task, wire it on the canvas, undo, and step a run to success", async ({ ide, page }) => {
  await expect(ide.task("total")).toBeVisible();
  await ide.write(START);
  await ide.clickAboveServe();
  await page.keyboard.type('const tidy = dag.task("tidy", async () => {})();');
  await expect(ide.task("tidy")).toBeVisible();
  const typed = await ide.text();

  await ide.drag(ide.port("extract", "result"), ide.port("load", "new-input"));
  await expect(ide.edges()).toHaveText(["data edge from extract to load (extract)"]);
  const wired = await ide.text();
  expect(wired).toMatch(
    /dag\.task\("load", async \(\{ extract \}: \{ extract: number \}\) => "done"\)\(\{ extract \}\);/,
  );

  await ide.drag(ide.port("load", "before"), ide.port("tidy", "after"));
  await expect(ide.edges()).toHaveCount(2);
  expect(await ide.text()).toMatch(/load\.before\(tidy\)|\.after\(load\)/);

  await page.keyboard.press("ControlOrMeta+z");
  expect(await ide.text()).toBe(wired);
  await page.keyboard.press("ControlOrMeta+z");
  expect(await ide.text()).toBe(typed);
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await expect(ide.edges()).toHaveCount(2);

  const seen = [];
  for (;;) {
    const state = await ide.task("tidy").getAttribute("data-state");
    if (state !== seen.at(-1)) seen.push(state);
    if (state === "success") break;
    // A step takes a while, and a second click would hide the state that it reaches.
    const moment = page.getByRole("slider", { name: "Moment" });
    const before = await moment.inputValue();
    await page.getByRole("button", { name: "Step", exact: true }).click();
    await expect(moment).not.toHaveValue(before);
  }
  expect(seen).toEqual(["none", "scheduled", "queued", "running", "success"]);
  await expect(page.locator(".edge-value")).toHaveText("21");
});

test("code and graph select each other, and the editor knows the SDK", async ({ ide, page }) => {
  await ide.task("rate").click();
  await page.locator(".editor .native-edit-context, .editor .inputarea").first().focus();
  await page.keyboard.press("ControlOrMeta+c");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('dag.task("rate", async () => 1.2)');

  await ide.clickEdge("from orders to total");
  await page.locator(".editor .native-edit-context, .editor .inputarea").first().focus();
  await page.keyboard.press("ControlOrMeta+c");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("eur: orders");

  await ide.editor.getByText("250").click();
  await expect(ide.task("on_target")).toHaveClass(/selected/);

  await ide.editor.getByText("taskGroup").hover();
  await expect(page.locator(".monaco-hover:visible")).toContainText("Declares a group");

  await ide.clickAboveServe();
  await page.keyboard.type("dag.taskG");
  await expect(page.locator(".suggest-widget")).toContainText("taskGroup");
  await page.keyboard.press("Escape");
  await page.getByRole("tab", { name: "Problems" }).click();
  await expect(page.getByRole("list", { name: "Problems" })).toContainText("Property 'taskG' does not exist");
});

test("a mismatch of types is a warning on the edge and in the code, also with a BOM and mixed line ends", async ({
  ide,
  page,
}) => {
  const text = dagFile(`
const name = dag.task("name", async () => "Ada")();
dag.task("double", async ({ n }: { n: number }) => n * 2)({ n: name });
`);
  const saved = `\uFEFF${text.replace("\n", "\r\n").replace("\n\nconst name", "\r\n\r\nconst name")}`;
  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles({ name: "typed.ts", mimeType: "text/plain", buffer: Buffer.from(saved) });
  await expect(page.locator(".edge.warned")).toHaveCount(1);
  await expect(ide.task("name")).toContainText("string");
  await expect(page.locator(".editor .squiggly-warning")).toHaveCount(1);
  await page.getByRole("tab", { name: "Problems" }).click();
  await page.getByRole("button", { name: "line 6" }).click();
  for (const _ of "n: name") await page.keyboard.press("Shift+ArrowRight");
  await page.keyboard.press("ControlOrMeta+c");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("n: name");
});
