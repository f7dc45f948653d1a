import axe from "axe-core";
import { dagFile, expect, test } from "./ide.ts";
import { asSavedOnWindows, button, downloaded, task, upload } from "./projects.ts";

const PYTHON = `from airflow.sdk import DAG

with DAG("pasted",schedule=None):
    sql = f"""
        SELECT {1}
    """
    pass
`;

test("Find in files opens a match, and outlives a pattern that never ends", async ({ ide, page }) => {
  await upload(page, {
    "a.ts": dagFile(task("load")),
    "notes.md": asSavedOnWindows(`${"a".repeat(60)}!\nLoad it, or reload it.\n`),
  });
  await ide.task("load").waitFor();
  await page.keyboard.press("ControlOrMeta+Shift+f");
  const field = page.getByRole("textbox", { name: "Find in files" });
  const summary = page.locator(".find-summary");
  await expect(field).toBeFocused();
  await field.fill("load");
  await expect(summary).toHaveText("4 results in 2 files");
  await button(page, "Whole word").click();
  await expect(summary).toHaveText("3 results in 2 files");
  await page.evaluate(axe.source);
  expect((await page.evaluate(() => globalThis.axe.run(".sidebar"))).violations).toEqual([]);

  await button(page, "Regular expression").click();
  await field.fill("(a+)+$");
  await expect(summary).toContainText("took too long");
  await field.fill("^load");
  await expect(summary).toHaveText("1 result in 1 file");
  await field.press("Enter");
  await page.keyboard.type("Un");
  await expect(ide.editor).toContainText("UnLoad it");
  await expect(summary).toHaveText("Nothing matches.");
});

test("Format follows the project's settings as one undo step, and leaves broken code alone", async ({
  ide,
  page,
}) => {
  const before = asSavedOnWindows(dagFile(task("load")));
  await upload(page, { "a.ts": before, ".prettierrc": "semi: false" });
  await ide.task("load").waitFor();
  const stored = async () => String(await downloaded(page, () => ide.command("Download this file")));
  await ide.command("Format the file");
  await expect(ide.toast).toContainText("Formatted a.ts with Prettier.");
  expect(await stored()).toBe(before.replaceAll(";", ""));
  await page.keyboard.press("ControlOrMeta+z");
  expect(await stored()).toBe(before);

  await ide.write("f( 1 );\nconst = 1;");
  await page.keyboard.press("Shift+Alt+F");
  await expect(ide.toast).toContainText("a.ts was not formatted. Variable declaration expected. a.ts:2");
  expect(await ide.text()).toBe("f( 1 );\nconst = 1;");
});

test("pasted Python gets a file, colours, Format and completion, each loaded only then", async ({
  ide,
  page,
}) => {
  const loaded = () => page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  expect(
    (await loaded()).filter((name) => /ruff|prettier|grammars|providers|search-worker/.test(name)),
  ).toEqual([]);
  const script = await ide.text();
  await ide.write(PYTHON);
  await ide.toast.getByRole("button", { name: /^Move it to .*\.py$/ }).click();
  expect(await ide.text()).toBe(PYTHON);
  const colourOf = (text) =>
    ide.editor.getByText(text, { exact: true }).evaluate((word) => getComputedStyle(word).color);
  await expect(async () => expect(await colourOf("pass")).toBe(await colourOf("with"))).toPass();
  expect(await colourOf("pass")).not.toBe(await colourOf("schedule"));
  expect((await loaded()).filter((name) => /grammars/.test(name))).toHaveLength(1);

  await page.keyboard.press("Shift+Alt+F");
  await expect(ide.editor).toContainText('"pasted", schedule');
  await page.keyboard.press("ControlOrMeta+End");
  for (const [typed, offered] of [
    ["    EmptyOp", "EmptyOperator"],
    ["(task_i", "task_id"],
  ]) {
    await page.keyboard.type(typed);
    await expect(page.locator(".suggest-widget.visible .focused")).toContainText(offered);
    await page.keyboard.press("Tab");
  }
  await page.keyboard.type('"made")');
  await ide.task("made").waitFor();
  await ide.command("daily-sales.ts");
  expect(await ide.text()).toBe(script);
});

test("code has colours on a machine that is never idle", async ({ ide, page }) => {
  await page.addInitScript(() => (globalThis.requestIdleCallback = () => 0));
  await ide.open();
  await upload(page, { "a.py": "import json\nx = json\n" });
  await expect(ide.editor).toContainText("x = json");
  await expect(ide.editor.getByText("import", { exact: true })).toHaveCSS("color", "rgb(124, 58, 173)");
});

test("the palette leads from a newcomer's words to what they mean", async ({ ide, page }) => {
  const MEANT = {
    "new task": "Add a task",
    rename: "Rename a task",
    delete: "Remove a task",
    dependency: "Run a task before another",
    dark: "Light or dark",
    export: "Export as",
    publish: "Deploy to Airflow",
    prettier: "Format the file",
    logs: "Task tab",
    errors: "Problems tab",
    secret: "Add a Connection",
    "change the schedule": "Set schedule",
    "no such thing": "Find “no such thing” in files",
    cron: "Set schedule",
  };
  await ide.task("total").waitFor();
  await page.keyboard.press("ControlOrMeta+k");
  const dialog = page.getByRole("dialog");
  for (const [typed, label] of Object.entries(MEANT)) {
    await dialog.getByRole("combobox").fill(typed);
    await expect(dialog.getByRole("option", { selected: true })).toContainText(label);
  }
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("schedule", { exact: true })).toBeFocused();

  await ide.command("Set poolSlots");
  await ide.pick("total");
  await expect(page.getByLabel("poolSlots")).toBeFocused();
  await page.keyboard.type("7\n");
  await expect.poll(() => ide.text()).toContain("poolSlots: 7");
});
