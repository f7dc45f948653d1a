import { writeLink } from "../core/share/link.ts";
import { expect, test } from "./ide.ts";
import { button } from "./projects.ts";

const DAG = `from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG, Param, task

PARAMS = {
    "region": Param("north", "Where the orders come from", enum=["north", "south"]),
    "limit": Param(10, type="integer", minimum=1),
    "shops": Param([1, 2], type="array"),
    "dry_run": False,
}

with DAG("orders", params=PARAMS):
    @task
    def pull():
        import psycopg2
        psycopg2.connect("").close()

    @task
    def push():
        import psycopg2
        psycopg2.connect("").close()

    export = BashOperator(task_id="export", bash_command="export {{ ds }} {{ params.region }} {{ params.shops }}")
    export >> pull() >> push()
`;

test("a Dag is triggered with a date and params, and the canvas says what did not really run", async ({
  ide,
  page,
}) => {
  await ide.open(`./${await writeLink({ name: "Orders", files: new Map([["orders.py", DAG]]) })}`);
  await expect(ide.task("export")).toBeVisible({ timeout: 60_000 });
  await button(page, "Trigger with a date and config…").click();
  await page.getByLabel("Logical date").fill("2026-03-04");
  await page.getByLabel("region").selectOption("south");
  await page.getByLabel("shops").fill("7");
  await button(page, "Trigger").click();
  await expect(page.getByRole("alert").last()).toContainText("shops: It must be an array");
  await expect(page.getByLabel("shops")).toHaveValue("7");
  await page.getByLabel("shops").fill("[7]");
  await button(page, "Trigger").click();

  await expect(ide.task("pull")).toContainText("sandbox limit", { timeout: 60_000 });
  await ide.task("export").click();
  await button(page, "Templates").click();
  await expect(page.getByLabel("Rendered templates")).toContainText("export 2026-03-04 south [7]");
  await button(page, "Assume all such tasks succeed").click();
  await expect(page.locator(".run-status")).toHaveText("success3 assumed");
  await expect(ide.task("push")).toHaveAttribute("data-unseen", "assumed");

  await ide.tab("Grid");
  await page.getByRole("button", { name: /^pull in .*: failed$/ }).click();
  await expect(ide.task("pull")).toHaveAttribute("data-state", "failed");
});
