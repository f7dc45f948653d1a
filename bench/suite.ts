/** One measurement. Times are milliseconds unless `unit` says otherwise. */
export interface Row {
  measure: string;
  /** What it was measured on, such as "layered, 1,000 tasks". */
  input: string;
  ours: number;
  unit?: string;
  /** The baseline's figure from the same run, or why there is none. */
  baseline?: number | string;
  /** The goal in words, and whether this row meets it. */
  goal?: { text: string; met: boolean };
}

export interface BenchOptions {
  seed: number;
  /** Leaves out the slow rows: the largest inputs, and the baseline above 1,000 tasks. */
  quick: boolean;
  /** Folders for the suite `project`. */
  projects: string[];
}

export interface Suite {
  name: string;
  run(options: BenchOptions): AsyncIterable<Row>;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

/** The median time of `work`. */
export async function timed(work: () => unknown, repeats = 3): Promise<number> {
  const times: number[] = [];
  for (let repeat = 0; repeat < repeats; repeat++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return median(times);
}

export function atMost(limit: number, figure: number, unit = "ms"): NonNullable<Row["goal"]> {
  return { text: `≤ ${limit.toLocaleString("en-US")} ${unit}`, met: figure <= limit };
}

export function timesAsFast(ratio: number, ours: number, baseline: number): NonNullable<Row["goal"]> {
  return { text: `≥ ${ratio}×`, met: baseline >= ratio * ours };
}
