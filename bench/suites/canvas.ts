import type { Page } from "@playwright/test";
import { tabMemory, withPage } from "../browser.ts";
import { frameTimes, goTo, openShape, placeCaret, siteUrl, timeToGraph } from "../ide.ts";
import { makeShape, type Shape, type ShapeName } from "../shapes.ts";
import { atMost, median, type Row, type Suite } from "../suite.ts";

async function* coldStart(): AsyncIterable<Row> {
  const visit = (): Promise<{ time: number; bytes: number }> =>
    withPage(async (page) => {
      const session = await page.context().newCDPSession(page);
      const speed = 20_000_000 / 8;
      await session.send("Network.enable");
      await session.send("Network.emulateNetworkConditions", {
        offline: false,
        latency: 20,
        downloadThroughput: speed,
        uploadThroughput: speed,
      });
      await page.addInitScript(`globalThis.drawn = new Promise((resolve) => new MutationObserver((_, observer) => {
        if (!document.querySelector("[data-task-id]")) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
      }).observe(document, { subtree: true, childList: true }))`);
      await page.goto(await siteUrl(), { waitUntil: "commit" });
      const time = (await page.evaluate("drawn")) as number;
      const bytes = await page.evaluate((until) => {
        const loads = [
          ...performance.getEntriesByType("navigation"),
          ...performance.getEntriesByType("resource"),
        ];
        return (loads as PerformanceResourceTiming[]).reduce(
          (sum, load) => sum + (load.responseEnd <= until ? load.encodedBodySize : 0),
          0,
        );
      }, time);
      return { time, bytes };
    });
  // The first visit also has the server compress the files.
  const visits = [await visit(), await visit(), await visit(), await visit()].slice(1);
  const time = median(visits.map((each) => each.time));
  const size = visits[0]!.bytes / 1_000;
  const input = "first visit, 20 Mbit/s, 20 ms";
  yield { measure: "Cold start to first graph", input, ours: time, goal: atMost(1_000, time) };
  yield {
    measure: "Gzipped before the first graph",
    input,
    ours: size,
    unit: "kB",
  };
}

/** Drags new order edges from a task to others in sight, and drops each at once, before its preview is ready. */
async function dropTime(page: Page, shape: Shape): Promise<number> {
  const joined = new Set([...shape.dataEdges, ...shape.orderEdges].map(({ from, to }) => `${from} ${to}`));
  const times: number[] = [];
  for (let at = shape.tasks.length >> 1; times.length < 5; at++) {
    const from = shape.tasks[at]!.id;
    await goTo(page, from);
    await page.waitForTimeout(600);
    const inSight = await page.locator("[data-task-id]").evaluateAll((cards) =>
      cards.flatMap((card) => {
        const { x, y, width } = card.getBoundingClientRect();
        const point = { x: x + width / 2, y: y + 10 };
        return card.contains(document.elementFromPoint(point.x, point.y))
          ? [{ id: card.dataset.taskId, ...point }]
          : [];
      }),
    );
    // Edges run from earlier tasks to later ones, so this makes no cycle.
    const later = new Set(shape.tasks.slice(at + 1).map(({ id }) => id));
    const to = inSight.find(({ id }) => later.has(id!) && !joined.has(`${from} ${id}`));
    if (!to) continue;
    await page.locator(`[data-task-id="${from}"] [data-port=before]`).hover();
    await page.mouse.down();
    await page.mouse.move(to.x, to.y);
    times.push(await timeToGraph(page, "pointerup", () => page.mouse.up()));
  }
  return median(times);
}

