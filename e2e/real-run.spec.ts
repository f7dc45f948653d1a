import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { startOpen } from "../cli/testing/start-open.ts";
import { BUILT_SITE } from "../scripts/static-host.ts";
import { dagFile, expect, Ide, test } from "./ide.ts";

const COMMAND = resolve(BUILT_SITE, "../cli/dagwright.js");
const shop = (api) =>
  dagFile(`const rows = dag.task("rows", async () => (await fetch("${api}/rows")).json())();
dag.task("total", async ({ rows }: { rows: number[] }) => rows[0]! + rows[1]!)({ rows });`);
const button = (page, name) => page.getByRole("button", { name, exact: true });

test("a request with no answer is given one from Why, and shows in the lifecycle", async ({ ide, page }) => {
  await ide.write(shop("https://shop.test"));
  await ide.task("rows").click();
  await expect(button(page, "Run for real…")).toHaveCount(0);
  await button(page, "Run").click();
  await expect(ide.task("rows")).toHaveAttribute("data-state", "failed");
  await button(page, "Add an HTTP answer").click();
  await page.getByLabel("Response, as JSON or text").fill("[3, 4]");
  await button(page, "Set").click();
  await expect(ide.task("total")).toHaveAttribute("data-state", "success");
  await page.getByText("Lifecycle", { exact: true }).click();
  await expect(page.locator("[data-event=http]")).toContainText("GET https://shop.test/rows200");
});

test("a folder's Dag runs for real once that is confirmed, and is saved as a test", async ({ page }, {
  outputDir,
}) => {
  let asked = 0;
  const api = createServer((_, response) => response.end(`[${++asked}, 4]`));
  await once(api.listen(0, "127.0.0.1"), "listening");
  mkdirSync(outputDir, { recursive: true });
  writeFileSync(join(outputDir, "main.ts"), shop(`http://127.0.0.1:${api.address().port}`));
  const server = await startOpen(COMMAND, outputDir);
  try {
    const ide = new Ide(page);
    await ide.open(server.url.href);
    await ide.task("rows").waitFor();
    await button(page, "Run for real…").click();
    await button(page, "Cancel").click();
    await button(page, "Run for real…").click();
    await button(page, "Run for real").click();
    await button(page, "Save it as a test").click({ timeout: 30_000 });
    await button(page, "Save").click();
    await expect.poll(() => existsSync(join(outputDir, "demo.scenario.json"))).toBe(true);

    await button(page, "Run").click();
    await expect(ide.task("rows")).toHaveAttribute("data-state", "failed");
    expect(asked).toBe(1);
    await expect(page.getByLabel("Runs on show")).toHaveCount(0);
  } finally {
    api.close();
    await server.kill();
  }
  const args = [COMMAND, "simulate", ".", "--scenario", "demo.scenario.json"];
  const { status, stdout } = spawnSync(process.execPath, args, { cwd: outputDir, encoding: "utf8" });
  expect([status, stdout]).toEqual([0, expect.stringContaining("→ 5")]);
});
