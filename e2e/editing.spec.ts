import { dagFile, expect, test } from "./ide.ts";

const ROW = dagFile(`
const a = dag.task("a", async () => 1)();
const b = dag.task("b", async ({ x }: { x: number }) => x)({ x: a });
const c = dag.task("c", async ({ x, y }: { x: number; y: number }) => x + y)({ x: b, y: a });
const d = dag.task("d", async () => 4)();
`);

async function name(ide, text) {
  const field = ide.page.getByRole("textbox", { name: "Name", exact: true });
  await field.fill(text);
  await field.press("Enter");
  await expect(ide.page.locator(".canvas .selected")).toContainText(text);
}

test("a Dag of eight tasks is designed from a blank page on the canvas alone", async ({ ide, page }) => {
  await ide.command("New project");
  await page.getByRole("button", { name: "New Dag" }).click();
  await page.getByLabel("Dag id").last().fill("shop");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Add a task" }).click();
  await name(ide, "extract");

  const next = async (from, port, id) => {
    await page.getByRole("button", { name: "Fit the graph" }).click();
    await ide.drag(ide.port(from, port), [0.6, 0.92]);
    await name(ide, id);
  };
  await next("extract", "result", "clean");
  await next("clean", "result", "enrich");
  await page.getByRole("button", { name: "Add", exact: true }).click();
  await page.getByRole("option", { name: "Add an if" }).click();
  await name(ide, "is_valid");
  await ide.drag(ide.port("enrich", "result"), ide.task("is_valid"));
  await expect(ide.port("is_valid", "input:enrich")).toBeVisible();
  await next("is_valid", "then", "publish");
  await next("is_valid", "else", "quarantine");
  await next("publish", "before", "report");
  await ide.drag(ide.port("quarantine", "before"), ide.port("report", "after"));
  await expect(ide.edges()).toHaveCount(7);
  await next("report", "before", "tidy");

  await page.getByRole("button", { name: "Fit the graph" }).click();
  await ide.task("report").click();
  await page.getByLabel("triggerRule").selectOption("none_failed_min_one_success");
  await expect(ide.task("report")).toContainText("none_failed_min_one_success");
  await ide.task("clean").click();
  await ide.task("enrich").click({ modifiers: ["Shift"] });
  await page.keyboard.press("ControlOrMeta+g");
  await name(ide, "prepare");
  await expect(ide.task("prepare.enrich")).toBeVisible();
  await expect(page.locator("[data-task-id]")).toHaveCount(8);

  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(ide.task("tidy")).toHaveAttribute("data-state", "success");
  await expect(page.locator('[data-task-id][data-state="skipped"]')).toHaveCount(1);
  // Types on ports show that the type check of this text has come back.
  await expect(ide.task("prepare.enrich").locator(".output")).not.toHaveText("result");
  await expect(page.locator(".editor .squiggly-error")).toHaveCount(0);
  expect(await ide.text()).toMatchSnapshot("designed.txt");
});

test("a drag previews its change, and names the cycle that it would make", async ({ ide, page }) => {
  await ide.write(ROW);
  await ide.hold(ide.port("c", "result"), ide.task("a"));
  await expect(page.locator(".card.blocked")).toHaveCount(2);
  await expect(page.locator(".drag-tip")).toHaveText("That would make a cycle: a → c → a.");
  await page.mouse.up();
  await expect(ide.toast).toContainText("cycle");

  await ide.hold(ide.port("d", "result"), ide.port("c", "input:y"));
  await expect(page.locator(".drag-tip")).toContainText("({ x: b, y: d })");
  await page.keyboard.press("Escape");
  await page.mouse.up();
  expect(await ide.text()).toBe(ROW);

  await ide.clickEdge("from a to c");
  await ide.drag(page.locator("[data-end=from]"), ide.task("d"));
  await expect(ide.edges().filter({ hasText: "from d to c (y)" })).toHaveCount(1);
  await expect(page.locator(".editor .flash").first()).toBeAttached();
});

