// What the tests of projects share.

import { readFileSync } from "node:fs";
import { dagFile } from "./ide.ts";

export const asSavedOnWindows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
export const task = (id) => `const ${id} = dag.task("${id}", async () => {})();`;
export const savedState = (page) => page.locator(".saved-state");
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const fixture = (name) =>
  readFileSync(new URL(`../core/share/fixtures/${name}`, import.meta.url), "utf8");

const dagWith = (id, options, body = task("work")) =>
  `${"// A licence.\n".repeat(80)}${dagFile(body, id)}`
    .replace("{ queue", `{ ${options}, queue`)
    .replace("import {", "import { triggerDagRun,");

/** Enough Dags to open on the overview, and a file that does not load. */
export const REPOSITORY = {
  "audit.ts": dagWith("audit", 'tags: ["finance"]', 'dag.task("t", async () => {}, { poolSlots: 0 })();'),
  "billing.ts": dagWith("billing", 'tags: ["finance"], schedule: "0 6 * * *"'),
  "broken.ts": `throw new Error("no settings");\n${dagFile("", "broken")}`,
  "orders.ts": dagWith(
    "orders",
    'schedule: "@hourly"',
    'dag.task("bill", triggerDagRun({ dagId: "billing" }), { owner: "ada" })();',
  ),
  "stock.ts": dagWith("stock", 'description: "What is on the shelves"'),
};

export function upload(page, files) {
  const picked = Object.entries(files).map(([name, content]) => ({
    name,
    mimeType: "",
    buffer: Buffer.from(content),
  }));
  return page.locator("input[type=file]").setInputFiles(picked);
}

export async function downloaded(page, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return readFileSync(await download.path());
}

export async function typeAtEnd(ide, text) {
  await ide.editor.click();
  await ide.page.keyboard.press("ControlOrMeta+End");
  await ide.page.keyboard.type(text);
}

export async function answer(page, text) {
  await page.getByRole("dialog").getByRole("textbox").fill(text);
  await page.keyboard.press("Enter");
}
