import type { Page } from "@playwright/test";
import { baselineRedraw } from "../baseline.ts";
import { withPage } from "../browser.ts";
import { middleTask, openShape, PAUSE_MS, placeCaret, timeKeystrokes } from "../ide.ts";
import { makeShape, SHAPE_NAMES, type Shape, type ShapeName } from "../shapes.ts";
import { SOURCE_STYLES, type SourceStyle } from "../sources.ts";
import { atMost, type Row, type Suite, timesAsFast } from "../suite.ts";

/** By the number of tasks: how many times as fast as the baseline. */
const GOALS: Record<number, number> = { 20: 2, 200: 5, 1000: 15, 5000: 20 };

async function keystrokeToGraph(page: Page): Promise<number> {
  await placeCaret(page, "graph");
  return timeKeystrokes(page);
}

/** The longest task on the main thread, and how many elements of the canvas changed. */
async function keystrokesInHandler(
  page: Page,
  { tasks }: Shape,
): Promise<{ longest: number; changes: number }> {
  await placeCaret(page, "handler");
  await page.waitForTimeout(2_000 + tasks.length);
  const watch = await page.evaluateHandle(() => {
    const seen = { longest: 0, changes: 0 };
    new MutationObserver((records) => (seen.changes += records.length)).observe(
      document.querySelector(".canvas")!,
      {
        subtree: true,
        childList: true,
        attributes: true,
      },
    );
    new PerformanceObserver((list) => {
      for (const { duration } of list.getEntries()) seen.longest = Math.max(seen.longest, duration);
    }).observe({ type: "longtask" });
    return seen;
  });
  await page.keyboard.type("1234567890", { delay: PAUSE_MS + tasks.length / 10 });
  await page.waitForTimeout(1_000);
  return watch.jsonValue();
}

async function* measure(
  name: ShapeName,
  size: number,
  styles: readonly SourceStyle[],
  seed: number,
  compare: boolean,
): AsyncIterable<Row> {
  const shape = makeShape(name, size, seed);
  const baseline = compare ? await baselineRedraw(shape, middleTask(shape)) : undefined;
  for (const style of styles) {
    const input = `${name}, ${size.toLocaleString("en-US")} tasks, ${style}`;
    const inHandlerToo = name === "dbt" && size >= 1_000 && size <= 5_000;
    const [ours, inHandler] = await withPage(async (page) => {
      await openShape(page, shape, style);
      return [
        await keystrokeToGraph(page),
        inHandlerToo ? await keystrokesInHandler(page, shape) : undefined,
      ] as const;
    });
    const goal = typeof baseline === "number" ? timesAsFast(GOALS[size]!, ours, baseline) : undefined;
    yield { measure: "Keystroke to graph", input, ours, baseline, goal };
    if (!inHandler) continue;
    const { longest, changes } = inHandler;
    yield {
      measure: "In a handler: longest task, if over 50 ms",
      input,
      ours: longest,
      goal: atMost(50, longest),
    };
    yield {
      measure: "In a handler: changes to the canvas",
      input,
      ours: changes,
      unit: "",
      goal: { text: "none", met: changes === 0 },
    };
  }
}

export const suite: Suite = {
  name: "typing",
  async *run({ seed, quick }) {
    for (const size of quick ? [1_000] : [20, 200, 1_000, 5_000]) {
      for (const name of SHAPE_NAMES) {
        const styles = name === "dbt" && size >= 1_000 ? SOURCE_STYLES : (["written out"] as const);
        yield* measure(name, size, styles, seed, true);
      }
    }
    // Ten times the usual size, to show how the cost grows.
    if (!quick) yield* measure("dbt", 10_000, ["written out", "loop"], seed, false);
  },
};
