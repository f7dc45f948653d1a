import axe from "axe-core";
import { expect, test } from "./ide.ts";
import { button, REPOSITORY, upload } from "./projects.ts";

async function seriousFindings(page) {
  await page.evaluate(() =>
    Promise.allSettled(
      document
        .getAnimations()
        .filter((each) => each.effect.getTiming().iterations === 1)
        .map((each) => each.finished),
    ),
  );
  const { violations } = await page.evaluate(() => globalThis.axe.run({ exclude: ["iframe"] }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) =>
      nodes.slice(0, 4).map(({ target, any }) => `${id}: ${target} ${any[0]?.message ?? ""}`),
    );
}

for (const colorScheme of ["light", "dark"]) {
  test(`no panel, menu or dialog has a serious finding, ${colorScheme}`, async ({ ide, page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.evaluate(axe.source);
    const findings = new Set(await seriousFindings(page));
    const look = async () => {
      for (const finding of await seriousFindings(page)) findings.add(finding);
    };

    await page.getByRole("button", { name: "Run", exact: true }).click();
    await page.locator("[data-run-state=success]").waitFor();
    await ide.task("total").click();
    const dock = [
      "Inspector",
      "Problems",
      "Task",
      "Timeline",
      "Grid",
      "Architecture",
      "Scenario",
      "Schedule",
    ];
    const sidebar = await page.locator(".rail [aria-pressed]").all();
    for (const [index, name] of dock.entries()) {
      await ide.tab(name);
      await sidebar[index]?.click();
      await look();
    }
    await ide.task("total").click({ button: "right" });
    await look();
    for (const key of ["ControlOrMeta+k", "?"]) {
      await page.keyboard.press("Escape");
      await page.keyboard.press(key);
      await page.getByRole("dialog").waitFor();
      await look();
    }
    await page.keyboard.press("Escape");
    await page.getByRole("button", { name: "Add", exact: true }).click();
    await page.getByRole("option", { name: "HTTP request" }).waitFor();
    await look();
    await ide.pick("HTTP request");
    await page.locator(".add-preview ins").first().waitFor();
    await look();
    await page.keyboard.press("Escape");
    await ide.command("Delete the workspace…");
    await button(page, "Delete").waitFor();
    await look();
    await page.keyboard.press("Escape");
    await ide.command("Find in files");
    await page.getByRole("textbox", { name: "Find in files" }).fill("total");
    await page.locator(".find-match").first().waitFor();
    await look();
    await ide.command("Open an example…");
    await page.getByRole("button", { name: /^Route an upload/ }).click();
    await ide.task("record").waitFor();
    await look();
    expect([...findings]).toEqual([]);
  });

  test(`nor have the overview and grouped problems, ${colorScheme}`, async ({ ide: _, page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.evaluate(axe.source);
    await upload(page, REPOSITORY);
    await button(page, "orders").waitFor();
    const findings = await seriousFindings(page);
    await button(page, "Map").click();
    findings.push(...(await seriousFindings(page)));
    await page.locator(".overview > header .severity-count").first().click();
    await page.getByRole("list", { name: "Problems" }).waitFor();
    expect([...findings, ...(await seriousFindings(page))]).toEqual([]);
  });
}