async function* panAndZoom(name: ShapeName, seed: number, withHandlers: boolean): AsyncIterable<Row> {
  const shape = makeShape(name, 5_000, seed);
  yield* await withPage(async (page, browser) => {
    await openShape(page, shape, "written out");
    const rows: Row[] = [];
    const input = `${name}, 5,000 tasks`;
    const { x, y, width, height } = (await page.locator(".canvas").boundingBox())!;
    const centre = [x + width / 2, y + height / 2] as const;
    const zoom = (): Promise<number> =>
      page.locator(".react-flow__viewport").evaluate((view) => new DOMMatrix(view.style.transform).a);
    const edgesAtFirst = await page.locator(".canvas").getAttribute("data-edges");
    const medians: number[] = [];
    const all: number[] = [];
    while ((await zoom()) < 1.5) {
      const times = await frameTimes(page, async () => {
        await page.mouse.move(...centre);
        await page.mouse.down();
        await page.mouse.move(centre[0] - 300, centre[1] - 120, { steps: 15 });
        await page.mouse.move(...centre, { steps: 15 });
        await page.mouse.up();
        for (let notch = 0; notch < 10; notch++) await page.mouse.wheel(0, -60);
      });
      medians.push(median(times));
      all.push(...times);
    }
    const edges = await page.locator(".canvas").getAttribute("data-edges");
    if (edges !== edgesAtFirst) throw new Error("A drag that should pan has edited the Dag.");
    const worst = Math.max(...medians);
    rows.push({
      measure: "Pan and zoom: median frame at the worst zoom",
      input,
      ours: worst,
      goal: atMost(20, worst),
    });
    rows.push({
      measure: "Pan and zoom: 95th percentile frame",
      input,
      ours: all.sort((a, b) => a - b)[Math.floor(all.length * 0.95)]!,
    });
    const memory = await tabMemory(browser);
    rows.push({
      measure: "Memory of the tab",
      input,
      ours: memory,
      unit: "MB",
      goal: atMost(500, memory, "MB"),
    });

    await page.getByRole("button", { name: "Fit the graph" }).click();
    const start = performance.now();
    const times = await frameTimes(page, async () => {
      await page.getByRole("button", { name: "Run", exact: true }).click();
      if (!withHandlers) await page.getByRole("button", { name: "Skip the handlers" }).click();
      await page.locator("[data-run-state=success]").waitFor();
    });
    rows.push({
      measure: `A run played to its end, handlers ${withHandlers ? "run" : "skipped"}`,
      input,
      ours: performance.now() - start,
    });
    rows.push({ measure: "During that run: median frame", input, ours: median(times) });
    return rows;
  });
}

async function* memoryOverEdits(seed: number): AsyncIterable<Row> {
  const [early, late] = await withPage(async (page) => {
    await openShape(page, makeShape("dbt", 200, seed), "written out");
    await placeCaret(page, "graph");
    const session = await page.context().newCDPSession(page);
    const heapAfter = async (edits: number): Promise<number> => {
      for (let edit = 0; edit < edits; edit++) {
        const key = edit % 2 ? "Backspace" : "bcdefghijklmnopqrstuvwxyz"[(edit >> 1) % 25]!;
        await timeToGraph(page, "keydown", () => page.keyboard.press(key));
      }
      await session.send("HeapProfiler.collectGarbage");
      return (await session.send("Runtime.getHeapUsage")).usedSize / 2 ** 20;
    };
    return [await heapAfter(200), await heapAfter(1_000)] as const;
  });
  const input = "dbt, 200 tasks";
  yield { measure: "The page's heap after 200 edits", input, ours: early, unit: "MB" };
  yield {
    measure: "After 1,000 more",
    input,
    ours: late,
    unit: "MB",
    goal: { text: "within 10%", met: late <= early * 1.1 },
  };
}

export const suite: Suite = {
  name: "canvas",
  async *run({ seed, quick }) {
    yield* coldStart();
    for (const [size, limit] of [
      [200, 100],
      [1_000, 300],
    ] as const) {
      const shape = makeShape("dbt", size, seed);
      const ours = await withPage(async (page) => {
        await openShape(page, shape, "written out");
        return dropTime(page, shape);
      });
      yield {
        measure: "Drop to code and graph",
        input: `dbt, ${size.toLocaleString("en-US")} tasks`,
        ours,
        goal: atMost(limit, ours),
      };
    }
    for (const name of quick ? (["dbt"] as const) : (["dbt", "layered", "nested"] as const))
      yield* panAndZoom(name, seed, name === "nested");
    if (!quick) yield* memoryOverEdits(seed);
  },
};
