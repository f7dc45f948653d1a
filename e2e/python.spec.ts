import { expect, test } from "./ide.ts";
import { upload } from "./projects.ts";

const DAG = `from airflow.sdk import dag, task


@task
def weigh(crate):
    return crate * 4


@task
def total(weights):
    return sum(weights)


@task.stub(queue="typescript")
def ship(net_kg: int): ...


@task
def report():
    print("done")


@dag
def cargo():
    ship(total(weigh.expand(crate=[1, 2])))
    report()


cargo()
`;

const HANDLERS = `import { Bundle, TaskHandler } from "@apache-airflow/ts-sdk";

const ship = async ({ netKg }: { netKg: string }) => \`Shipped \${netKg} kg\`;

await new Bundle(new TaskHandler("cargo", "shop", ship)).serve();
`;

test("a Python Dag and its handler are drawn, checked, edited and run, with nothing from another host", async ({
  ide,
  page,
}) => {
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  await ide.open();
  await expect(page.locator("[data-task-id]").first()).toBeVisible();
  expect(fetched.filter((url) => /pyodide|stdlib|browser-(?:host|worker)/.test(url))).toEqual([]);

  await upload(page, { "cargo.py": DAG, "main.ts": HANDLERS });
  await expect(ide.task("weigh")).toContainText("Python", { timeout: 90_000 });
  await expect(ide.task("ship")).toContainText("TypeScript");
  await expect(ide.edges()).toContainText(["data edge from weigh to total", "data edge from total to ship"]);

  await page.getByRole("tab", { name: "Problems" }).click();
  await page.getByRole("button", { name: 'Register that handler for "ship"' }).click();
  await expect(
    page.getByText('annotates "net_kg" as int, but its handler takes string').first(),
  ).toBeVisible();

  await ide.task("ship").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Go to the handler" }).click();
  await expect(ide.editor).toContainText("Shipped");
  await ide.command("Go to the stub");
  await expect(ide.editor).toContainText("def ship");

  await ide.drag(ide.port("ship", "before"), ide.task("report"));
  await expect(ide.edges().filter({ hasText: "order edge from ship to report" })).toHaveCount(1);
  expect(await ide.text()).toContain("    report_task = report()\n    ship_task >> report_task\n");

  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.locator("[data-run-state]")).toHaveAttribute("data-run-state", "success", {
    timeout: 90_000,
  });
  await expect(ide.task("weigh")).toContainText("[2]");
  await expect(ide.canvas).toContainText("12");

  await ide.write(`${DAG}while True: pass`);
  await expect(ide.banner).toContainText("still running");
  await ide.write(DAG.replace("    report()", "    report(nothing)"));
  await expect(ide.banner).toContainText("NameError: name 'nothing' is not defined cargo.py:26", {
    timeout: 90_000,
  });
  expect(new Set(fetched.filter((url) => url.startsWith("http")).map((url) => new URL(url).host)).size).toBe(
    1,
  );
});

test("the inspector adds an argument that an operator's call lacks, and keeps a refused one", async ({
  ide,
  page,
}) => {
  await upload(page, {
    "backup.py": `from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

with DAG("backup"):
    BashOperator(task_id="dump", bash_command="pg_dump")
`,
  });
  await ide.task("dump").click({ timeout: 90_000 });
  await page.getByRole("tab", { name: "Inspector" }).click();
  await page.getByRole("button", { name: "Add an argument" }).click();
  const [name, value] = ["Name", "Value"].map((part) => page.getByLabel(`${part} of the new argument`));
  await page.keyboard.type("folder");
  await page.keyboard.press("Tab");
  await page.keyboard.type("/srv\n");
  await expect(ide.toast).toContainText("folder");
  await expect(value).toHaveValue("/srv");
  await name.fill("cwd");
  await name.press("Enter");
  await expect(page.getByLabel("cwd")).toHaveValue("/srv");
  await expect(name).toBeHidden();
  expect(await ide.text()).toContain('bash_command="pg_dump", cwd="/srv")');
});
