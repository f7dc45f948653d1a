// Times what a person does in the IDE, from the input event to the frame that shows its result.

import type { Page } from "@playwright/test";
import { BUILT_SITE, serve } from "../scripts/static-host.ts";
import type { Shape } from "./shapes.ts";
import { ENTRY, type SourceStyle, shapeToFiles } from "./sources.ts";
import { median } from "./suite.ts";

let site: Promise<string> | undefined;

export function siteUrl(): Promise<string> {
  site ??= serve(BUILT_SITE);
  return site;
}

export function middleTask({ tasks }: Shape): string {
  return tasks[tasks.length >> 1]!.id;
}

/** Adds two lines above the last: a letter typed in the first one's string adds a task and an edge. */
export function withTypingLines(shape: Shape, style: SourceStyle): Record<string, string> {
  const files = shapeToFiles(shape, style);
  const id = middleTask(shape);
  const home = Object.keys(files).find((path) => path !== ENTRY && files[path]!.includes(`const ${id} =`));
  const lines = [
    ...(home ? [`import { ${id} } from "./${home}";`] : []),
    `const extra = (id: string) => dag.task("extra_" + id, async () => "")().after(${style === "loop" ? `made.get("${id}")` : id});`,
    '[..."a"].forEach(extra);',
  ];
  return { ...files, [ENTRY]: files[ENTRY]!.replace("await new Bundle", `${lines.join("\n")}\n$&`) };
}

export async function openShape(page: Page, shape: Shape, style: SourceStyle): Promise<void> {
  await page.goto(await siteUrl());
  await page.locator(".view-lines").waitFor();
  const files = Object.entries(withTypingLines(shape, style)).map(([name, text]) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(text),
  }));
  await page.locator("input[type=file]").first().setInputFiles(files);
  await page.locator(`.canvas[data-nodes="${shape.tasks.length + 1}"]`).waitFor();
  await goTo(page, ENTRY);
  await page.getByRole("button", { name: "Fit the graph" }).click();
  await settle(page, shape);
}

/** Leaves time for the first type check. Later ones run during the measurements, as they do in use. */
function settle(page: Page, { tasks }: Shape): Promise<void> {
  return page.waitForTimeout(2_500 + Math.min(tasks.length, 5_000));
}

export async function goTo(page: Page, label: string): Promise<void> {
  await page.keyboard.press("Control+k");
  await page.getByRole("dialog").getByRole("combobox").fill(label);
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

/** Puts the caret in the string that names tasks, or in the one that a handler returns. */
export async function placeCaret(page: Page, where: "graph" | "handler"): Promise<void> {
  await page.locator(".editor").click();
  const keys = ["Control+End", "ArrowUp", "ArrowUp", ...(where === "handler" ? ["ArrowUp"] : []), "Home"];
  const column =
    where === "graph"
      ? '[..."a'.length
      : 'const extra = (id: string) => dag.task("extra_" + id, async () => "'.length;
  for (const key of [...keys, ...Array(column).fill("ArrowRight")]) await page.keyboard.press(key);
}

/** From the next `event` to the end of the first frame in which the canvas has other nodes or edges. */
export async function timeToGraph(
  page: Page,
  event: "keydown" | "pointerup",
  act: () => Promise<void>,
): Promise<number> {
  const watch = await page.evaluateHandle((type) => {
    let start = 0;
    addEventListener(type, ({ timeStamp }) => (start = timeStamp), { capture: true, once: true });
    const time = new Promise<number>((resolve) => {
      const observer = new MutationObserver(() => {
        observer.disconnect();
        requestAnimationFrame(() =>
          scheduler.postTask(() => resolve(performance.now() - start), { priority: "user-blocking" }),
        );
      });
      observer.observe(document.querySelector(".canvas")!, { attributeFilter: ["data-nodes", "data-edges"] });
    });
    return { time };
  }, event);
  await act();
  return watch.evaluate(({ time }) => time);
}

/** From the last input of `act` to the end of the first frame with an element that matches, and holds `text`. */
export async function timeUntil(
  page: Page,
  selector: string,
  act: () => Promise<void>,
  text = /^/,
): Promise<number> {
  const watch = await page.evaluateHandle(
    (wanted) => {
      let start = 0;
      for (const type of ["keydown", "beforeinput", "pointerup"])
        addEventListener(type, ({ timeStamp }) => (start = timeStamp), { capture: true });
      const time = new Promise<number>((resolve, reject) => {
        const observer = new MutationObserver(() => {
          const found = document.querySelector(wanted.selector);
          if (!found || !wanted.text.test(found.textContent)) return;
          observer.disconnect();
          const began = start;
          requestAnimationFrame(() =>
            scheduler.postTask(() => resolve(performance.now() - began), { priority: "user-blocking" }),
          );
        });
        observer.observe(document.body, {
          subtree: true,
          childList: true,
          attributes: true,
          characterData: true,
        });
        setTimeout(() => reject(new Error(`The page never showed ${wanted.selector}`)), 60_000);
      });
      return { time };
    },
    { selector, text },
  );
  await act();
  return watch.evaluate(({ time }) => time);
}

/** Between a picture and the next key, as when typing steadily. */
export const PAUSE_MS = 120;

/** The median of `timeToGraph` over some letters, each of which adds a task. */
export async function timeKeystrokes(page: Page, letters = "bcdefghijkl"): Promise<number> {
  const times: number[] = [];
  for (const letter of letters) {
    times.push(await timeToGraph(page, "keydown", () => page.keyboard.press(letter)));
    await page.waitForTimeout(PAUSE_MS);
  }
  return median(times);
}

/** The time between frames while `act` runs. */
export async function frameTimes(page: Page, act: () => Promise<void>): Promise<number[]> {
  const record = await page.evaluateHandle(() => {
    const state = { times: [] as number[], stopped: false };
    let last = performance.now();
    const onFrame = (): void => {
      state.times.push(performance.now() - last);
      last = performance.now();
      if (!state.stopped) requestAnimationFrame(onFrame);
    };
    requestAnimationFrame(onFrame);
    return state;
  });
  await act();
  return record.evaluate((state) => {
    state.stopped = true;
    return state.times.slice(1);
  });
}
