import { dagFile, expect, test } from "./ide.ts";
import { answer, button } from "./projects.ts";

const view = (page) => page.locator(".react-flow__viewport").getAttribute("style");
const places = (page) =>
  page
    .locator(".react-flow__node")
    .evaluateAll((nodes) => nodes.map((node) => `${node.dataset.id} ${node.style.transform}`).sort());

test("collapsing, reopening and typing in a handler leave positions, zoom and selection alone", async ({
  ide,
  page,
}) => {
  await ide.write(
    dagFile(`
const start = dag.task("start", async () => "here")();
for (const name of ["g0", "g1", "g2"]) {
  const group = dag.taskGroup(name);
  group.task("x", async () => 1)().before(group.task("y", async () => 2)());
  start.before(Label.of("go").on(group));
}
`).replace("Bundle, Dag", "Bundle, Dag, Label"),
  );
  await ide.editor.getByText("here").click();
  await expect(ide.task("start")).toHaveClass(/selected/);
  const before = [await places(page), await view(page)];

  await page.keyboard.type("and there");
  await ide.group("g0").getByRole("button").click();
  await expect(ide.group("g0")).toContainText("2 tasks");
  await expect(page.locator(".edge-label")).toHaveCount(3);
  await expect(ide.task("start")).toHaveClass(/selected/);
  await page.getByRole("button", { name: "Expand g0" }).click();
  await expect(ide.task("g0.x")).toBeVisible();
  await expect.poll(async () => [await places(page), await view(page)]).toEqual(before);

  await ide.task("g1.x").click();
  await page.keyboard.press("Shift+ArrowRight");
  await expect(page.locator("[data-task-id]")).toHaveCount(2);
  await page.getByRole("button", { name: "Show all tasks" }).click();
  await expect(page.locator("[data-task-id]")).toHaveCount(7);
});

test("900 tasks in 150 groups are painted, and can be found, selected and joined", async ({ ide, page }) => {
  await ide.write(
    dagFile(`
const start = dag.task("start", async () => {})();
const steps = Array.from({ length: 150 }, (_, g) => {
  const group = dag.taskGroup("g" + g);
  const tasks = Array.from({ length: 6 }, (_, t) => group.task("a_task_with_an_id_that_is_fifty_characters_long_" + t, async () => t)());
  tasks.reduce((from, to) => to.after(from), start);
  return tasks;
});
`),
  );
  await expect(ide.canvas).toHaveAttribute("data-nodes", "901");
  await page.getByRole("button", { name: "Fit the graph" }).click();
  await expect(page.locator(".painted")).toBeVisible();

  const id = (group, task) => `g${group}.a_task_with_an_id_that_is_fifty_characters_long_${task}`;
  await ide.command(id(77, 2));
  await expect(ide.task(id(77, 2))).toBeInViewport();
  await expect(page.locator(".painted")).toHaveCount(0);
  const title = ide.task(id(77, 2)).locator("b");
  expect(await title.evaluate((text) => text.scrollWidth - text.clientWidth)).toBe(0);

  await page.keyboard.press("o");
  await ide.pick(id(3, 4));
  await expect(ide.canvas).toHaveAttribute("data-edges", "901");
  expect(await ide.text()).toContain("steps[77]");

  await page.getByRole("button", { name: "Tasks", exact: true }).click();
  await page.getByLabel("Filter by id").fill("g149.");
  await expect(
    page.getByRole("list", { name: "Tasks in dependency order" }).getByRole("listitem"),
  ).toHaveCount(6);
});

test("another Dag pasted under the same id is fitted, though one task stays", async ({ ide, page }) => {
  const tasks = (ids) => dagFile(`for (const id of ${JSON.stringify(ids)}) dag.task(id, async () => 1)();`);
  await ide.write(tasks(["kept", ...Array.from({ length: 90 }, (_, at) => `old_${at}`)]));
  await expect(ide.task("old_89")).toBeVisible();
  await ide.write(tasks(["kept", "new_1", "new_2"]));
  await expect(page.locator(".react-flow__viewport")).toHaveAttribute("style", /scale\(1\)/);
  await expect(ide.task("new_2")).toBeInViewport();
});

