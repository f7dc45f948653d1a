/** Past these, work is refused with the limit named. `docs/limits.md` lists them for users. */
export const LIMITS = {
  fileBytes: 5_000_000,
  files: 5_000,
  projectBytes: 100_000_000,
  linkBytes: 10_000_000,
  diskBytes: 500_000_000,
  tasks: 20_000,
  edges: 200_000,
  groupDepth: 50,
  computeMs: 10_000,
  logLinesKept: 2_000,
  logLines: 100_000,
  logLineCharacters: 10_000,
  openRequests: 10_000,
  timers: 100_000,
  mappedInstances: 1_024,
  airflowReplyBytes: 50_000_000,
  airflowLogBytes: 500_000_000,
  listedByAirflow: 100_000,
} as const;

/** A whole number does without `Intl`, whose first use would slow the start of each worker. */
export function formatCount(count: number): string {
  return Number.isSafeInteger(count)
    ? `${count}`.replace(/\B(?=(\d{3})+$)/g, ",")
    : count.toLocaleString("en-US");
}
