import { dagFile, expect, test } from "./ide.ts";
import { expectIsolation } from "./isolation.ts";

const GOOD = 'const a = dag.task("a", async () => 1)();';

const FAULTS = [
  ["const = 1;", /Unexpected token/],
  ['throw new Error("no luck");', /no luck/],
  ["const deeper = (): number => deeper(); deeper();", /recurs|call stack/i],
  ["await new Promise(() => {});", /never ends/],
  ['import "./missing.js";', /missing\.js/],
  ['dag.task("a", async () => 2)();', /already/],
  ['const b = dag.task("b", async () => 2)(); a.before(b); b.before(a);', /a → b → a|b → a → b/],
];

test("each fault names its cause and line, and keeps the last good graph and the text", async ({
  ide,
  page,
}) => {
  await ide.write(dagFile(GOOD));
  await expect(ide.task("a")).toBeVisible();
  for (const [line, cause] of FAULTS) {
    const text = dagFile(`${GOOD}\n${line}`);
    await ide.write(text);
    await expect(ide.banner).toContainText(cause);
    await expect(ide.banner).toContainText(".ts:6");
    await expect(page.locator(".canvas.stale [data-task-id]")).toHaveCount(1);
    await expect(page.locator(".editor .squiggly-error").first()).toBeVisible();
    expect(await ide.text()).toBe(text);
  }
  await ide.drag(ide.port("a", "before"), [0.8, 0.7]);
  await expect(ide.toast).toContainText("Fix the code first");

  for (const [text, cause] of [
    ["", "is empty"],
    ["export const x = 1;", "neither a Dag nor a TaskHandler"],
  ]) {
    await ide.write(text);
    await expect(ide.banner).toContainText(cause);
    await expect(ide.task("a")).toBeVisible();
  }
});

test("an endless loop leaves the page alive, gives way to a newer keystroke, and is stopped at its line", async ({
  ide,
}) => {
  await ide.write(dagFile(`${GOOD}\nwhile (true) {}`));
  await expect(ide.banner).toContainText("still running");
  await ide.write(dagFile(GOOD));
  await expect(ide.task("a")).toBeVisible();
  await expect(ide.banner).toHaveCount(0);

  await ide.write(dagFile(`${GOOD}\nfor (;;) try { while (true) {} } catch {}`));
  await expect(ide.banner).toContainText("10 s", { timeout: 40_000 });
  await expect(ide.banner).toContainText(".ts:6");
});

test("code that was running when the page died is not run again unasked", async ({ ide, page }) => {
  await page.evaluate(() =>
    localStorage.setItem("dagwright.running", '{"state":{"running":true},"version":0}'),
  );
  await ide.open();
  await expect(ide.banner).toContainText("has not been run");
  await expect(ide.task("total")).toHaveCount(0);
  await page.getByRole("button", { name: "Run the code" }).click();
  await expect(ide.task("total")).toBeVisible();
});

test("sandboxed code reaches no server, no storage and not the page", ({ ide, page }) =>
  expectIsolation({
    evaluate: (script) => page.evaluate(script),
    write: (text) => ide.write(text),
    type: (keys) => page.keyboard.type(keys),
  }));