test("from far away a drag pans, and only a selected task has ports", async ({ ide, page }) => {
  await ide.write(dagFile('for (let at = 0; at < 12; at++) dag.task("t" + at, async () => 1)();'));
  await ide.task("t11").waitFor();
  await ide.canvas.focus();
  await expect(async () => {
    await page.keyboard.press("-");
    await expect(ide.port("t5", "before")).toBeHidden({ timeout: 200 });
  }).toPass();
  await ide.task("t5").hover();
  const before = await view(page);
  const { x, y, width } = await ide.task("t5").boundingBox();
  await page.mouse.move(x + width, y + 3);
  await page.mouse.down();
  await page.mouse.move(x + 60, y + 40, { steps: 4 });
  await expect(ide.canvas).not.toHaveAttribute("data-dragging");
  await page.mouse.up();
  expect(await view(page)).not.toBe(before);

  await ide.task("t5").click();
  await expect(ide.port("t5", "before")).toBeVisible();
  await expect(ide.port("t6", "before")).toBeHidden();
});

/** How many pixels of the painted edges and frames have exactly a token's colour. */
const linkPixels = (page, token) =>
  page
    .locator(".painted canvas")
    .first()
    .evaluate((canvas, name) => {
      const wanted = getComputedStyle(canvas).getPropertyValue(`--${name}`);
      const rgb = wanted.match(/\w\w/g).map((hex) => Number.parseInt(hex, 16));
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4)
        if (data[at + 3] > 100 && rgb.every((part, of) => Math.abs(data[at + of] - part) < 4)) count++;
      return count;
    }, token);

test("150 tasks too far away to read are painted, with what a comparison marks", async ({ ide, page }) => {
  const rows = (joined, more = "") =>
    dagFile(`
const rows = Array.from({ length: 30 }, (_, row) => {
  const tasks = Array.from({ length: 5 }, (_, at) => dag.task("t" + row + "_" + at, async () => 1)());
  tasks.reduce((from, to) => to.after(from));
  return tasks;
});
for (let row = 1; row < 30; row++) rows[row][0].after(rows[0][${joined}]);
${more}`);
  await ide.write(rows(0));
  await expect(ide.canvas).toHaveAttribute("data-nodes", "150");
  await ide.command("Save a version");
  await answer(page, "First");
  await ide.write(rows(1, 'dag.task("late", async () => 1)();'));
  await expect(ide.canvas).toHaveAttribute("data-nodes", "151");
  await ide.canvas.focus();
  await expect(async () => {
    await page.keyboard.press("-");
    await expect(ide.canvas).toHaveClass(/distant/, { timeout: 200 });
  }).toPass();
  await expect(page.locator(".painted")).toBeVisible();
  expect([await linkPixels(page, "good"), await linkPixels(page, "error")]).toEqual([0, 0]);

  await ide.command("Compare with a version");
  await button(page, "Compare").first().click();
  await ide.canvas.focus();
  await page.keyboard.press("f");
  await page.keyboard.press("-");
  for (const token of ["good", "error"]) await expect.poll(() => linkPixels(page, token)).toBeGreaterThan(20);

  await ide.command("late");
  await expect(ide.task("late")).toHaveClass(/added/);
  await expect(page.locator(".painted")).toHaveCount(0);
});

test("typing in a handler repaints nothing, though the project has a problem", async ({ ide, page }) => {
  await ide.write(
    dagFile(`
dag.task("start", async () => "here")();
dag.task("uncalled", async () => 1);
for (let at = 0; at < 400; at++) dag.task("t" + at, async () => 1)();`),
  );
  await expect(ide.canvas).toHaveAttribute("data-nodes", "402");
  await expect(page.getByRole("tab", { name: "Problems" })).toContainText("1");
  await ide.editor.getByText("here").click();
  await page.getByRole("button", { name: "Fit the graph" }).click();
  await expect(page.locator(".painted")).toBeVisible();
  await page.waitForTimeout(1_000);
  const watched = await page.locator(".painted canvas").evaluateAll((canvases) => {
    for (const canvas of canvases) {
      const context = canvas.getContext("2d");
      const reset = context.reset.bind(context);
      canvas.dataset.paints = 0;
      context.reset = () => reset(canvas.dataset.paints++);
    }
    return canvases.length;
  });
  expect(watched).toBe(2);

  await page.locator(".editor").getByRole("textbox").focus();
  await page.keyboard.type("and there", { delay: 100 });
  await expect(ide.editor).toContainText("and there");
  await expect(page.locator('.painted canvas[data-paints="0"]')).toHaveCount(2);
});
