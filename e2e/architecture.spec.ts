import { dagFile, expect, openTab, test } from "./ide.ts";

async function openArchitecture(page) {
  await openTab(page, "Architecture");
  const view = page.getByRole("region", { name: "Architecture" });
  const caption = view.locator(".caption");
  await expect(caption).toContainText("Press Next message");
  return {
    view,
    caption,
    button: (name) => page.getByRole("button", { name, exact: true }),
    part: (name) => view.locator(`[data-part=${name}]`),
    /** Presses the key of Next message once for each sentence. */
    async expectSteps(...sentences) {
      for (const sentence of sentences) {
        await page.keyboard.press("F7");
        await expect(caption).toContainText(sentence);
      }
    },
    /** The hops of the present step, in their order. */
    route: () =>
      view
        .locator("[data-hop]")
        .evaluateAll((wires) => wires.map((wire) => `${wire.textContent} ${wire.dataset.hop}`).sort()),
  };
}

test("a run is followed from its file to its end, in messages, rows and states", async ({ ide, page }) => {
  await ide.write(dagFile(`dag.task("load", async () => "<b>7</b>")();`));
  await expect(ide.task("load")).toBeVisible();
  const { view, caption, button, part, expectSteps, route } = await openArchitecture(page);
  await button("Triggerer").focus();
  await expect(caption).toContainText("Triggerer: Waits");

  await expectSteps("The Dag processor reads");
  expect(await route()).toEqual(["1 dag-folder>dag-processor", "2 dag-processor>database"]);
  await button("Fill the window with the architecture").click();
  await expect(ide.editor).toBeHidden();
  const changed = view.locator("[data-mark=changed]");
  await expectSteps("You trigger the Dag", "starts it");
  await expect(changed).toContainText(/demo.*running/);
  await expectSteps("to scheduled", "queues load", "A supervisor starts", "run try 1", "store the XCom");
  expect(await route()).toEqual(["1 task>supervisor", "2 supervisor>api-server", "3 api-server>database"]);
  await expectSteps("has the change");
  await expect(changed).toContainText('return_value"<b>7</b>"');
  await expectSteps("has succeeded", "sets load to success");
  const state = view.locator(".state-node[aria-current=true]");
  await expect(state).toHaveText("success");
  await page.keyboard.press("Shift+F7");
  await expect(state).toHaveText("running");

  await page.keyboard.press("Escape");
  await expect(ide.task("load")).toHaveAttribute("data-state", "running");
  await button("Play message by message").click();
  await expect(caption).toContainText("Nothing more happens");
  await expect(part("user")).toContainText("success");

  // It fits a narrow panel, and is not enlarged twice when presenting.
  const overflow = () =>
    view.evaluate((frame) => [
      frame.scrollWidth - frame.clientWidth,
      frame.scrollHeight - frame.clientHeight,
    ]);
  await page.setViewportSize({ width: 1024, height: 720 });
  await expect.poll(overflow).toEqual([0, 0]);
  await page.setViewportSize({ width: 1920, height: 1080 });
  await page.goto("./?view=present");
  await openArchitecture(page);
  await button("Fill the window with the architecture").click();
  await expect(view.locator(".state-diagram .ends")).toBeInViewport({ ratio: 1 });
  await expect.poll(overflow).toEqual([0, 0]);
});

test("what is stopped or missing is pointed at, and the run goes on once it is back", async ({
  ide,
  page,
}) => {
  await ide.write(dagFile(`dag.task("a", async () => 1)().before(dag.task("b", async () => 2)());`));
  await expect(ide.task("b")).toBeVisible();
  const { view, caption, button, part, expectSteps } = await openArchitecture(page);
  const pointedAt = view.locator("[data-look]");
  const runState = page.locator(".run-status");
  await button("Stop the Dag processor").click();
  await button("Run").click();
  await expect(pointedAt).toHaveAttribute("data-part", "dag-processor");
  await button("Start the Dag processor").click();
  await expect(runState).toHaveAttribute("data-run-state", "success");

  await view.getByRole("combobox", { name: "Executor" }).selectOption("celery");
  await button("Set up the executor…").click();
  const dialog = page.getByRole("dialog");
  await button("Remove worker-2").click();
  await dialog.getByLabel("Queues").fill("gpu, default");
  await dialog.getByLabel("Concurrency").fill("many");
  await button("Apply").click();
  await expect(dialog.getByRole("alert")).toContainText("concurrency");
  await dialog.getByLabel("Concurrency").fill("1");
  await button("Apply").click();
  await expectSteps("reads", "trigger", "starts it", "scheduled", "for the broker");
  await expect(part("broker")).toContainText("typescript: 1");
  await expect(pointedAt).toHaveAttribute("data-part", "broker");
  await button("Stop the scheduler").click();
  await expect(caption).toContainText("You stop the scheduler");
  await button("Start the scheduler").click();
  await button("Run").click();
  await expect(runState).toHaveAttribute("data-run-state", "failed");
  await expect(caption).toContainText("no worker takes from the queue typescript");

  await button("Why").click();
  await view.getByRole("button", { name: "Add a worker for the queue" }).click();
  await expect(runState).toHaveAttribute("data-run-state", "success");
  await button("Parts").click();
  await button("Stop worker-2").click();
  await button("Run").click();
  await expect(view.locator("[data-worker=worker-2]")).toContainText("Look here");

  // A worker that was stopped under Celery does not stand in the way of another executor.
  await view.getByRole("combobox", { name: "Executor" }).selectOption("kubernetes");
  await expectSteps("reads", "trigger", "starts it", "scheduled", "for a pod");
  await expect(part("workers")).toContainText("pod is starting");
  await expectSteps("on pod-a-1");
  await button("Kill the pod of a").click();
  await expect(part("workers")).toContainText("dead");
});
