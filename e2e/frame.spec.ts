import { dagFile, expect, test } from "./ide.ts";

test.use({ viewport: { width: 1440, height: 900 } });

const PAIR = dagFile(`
const first = dag.task("first", async () => 1)();
const second = dag.task("second", async () => 2)();
first.before(second);
`);

test("the lower panel takes room only for a selection or a run, until the user says", async ({
  ide,
  page,
}) => {
  const panel = page.getByRole("tabpanel");
  const blank = () => ide.canvas.click({ position: { x: 12, y: 200 } });
  await ide.write(PAIR);
  await ide.task("second").hover();
  const { width, height } = await ide.canvas.boundingBox();
  expect(width).toBeGreaterThanOrEqual(880);
  expect(height).toBeGreaterThanOrEqual(810);

  const place = await ide.task("second").boundingBox();
  await ide.task("second").click();
  await expect(panel).toHaveAccessibleName("Inspector");
  await ide.task("second").hover();
  expect(await ide.task("second").boundingBox()).toEqual(place);
  await blank();
  await expect(panel).toBeHidden();

  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(panel).toBeVisible();
  await page.getByRole("button", { name: "Reset" }).click();
  await expect(panel).toBeHidden();

  await ide.task("first").click();
  await page.getByRole("button", { name: "Show or hide the lower panel" }).click();
  await ide.task("second").click();
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(ide.task("second")).toHaveAttribute("data-state", "success");
  await expect(panel).toBeHidden();
});

test("Code, Split and Graph are one key apart, and the caret stays where it was", async ({ ide, page }) => {
  await ide.write(PAIR);
  await ide.clickAboveServe();
  await page.keyboard.press("Control+3");
  await expect(ide.editor).toBeHidden();
  await expect(ide.canvas).toBeFocused();
  await page.keyboard.press("Control+1");
  await expect(page.getByRole("button", { name: "Code only" })).toHaveAttribute("aria-pressed", "true");
  await expect.poll(async () => (await page.locator(".editor").boundingBox()).width).toBeGreaterThan(1300);
  await page.keyboard.type("// here");
  await page.keyboard.press("Control+2");
  await ide.task("first").click();
  expect(await ide.text()).toBe(PAIR.replace("\nawait", "// here\nawait"));
});

test("the inspector shows whole values, and documentation that loads and runs nothing", async ({
  ide,
  page,
}) => {
  const docMd = `
    ## Orders
    See [the runbook](https://example.org/runbook), [this](javascript:alert(1)) and <b>that</b>.
    ![A chart](https://example.org/chart.png)`;
  const sql = `select ${"a_long_column_name, ".repeat(20)}id\nfrom orders`;
  await ide.write(
    dagFile(`
dag.task("load", async (_: { sql: string }) => {}, ${JSON.stringify({ docMd, pool: "p".repeat(150) })})(${JSON.stringify({ sql })});
dag.task("deep", async () => {}, { docMd: ">".repeat(5000) + " far down" })();
`),
  );
  await ide.task("load").click();
  const documentation = page.getByRole("region", { name: "Documentation" });
  await expect(documentation.getByRole("heading", { name: "Orders" })).toBeVisible();
  await expect(documentation.getByRole("link")).toHaveText(["the runbook", "A chart"]);
  await expect(documentation).toContainText("<b>that</b>");
  await expect(documentation.locator("img, b")).toHaveCount(0);
  const cut = await page
    .locator(".inspector .field")
    .evaluateAll((all) =>
      all
        .filter((each) => each.scrollWidth > each.clientWidth || each.scrollHeight > each.clientHeight)
        .map(({ value }) => value),
    );
  expect(cut).toEqual([]);
  await documentation.getByRole("button", { name: "Edit" }).click();
  await expect(page.getByLabel("docMd")).toBeFocused();

  await ide.command("deep");
  await expect(documentation).toContainText("far down");
});

test("Ctrl+K is kept when it is pressed before the commands have loaded", async ({ page }) => {
  let release = () => {};
  const pressed = new Promise((resolve) => (release = resolve));
  await page.route("**/parts-*.js", (route) => pressed.then(() => route.continue()));
  await page.goto("./");
  await page.locator("[data-task-id]").first().waitFor();
  await expect(page.getByRole("tab")).toHaveCount(0);
  await page.keyboard.press("ControlOrMeta+k");
  release();
  await expect(page.getByRole("dialog").getByRole("combobox")).toBeFocused();
});

test("the top bar holds its controls at every width, and a long name keeps its end", async ({
  ide,
  page,
}) => {
  await ide.write(dagFile('dag.task("a", async () => 1)();', `${"a_very_long_name_".repeat(4)}v2`));
  await ide.task("a").waitFor();
  for (const width of [390, 770, 900, 1024, 1200, 1280, 1440]) {
    await page.setViewportSize({ width, height: 720 });
    await expect(page.getByRole("banner").getByRole("button", { name: "Learn" })).toBeInViewport({
      ratio: 0.99,
    });
    await expect(page.locator(".dag-picker [data-end$=v2]")).toBeInViewport({ ratio: 0.99 });
  }
});

test("a double click reaches a group that the lower panel is about to cover", async ({ ide, page }) => {
  await ide.write(dagFile('dag.taskGroup("g").task("a", async () => 1)();'));
  await ide.task("g.a").waitFor();
  const { x, y } = await ide.canvas.boundingBox();
  await page.mouse.move(x + 20, y + 200);
  await page.mouse.down();
  await page.mouse.move(x + 20, y + 450, { steps: 4 });
  await page.mouse.up();
  await ide.group("g").getByText("g", { exact: true }).dblclick({ delay: 60 });
  await expect(ide.task("g.a")).toBeHidden();
  await expect(page.getByRole("tabpanel")).toBeVisible();
  await expect(ide.group("g")).toBeInViewport();
});
