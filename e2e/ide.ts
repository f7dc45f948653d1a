import { test as base, expect } from "@playwright/test";

export { expect };

/** A Dag file round some statements. */
export function dagFile(body, id = "demo") {
  return `import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("${id}", { queue: "typescript" });

${body.trim()}

await new Bundle(dag).serve();
`;
}

const VIEWS = { Runs: ["Task", "Timeline", "Grid", "Architecture"], "What if": ["Scenario", "Schedule"] };

/** Opens a tab of the lower panel, or a view in one. */
export async function openTab(page, name) {
  const group = Object.keys(VIEWS).find((title) => VIEWS[title].includes(name));
  for (const each of group ? [group, name] : [name]) await page.getByRole("tab", { name: each }).click();
}

/** The IDE in a user's verbs, by real key and mouse events. */
export class Ide {
  constructor(page) {
    this.page = page;
    this.canvas = page.locator(".canvas");
    this.editor = page.locator(".editor .view-lines");
    this.toast = page.locator(".toast");
    this.banner = page.locator(".banner");
  }

  async open(url = "./") {
    await this.page.goto(url);
    await this.editor.waitFor();
  }

  task(id) {
    return this.page.locator(`[data-task-id=${JSON.stringify(id)}]`);
  }

  group(id) {
    return this.page.locator(`[data-group-id=${JSON.stringify(id)}]`);
  }

  port(id, name) {
    return this.task(id)
      .or(this.group(id))
      .locator(`[data-port=${JSON.stringify(name)}]`);
  }

  /** Such as "data edge from a to b (input)". */
  edges() {
    return this.page.locator(".edge-layer title");
  }

  /** Replaces the open file's text by pasting. */
  async write(text) {
    await this.page.evaluate((pasted) => navigator.clipboard.writeText(pasted), text);
    await this.editor.click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press(text ? "ControlOrMeta+v" : "Delete");
  }

  /** The open file's text as the editor has it, by copying. */
  async text() {
    await this.editor.click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+c");
    return (await this.page.evaluate(() => navigator.clipboard.readText())).replaceAll("\r\n", "\n");
  }

  /** Puts the caret on the empty line above the last statement. */
  async clickAboveServe() {
    await this.editor.click();
    for (const key of ["ControlOrMeta+End", "ArrowUp", "ArrowUp"]) await this.page.keyboard.press(key);
  }

  /** Starts a drag and holds it over a locator, or over a point given as fractions of the canvas. */
  async hold(from, to) {
    await from.hover();
    await this.page.mouse.down();
    const box = await (Array.isArray(to) ? this.canvas : to).boundingBox();
    const [x, y] = Array.isArray(to) ? to : [0.5, 0.5];
    await this.page.mouse.move(box.x + box.width * x, box.y + box.height * y, { steps: 4 });
  }

  async drag(from, to) {
    await this.hold(from, to);
    await this.page.mouse.up();
  }

  async clickEdge(name, options) {
    const path = this.page.locator(".edge-layer path", { hasText: name });
    await path.waitFor({ state: "attached" });
    // A card that is still on its way may lie over the edge.
    await this.canvas.evaluate((canvas) =>
      Promise.allSettled(
        canvas
          .getAnimations({ subtree: true })
          .flatMap((each) => (each instanceof CSSTransition ? each.finished : [])),
      ),
    );
    const { x, y } = await path.evaluate((line) => {
      const { x, y } = line.getPointAtLength(line.getTotalLength() / 2).matrixTransform(line.getScreenCTM());
      return { x, y };
    });
    await this.page.mouse.click(x, y, options);
  }

  tab(name) {
    return openTab(this.page, name);
  }

  /** Runs a command, or goes to a task, from the palette. */
  async command(title) {
    await this.page.keyboard.press("ControlOrMeta+k");
    await this.pick(title);
  }

  async pick(label) {
    const search = this.page.getByRole("dialog").getByRole("combobox");
    await search.fill(label);
    // The palette's last row repeats whatever is typed.
    const chosen = this.page.getByRole("option", { selected: true }).filter({ hasNotText: "” in files" });
    await expect(chosen).toContainText(label);
    await search.press("Enter");
  }
}

/** Opens the IDE, and fails the test on any uncaught error in the page. */
export const test = base.extend({
  async ide({ page }, use) {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.stack));
    const ide = new Ide(page);
    await ide.open();
    await use(ide);
    expect(errors).toEqual([]);
  },
});
