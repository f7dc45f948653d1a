import { caughtUpWithin, useGraph } from "../state/workspace.ts";

/** The code may be paused, or Python slow to download. */
const LONGEST_WAIT_MS = 5_000;

/** The editor may show while Python is still starting, and what it adds must not take a core from that. */
export async function afterFirstGraph(): Promise<void> {
  if (useGraph.getState().evaluated) return;
  await caughtUpWithin(LONGEST_WAIT_MS);
}
