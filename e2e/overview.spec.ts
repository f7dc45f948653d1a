import { readZip } from "../web/projects/zip.ts";
import { dagFile, expect, test } from "./ide.ts";
import { button, downloaded, REPOSITORY, task, typeAtEnd, upload } from "./projects.ts";

const overview = (page) => page.getByRole("region", { name: "All Dags" });
const names = (page) => overview(page).locator("[data-dag-id] > .long-name");
const picker = (page) => page.getByLabel("Dag", { exact: true });

test("a repository opens on its Dags, which are found, opened and returned to by keyboard", async ({
  ide,
  page,
}) => {
  await upload(page, REPOSITORY);
  await expect(names(page)).toHaveText(["audit", "billing", "orders", "stock"]);
  await expect(page.getByRole("row", { name: /^billing/ })).toContainText(
    /At 06:00 \(UTC\).*in \d.* 06:00 UTC.*finance/,
  );
  await expect(page.getByRole("list", { name: "Files that did not load" })).toContainText(
    /broken.ts:1.*no settings/,
  );
  await expect(overview(page)).toContainText("Not seen: the Dags of 1 file that stopped");

  await page.keyboard.type("finance");
  await expect(names(page)).toHaveText(["audit", "billing"]);
  for (const key of ["ArrowDown", "End"]) await page.keyboard.press(key);
  await expect(button(page, "billing")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(overview(page)).toBeHidden();
  await expect(ide.editor).toContainText('new Dag("billing"');
  await expect(button(page, "Files")).toHaveAttribute("aria-pressed", "false");
  await page.keyboard.type("/*here*/");
  await expect(ide.editor).toContainText('/*here*/new Dag("billing"');

  await page.keyboard.press("Control+4");
  await button(page, "Clear").click();
  await button(page, "Schedule").click();
  await expect(names(page)).toHaveText(["billing", "orders", "audit", "stock"]);
  await button(page, "Map").click();
  await page.reload();
  await expect(page.getByRole("img", { name: "bill in orders triggers billing" })).toBeVisible();
  await picker(page).selectOption("stock");
  await expect(ide.editor).toContainText('new Dag("stock"');
  await page.reload();
  await expect(picker(page)).toHaveValue("stock");
  await expect(overview(page)).toBeHidden();

  await typeAtEnd(ide, 'new Dag("fresh");');
  await expect(picker(page)).toHaveValue("fresh");
});

test("problems are grouped, and filtered by Dag, severity and text", async ({ ide: _, page }) => {
  await upload(page, REPOSITORY);
  await page
    .getByRole("row", { name: /^audit/ })
    .locator(".severity-count")
    .first()
    .click();
  const groups = page.locator(".problem-group .long-name");
  await expect(groups).toHaveText(["audit.ts"]);
  await page.getByRole("button", { name: /that the filter hides/ }).click();
  await expect(groups).toContainText(["broken.ts"]);
  await page.getByLabel("Filter problems").fill("SETTINGS no");
  await page.getByLabel("Group problems").selectOption("By kind");
  await expect(groups).toHaveText(["load-error"]);
  await button(page, "0 warnings").click();
  await expect(groups).toHaveCount(0);
});

test("a few Dags open on their code, and a download gives back the files that are not text", async ({
  ide,
  page,
}) => {
  const picture = new Uint8Array([137, 80, 0, 255]);
  await upload(page, { "a.ts": dagFile(task("one"), "a"), "b.ts": dagFile("", "b"), "logo.png": picture });
  await expect(ide.task("one")).toBeVisible();
  await expect(overview(page)).toBeHidden();
  await ide.open();
  const zip = await downloaded(page, () => ide.command("Download all"));
  const files = await readZip("all.zip", new Blob([zip]));
  expect(await files.find(({ path }) => path === "logo.png").bytes()).toEqual(picture);
});
