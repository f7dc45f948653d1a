import type { Command } from "./command.ts";

/** Loaded on demand, so that no command pays for another's code. */
export const COMMANDS = new Map<string, () => Promise<Command>>([
  ["open", async () => (await import("./commands/open.ts")).open],
  ["graph", async () => (await import("./commands/graph.ts")).graph],
  ["edit", async () => (await import("./commands/edit.ts")).edit],
  ["simulate", async () => (await import("./commands/simulate.ts")).simulate],
  ["check", async () => (await import("./commands/check.ts")).check],
  ["diff", async () => (await import("./commands/diff.ts")).diff],
  ["explain", async () => (await import("./commands/explain.ts")).explain],
  ["schedule", async () => (await import("./commands/schedule.ts")).schedule],
]);
