// Says on a terminal what is under way, and for how long. A pipe gets nothing.

import { printable } from "./print.ts";

const CLEAR_LINE = "\r\x1b[K";
const REDRAW_MS = 100;

/** The work under way, innermost last. Only that one is shown. */
const stages: { doing: string; began: number; detail?: string }[] = [];
let drawnAt = 0;

function draw(): void {
  const stage = stages.at(-1);
  drawnAt = performance.now();
  const seconds = stage ? Math.floor((drawnAt - stage.began) / 1000) : 0;
  const parts = stage ? [`${stage.doing}…`, seconds > 0 && `${seconds} s`, stage.detail] : [];
  // A line that wraps cannot be cleared. Some scripts take two columns a character.
  const line = printable(parts.filter(Boolean).join(" "));
  const room = ((process.stderr.columns || 80) - 1) / (/[\u2e80-\uffff]/.test(line) ? 2 : 1);
  process.stderr.write(CLEAR_LINE + line.slice(0, room));
}

/** Adds how far the present stage has come. It draws by itself, since busy work lets no timer fire. */
export function showDetail(detail: string): void {
  if (stages.length === 0) return;
  stages.at(-1)!.detail = `(${detail})`;
  if (performance.now() - drawnAt >= REDRAW_MS) draw();
}

export async function withProgress<T>(doing: string, work: () => T | Promise<T>): Promise<T> {
  if (!process.stderr.isTTY || process.env.TERM === "dumb") return work();
  const stage = { doing, began: performance.now() };
  stages.push(stage);
  draw();
  const ticker = setInterval(draw, 1_000);
  try {
    return await work();
  } finally {
    clearInterval(ticker);
    stages.splice(stages.indexOf(stage), 1);
    draw();
  }
}
