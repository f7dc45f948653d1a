import type { Page } from "@playwright/test";
import { withPage } from "../browser.ts";
import { middleTask, siteUrl, timeKeystrokes } from "../ide.ts";
import { makeShape, type Shape } from "../shapes.ts";
import { atMost, type Suite } from "../suite.ts";

const TYPING_LINE = 'for letter in "a":';

/** A function and a call for each task. A letter typed in the loop's string, near the end, adds a task and an edge. */
export function pythonSource(shape: Shape, dagId = "bench"): string {
  const tasks = shape.tasks.flatMap(({ id }) => {
    const [inputs, after] = [shape.dataEdges, shape.orderEdges].map((edges) =>
      edges.filter(({ to }) => to === id).map(({ from }) => from),
    ) as [string[], string[]];
    return [
      "@task(retries=1)",
      `def make_${id}(${inputs.join(", ")}):`,
      `    return [${inputs.join(", ")}]`,
      `${id} = make_${id}(${inputs.join(", ")})`,
      ...(after.length > 0 ? [`[${after.join(", ")}] >> ${id}`] : []),
      "",
    ];
  });
  const body = [...tasks, "@task", "def extra(): ...", TYPING_LINE, `    ${middleTask(shape)} >> extra()`];
  return [
    `from airflow.sdk import DAG, task\n\nwith DAG("${dagId}"):`,
    ...body.map((line) => `    ${line}`),
  ].join("\n");
}

/** From picking files to a canvas with the shape's tasks. */
export async function timeToStart(
  page: Page,
  shape: Shape,
  texts: Record<string, string> = { "bench.py": pythonSource(shape) },
): Promise<number> {
  await page.goto(await siteUrl());
  await page.locator(".view-lines").waitFor();
  const files = Object.entries(texts).map(([name, text]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(text),
  }));
  const began = performance.now();
  await page.locator("input[type=file]").first().setInputFiles(files);
  await page.locator(`.canvas[data-nodes="${shape.tasks.length + 1}"]`).waitFor({ state: "attached" });
  return performance.now() - began;
}

/** The browser keeps its caches, and forgets the project, which would start Python before the clock does. */
export async function timeToStartAgain(
  page: Page,
  shape: Shape,
  texts?: Record<string, string>,
): Promise<number> {
  const { origin } = new URL(page.url());
  await page.goto("about:blank");
  const session = await page.context().newCDPSession(page);
  await session.send("Storage.clearDataForOrigin", { origin, storageTypes: "indexeddb,local_storage" });
  return timeToStart(page, shape, texts);
}

/** In the string of the typing line. */
export async function placePythonCaret(page: Page): Promise<void> {
  await page.locator(".editor").click();
  for (const key of ["Control+End", "ArrowUp", "End", "ArrowLeft", "ArrowLeft"])
    await page.keyboard.press(key);
}

export async function keystrokeToGraph(page: Page): Promise<number> {
  // The worker for runs starts now, and is not what is measured.
  await page.waitForTimeout(8_000);
  await page.getByRole("button", { name: "Fit the graph" }).click();
  await placePythonCaret(page);
  return timeKeystrokes(page);
}

export const suite: Suite = {
  name: "python",
  async *run({ seed, quick }) {
    for (const size of quick ? [200] : [20, 200, 1_000]) {
      const shape = makeShape("dbt", size, seed);
      const input = `dbt, ${size.toLocaleString("en-US")} tasks, written out`;
      const { start, ours, again } = await withPage(async (page) => ({
        start: await timeToStart(page, shape),
        ours: await keystrokeToGraph(page),
        again: size === 200 ? await timeToStartAgain(page, shape) : undefined,
      }));
      if (again !== undefined) {
        const measure = "Python: opening a file to its first graph";
        const goal = { text: "3× the first visit", met: again * 3 <= start };
        yield { measure, input, ours: start };
        yield { measure: `${measure}, second visit`, input, ours: again, baseline: start, goal };
      }
      yield {
        measure: "Python: keystroke to graph",
        input,
        ours,
        goal: size === 200 ? atMost(100, ours) : undefined,
      };
    }
  },
};