test("typing and gestures share one history, and the canvas leaves the editor its keys", async ({
  ide,
  page,
}) => {
  await ide.write(ROW);
  await ide.task("d").click();
  await ide.clickAboveServe();
  await page.keyboard.type("const e = 1");
  await page.keyboard.press("ControlOrMeta+Backspace");
  await page.keyboard.type("2 // three more words");
  const typed = await ide.text();
  expect(typed).toBe(ROW.replace("\n\nawait", "\nconst e = 2 // three more words\nawait"));

  for (const pane of [ide.canvas, ide.editor]) {
    await ide.task("c").click();
    await page.keyboard.press("Delete");
    await expect(ide.task("c")).toHaveCount(0);
    if (pane === ide.editor) await pane.click();
    await page.keyboard.press("ControlOrMeta+z");
    await expect(ide.port("c", "input:y")).toBeVisible();
    expect(await ide.text()).toBe(typed);
  }
});

test("everything can be done by keyboard", async ({ ide, page }) => {
  await ide.write(ROW);
  await expect(ide.task("d")).toBeVisible();
  for (const key of ["F6", "Escape", "ArrowRight"]) await page.keyboard.press(key);
  await expect(ide.task("a")).toHaveClass(/selected/);
  await page.keyboard.press("o");
  await ide.pick("d");
  await expect(ide.edges().filter({ hasText: "order edge from a to d" })).toHaveCount(1);

  await page.keyboard.press("e");
  await ide.pick("order edge");
  await page.keyboard.press("F2");
  await page.keyboard.type('<b>"soon"</b>\n');
  await expect(page.locator(".edge-label")).toHaveText('<b>"soon"</b>');
  await page.keyboard.press("i");
  await name(ide, "wait");
  await expect(ide.edges().filter({ hasText: "wait" })).toHaveCount(2);

  await page.keyboard.press("Delete");
  await page.getByRole("button", { name: "Join its neighbours" }).press("Enter");
  await expect(ide.edges().filter({ hasText: "order edge" })).toHaveText(["order edge from a to d"]);
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Help" })).toContainText("F2");
});

test("an edge that a loop draws is changed for all or for none", async ({ ide, page }) => {
  const looped = dagFile(`
const start = dag.task("start", async () => {})();
for (const city of ["oslo", "lima", "pune"]) start.before(dag.task(city, async () => city)());
`);
  await ide.write(looped);
  await ide.clickEdge("from start to lima");
  await page.keyboard.press("Delete");
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveCount(3);
  await page.getByRole("button", { name: "Cancel" }).click();
  expect(await ide.text()).toBe(looped);

  await ide.clickEdge("from start to lima", { button: "right" });
  await page.getByRole("menuitem", { name: "Remove the edge" }).click();
  await page.getByRole("button", { name: "Make all 3 changes" }).click();
  await expect(ide.edges()).toHaveCount(0);
  await expect(page.locator("[data-task-id]")).toHaveCount(4);
});

test("the inspector sets options and inputs, and leads to a shared value's source", async ({ ide, page }) => {
  await ide.write(
    dagFile(`
const patient = { retries: 3 };
dag.task("fetch", async ({ page }: { page: number }) => page, patient)({ page: 1 });
`),
  );
  await ide.task("fetch").click();
  await expect(page.getByLabel("retries", { exact: true })).toHaveValue("3");
  await expect(page.locator(".option", { hasText: "retries" }).getByRole("button")).toHaveText(/\.ts:5$/);
  await page.getByLabel("retryDelay", { exact: true }).fill("30");
  await page.getByLabel("Value of input page").fill("7");
  await page.keyboard.press("Enter");
  await expect(ide.task("fetch")).toContainText("page 7");
  expect(await ide.text()).toMatch(
    /patient = \{ retries: 3, retryDelay: 30 \};\n.*patient\)\(\{ page: 7 \}\);/,
  );
});

test("an edit that would add a type error is refused, and one that adds none is made", async ({ ide }) => {
  const source = dagFile(`
const a = dag.task("a", async () => 1)();
const load = async () => 2;
dag.task("b", load)();
dag.task("c", async () => 3)();
export const none: Parameters<typeof load> = [];
`);
  await ide.write(source);
  await ide.drag(ide.port("a", "result"), ide.task("b"));
  await expect(ide.toast).toContainText("That would add a type error");
  expect(await ide.text()).toBe(source);
  await ide.drag(ide.port("a", "result"), ide.task("c"));
  await expect(ide.port("c", "input:a")).toBeVisible();
  await expect(ide.toast).not.toContainText("not checked");
});
