// Places times along a chart. A long wait in which nothing runs is drawn short, or it would dwarf the rest.

export interface Span {
  from: number;
  to: number;
}

export interface TimeScale {
  /** From 0 to 1. */
  place(time: number): number;
  /** The waits that are drawn short. */
  gaps: Span[];
  ticks: number[];
}

/** A wait takes up at most this share of the time in which something runs. */
const GAP_SHARE = 0.25;
const LEAST_TICK_DISTANCE = 0.18;
const TICK_SECONDS = [
  1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1_800, 3_600, 7_200, 21_600, 43_200, 86_400,
];

function idleSpans(whole: Span, busy: Span[]): Span[] {
  const idle: Span[] = [];
  let reached = whole.from;
  for (const { from, to } of [
    ...busy.toSorted((a, b) => a.from - b.from),
    { from: whole.to, to: whole.to },
  ]) {
    if (from > reached) idle.push({ from: reached, to: from });
    reached = Math.max(reached, to);
  }
  return idle;
}

const lengthOf = ({ from, to }: Span): number => to - from;

export function timeScale(whole: Span, busy: Span[]): TimeScale {
  const idle = idleSpans(whole, busy);
  const busyMs = idle.reduce((left, span) => left - lengthOf(span), lengthOf(whole));
  const gapMs = Math.max(busyMs * GAP_SHARE, 1_000);
  const gaps = idle.filter((span) => lengthOf(span) > gapMs * 4);
  const drawn = (time: number): number =>
    gaps.reduce((ms, gap) => {
      const passed = Math.min(1, Math.max(0, (time - gap.from) / lengthOf(gap)));
      return ms - passed * (lengthOf(gap) - gapMs);
    }, time - whole.from);
  const width = Math.max(drawn(whole.to), 1_000);
  const place = (time: number): number => drawn(time) / width;

  const leastStep = width * LEAST_TICK_DISTANCE;
  const step =
    1_000 *
    (TICK_SECONDS.find((seconds) => seconds * 1_000 >= leastStep) ??
      Math.ceil(leastStep / 86_400_000) * 86_400);
  const ticks: number[] = [];
  for (const [index, from] of [whole.from, ...gaps.map(({ to }) => to)].entries()) {
    for (let time = from; time <= (gaps[index]?.from ?? whole.to); time += step) {
      const isClear = ticks.length === 0 || place(time) - place(ticks.at(-1)!) >= LEAST_TICK_DISTANCE;
      if (isClear && place(time) <= 1 - LEAST_TICK_DISTANCE) ticks.push(time);
    }
  }
  return { place, gaps, ticks };
}
