import { dagFile, expect, test } from "./ide.ts";

const button = (page, name) => page.getByRole("button", { name, exact: true }).first();
const goals = (page) => page.getByRole("list", { name: "Goals" }).getByRole("listitem");
const done = (page) => page.getByRole("region", { name: "Done" });

test("a lesson is finished on the canvas, remembered, and leaves the user's work alone", async ({
  ide,
  page,
}) => {
  await ide.write(dagFile('dag.task("mine", async () => 1)();'));
  await expect(ide.task("mine")).toBeVisible();

  await page.getByRole("banner").getByRole("button", { name: "Learn" }).click();
  await button(page, "Order edges").click();
  await button(page, "order edge").hover();
  await expect(page.getByRole("tooltip")).toContainText("hands it nothing");
  await page.getByRole("radio", { name: "When load has finished" }).check();
  await button(page, "Find out").click();
  await expect(page.getByText("Not quite.")).toBeVisible();
  await expect(ide.task("cleanup")).toHaveAttribute("data-state", "success");
  await expect(goals(page).first()).toHaveAttribute("data-goal", "open");

  await button(page, "Hint").click();
  await expect(page.getByRole("note")).toHaveCount(1);
  await ide.drag(ide.port("load", "before"), ide.port("cleanup", "after"));
  await expect(done(page)).toContainText("Next: Task groups");

  await page.reload();
  await expect(done(page)).toBeVisible();
  await expect(ide.edges()).toHaveCount(3);
  await button(page, "Start again").click();
  await expect(ide.edges()).toHaveCount(2);
  await expect(button(page, "Just show me")).toBeVisible();
  await expect(done(page)).toBeHidden();

  await button(page, "Course").click();
  await button(page, "Back to Daily sales").click();
  await expect(ide.task("mine")).toBeVisible();
});

test("a puzzle opens from a link at the stuck moment, and only a real mend solves it", async ({
  ide,
  page,
}) => {
  await ide.open("./?lesson=up-for-retry");
  await button(page, "Show what happened").click();
  await expect(ide.task("load")).toHaveAttribute("data-state", "up_for_retry");
  await page.getByRole("radio", { name: /a Connection that does not exist/ }).check();
  await button(page, "Check my answer").click();
  await expect(page.getByText("You were right.")).toBeVisible();
  await page.getByRole("link", { name: "Every try" }).click();
  await expect(page.getByRole("tabpanel")).toContainText("ConnectionNotFoundError");

  await button(page, "Mark as success…").click();
  await page.getByRole("dialog").getByRole("button", { name: "Mark as success" }).click();
  await button(page, "Run").click();
  await expect(goals(page)).toHaveAttribute("data-goal", "missed");

  await page.getByRole("link", { name: "Scenario tab" }).click();
  await button(page, "Add a Connection…").click();
  await page.getByRole("textbox", { name: "Id" }).fill("warehouse");
  await button(page, "Set").click();
  await button(page, "Run").click();
  await expect(done(page)).toContainText("Solved");
});

test("an example is embedded in a page and presented, and a wrong link says so", async ({ ide, page }) => {
  await ide.open("./?lesson=no-such-thing");
  await expect(ide.toast).toContainText('There is no lesson "no-such-thing"');
  await ide.command("Open an example…");
  await page.getByRole("button", { name: /^Route an upload/ }).click();
  await button(page, "Link or embed…").click();
  const code = await page.getByLabel("To embed in a page").inputValue();
  await page.keyboard.press("Escape");

  const size = () => ide.editor.evaluate((lines) => Number.parseFloat(getComputedStyle(lines).fontSize));
  await button(page, "Present").click();
  await expect.poll(size).toBeGreaterThanOrEqual(15);
  await page.setViewportSize({ width: 1800, height: 900 });
  await expect.poll(size).toBe(18);
  await button(page, "Show or hide the code").click();
  await expect(ide.editor).toBeHidden();
  await button(page, "Stop presenting").click();
  await expect.poll(size).toBe(12);

  await page.route("**/class.html", (route) => route.fulfill({ contentType: "text/html", body: code }));
  await page.goto("./class.html");
  const frame = page.frameLocator("iframe");
  await button(frame, "Play the scenario").click();
  await expect(frame.locator('[data-task-id="record"]')).toHaveAttribute("data-state", "success");
  await expect(button(frame, "Share")).toBeHidden();
  await expect(frame.getByRole("link", { name: "Open in Dagwright" })).toHaveAttribute(
    "href",
    /\?example=file-router$/,
  );
  await button(frame, "Examples").click();
  await button(frame, "Course").click();
  await button(frame, "Task groups").click();
  await expect(frame.getByRole("link", { name: "Open in Dagwright" })).toHaveAttribute(
    "href",
    "?lesson=groups",
  );
});

test("arrow keys only choose, and a run after the choice answers", async ({ ide, page }) => {
  await ide.open("./?lesson=order-edges");
  await button(page, "Run").click();
  await expect(page.locator("[data-run-state=success]")).toBeVisible();
  await page.getByRole("radio").first().press("ArrowDown");
  await page.keyboard.press("ArrowUp");
  await expect(page.getByRole("radio").first()).toBeChecked();
  await expect(page.getByRole("radio").first()).toBeEnabled();
  await button(page, "Run").click();
  await expect(page.getByRole("radio").first()).toBeDisabled();
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 720 }, hasTouch: true });

  test("a puzzle is solved in the architecture, checked on its own Dag, and stays solved", async ({
    page,
  }) => {
    await page.goto("./?lesson=stuck-in-deferred");
    await button(page, "Show what happened").tap();
    await page.getByRole("radio", { name: "The triggerer is down" }).tap();
    await button(page, "Check my answer").tap();
    await button(page, "triggerer").tap();
    await expect(page.getByRole("tooltip")).toContainText("Waits on behalf");
    await page.locator(".brand").tap();

    await button(page, "Show code").tap();
    expect((await page.locator(".editor").boundingBox()).height).toBeGreaterThan(300);
    await button(page, "Show graph").tap();
    await page.getByRole("banner").getByRole("combobox").selectOption("rebuild");
    await button(page, "Run").tap();
    await expect(page.locator(".goals")).toContainText("checked on a run of catalog");
    await expect(goals(page)).toHaveAttribute("data-goal", "open");
    await button(page, "Run catalog").tap();
    await expect(goals(page)).toHaveAttribute("data-goal", "missed");

    const architecture = page.getByRole("link", { name: "Architecture tab" });
    await architecture.tap();
    for (const part of ["triggerer", "workers"])
      await expect(page.locator(`[data-part=${part}]`)).toBeInViewport({ ratio: 1 });
    await button(page, "Start the triggerer").tap();
    await expect(done(page)).toBeVisible();
    for (const title of ["Task groups", "Asleep since the restart"]) {
      await button(page, "Course").tap();
      await page.getByRole("button", { name: title }).last().tap();
    }
    await architecture.tap();
    await expect(button(page, "Stop the triggerer")).toBeVisible();
  });
});
