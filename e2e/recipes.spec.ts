import { dagFile, expect, test } from "./ide.ts";
import { button, upload } from "./projects.ts";

test("recipes are added from a form, run at once, and are undone in one step", async ({ ide, page }) => {
  const before = dagFile('const first = dag.task("first", async () => 1)();');
  await ide.write(before);
  const add = async (title) => {
    await ide.task("first").click();
    await page.getByRole("button", { name: "Add", exact: true }).click();
    await ide.pick(title);
  };
  const run = async () => {
    await page.getByRole("button", { name: "Run", exact: true }).click();
    await page.locator("[data-run-state=success]").waitFor();
  };
  const preview = page.getByRole("region", { name: "The code that will be written" });

  await add("HTTP request");
  await page.getByLabel("Path").fill("orders");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText('starts with "/"');
  await page.getByLabel("Path").fill("/orders");
  await expect(preview).toContainText('send("api", "GET", "/orders")');
  await page.keyboard.press("Enter");
  await expect(ide.edges()).toHaveText(["order edge from first to fetch_items"]);

  await add("SQL query");
  await page.keyboard.type("count\n");
  await ide.task("count").waitFor();
  await run();
  await expect(ide.task("fetch_items")).toHaveAttribute("data-state", "success");

  // The query's pinned result goes with it, or the scenario would no longer fit.
  for (const id of ["count", "fetch_items"]) {
    await ide.command("Undo");
    await expect(ide.task(id)).toHaveCount(0);
  }
  expect(await ide.text()).toBe(before);
  await ide.write(dagFile('const last = dag.task("last", async () => 1)();'));
  await run();
  await expect(ide.task("last")).toHaveAttribute("data-state", "success");
});

const STARTS = {
  "start.ts": dagFile('const first = dag.task("first", async () => 1)();'),
  "start.py": `from airflow.sdk import DAG, task

with DAG("demo"):

    @task
    def first():
        return 1

    first()
`,
};

for (const [name, code] of Object.entries(STARTS)) {
  test(`every recipe that calls out runs at once, in ${name}`, async ({ ide, page }) => {
    test.slow();
    await upload(page, { [name]: code });
    await ide.task("first").waitFor({ timeout: 90_000 });
    const titles = ["HTTP request", "Webhook", "Slack message", "Poll until ready", "Failure alert"];
    for (const [index, title] of titles.entries()) {
      await button(page, "Add").click();
      await ide.pick(title);
      await page.getByRole("dialog").getByLabel("Task id").fill(`step${index}`);
      await page.keyboard.press("Enter");
      await ide.task(`step${index}`).waitFor();
    }
    await button(page, "Run").click();
    await page.locator("[data-run-state=success]").waitFor();
    for (const index of [0, 1, 2, 3])
      await expect(ide.task(`step${index}`)).toHaveAttribute("data-state", "success");
    await expect(ide.task("step4")).toHaveAttribute("data-state", "skipped");
    await expect(page.getByLabel("State of the Dag Run")).not.toContainText("assumed");
  });
}
