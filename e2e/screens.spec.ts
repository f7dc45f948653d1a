import { dagFile, expect, test } from "./ide.ts";

const ASKING = `import { approval } from "@apache-airflow/ts-sdk/hitl";
${dagFile(`
const ask = dag.task("ask", approval({ subject: "Ship it?" }))();
const slow = dag.task("slow", () => new Promise((done) => setTimeout(done, 3000)))();
`)}`;

test("an approval is answered in the architecture, and the keyboard's focus is never lost", async ({
  ide,
  page,
}) => {
  const button = (name) => page.getByRole("button", { name, exact: true });
  await ide.write(ASKING);
  await expect(ide.task("ask")).toBeVisible();
  await ide.tab("Architecture");
  await button("Fill the window with the architecture").click();
  await button("Run").press("Enter");
  const view = page.getByRole("region", { name: "Architecture" });
  await view.getByRole("button", { name: "Approve" }).press("Enter");
  await expect(page.locator("[data-run-state=success]")).toBeVisible();
  await expect(view).toHaveAttribute("data-size", "window");
  await expect(page.getByRole("tabpanel")).toBeFocused();

  await ide.tab("Timeline");
  await expect(page.locator(".bar.wait")).toHaveAttribute("title", "awaiting_input for 3 s");

  await button("Reset").press("Enter");
  await expect(button("Reset")).toBeDisabled();
  await expect(button("Reset")).toBeFocused();

  await page.keyboard.press("Enter");
  await ide.toast.getByRole("button", { name: "Dismiss" }).press("Enter");
  await expect(button("Reset")).toBeFocused();
});

test("what is typed straight after Find's key is looked for, and is no command", async ({ ide, page }) => {
  await ide.task("total").click();
  // Nothing that is still to load may stand between the key and the field.
  await page.route("**/*", () => {});
  await page.keyboard.press("ControlOrMeta+Shift+f");
  await page.keyboard.type("notify");
  await expect(page.getByRole("textbox", { name: "Find in files" })).toHaveValue("notify");
  await expect(ide.task("new_task")).toHaveCount(0);
});

test("a task that has run shows its time and its result", async ({ ide, page }) => {
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await page.locator("[data-run-state=success]").waitFor();
  await expect(page.locator(".run-facts")).toContainText("Took4 s");
  await ide.task("total").click();
  await expect(page.locator(".run-facts")).toContainText("Took1 sReturned294");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 780 }, hasTouch: true });

  test("the database's columns keep their room, and scroll sideways", async ({ ide, page }) => {
    await page.getByRole("button", { name: "Run", exact: true }).tap();
    await page.locator("[data-run-state=success]").waitFor();
    await ide.tab("Architecture");
    for (const name of ["Database", "task_instance"])
      await page.getByRole("button", { name, exact: true }).tap();
    const cells = page.locator(".database .table .clip");
    await cells.getByText("notify.cheer").waitFor({ state: "attached" });
    const isCut = (all) =>
      all.filter((cell) => cell.scrollWidth > cell.clientWidth).map((cell) => cell.textContent);
    expect(await cells.evaluateAll(isCut)).toEqual([]);
    await cells.getByText("end_date").scrollIntoViewIfNeeded();
    await expect(cells.getByText("end_date")).toBeInViewport({ ratio: 0.95 });
    await expect(page.getByRole("button", { name: "Run", exact: true })).toBeInViewport({ ratio: 1 });
  });

  test("a lesson stands above its graph, and can be played", async ({ page }) => {
    await page.goto("./?lesson=retries");
    await page.getByRole("radio", { name: "upstream_failed" }).tap();
    await page.getByRole("button", { name: "Find out" }).tap();
    await expect(page.getByRole("article")).toContainText("You were right.");
    for (const wide of [page.getByRole("article"), page.locator(".canvas")])
      expect((await wide.boundingBox()).width).toBeGreaterThan(340);
    expect((await page.locator(".project-name").boundingBox()).width).toBeGreaterThan(70);
    for (const tab of await page.getByRole("tab").all()) await expect(tab).toBeInViewport({ ratio: 0.9 });

    await page.getByRole("button", { name: "Show code" }).tap();
    await expect(page.locator(".editor .view-lines")).toContainText("import");
  });
});
