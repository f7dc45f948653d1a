import type { Link, Why } from "../../runs/extras.ts";
import { isFinished } from "../../runs/states.ts";
import type { DagRun, TaskInstance } from "../state/rows.ts";
import type { World } from "../state/world.ts";
import { clearFix, fixesFor, startComponent } from "./fixes.ts";
import { handoverIn, handoverTo, SHOW_ON_KUBERNETES } from "./handovers.ts";
import { atService, placeToLook } from "./place.ts";
import { markedSinceEnd, rowAt, runSentence, sentenceOf } from "./sentences.ts";
import { isWaiting, waitOf } from "./waiting.ts";

export function whyInstance(world: World, row: TaskInstance): Why {
  const rows: TaskInstance[] = [];
  const seen = new Set<number>();
  for (let next: TaskInstance | undefined = row; next && !seen.has(next.id); next = causeOf(world, next)) {
    seen.add(next.id);
    rows.push(next);
  }
  const chain = rows.map((instance): Link => {
    const { reason } = instance;
    const frames =
      reason.kind === "try-failed" && "frames" in reason.failure ? reason.failure.frames : undefined;
    return { instance, sentence: sentenceOf(world, instance), moment: instance.since + 1, frames };
  });
  return {
    sentence: chain[0]!.sentence,
    chain,
    fixes: [...fixesFor(world, rows), ...(handoverTo(world, row)?.arrived ? [SHOW_ON_KUBERNETES] : [])],
    place: placeToLook(world, rows.at(-1)!),
  };
}

export function whyRun(world: World, run: DagRun): Why {
  const sentence = runSentence(world, run);
  const [marked] = markedSinceEnd(world, run);
  if (marked) return { ...whyInstance(world, marked), sentence, fixes: [clearFix(marked)] };
  const culprit = culpritOf(world, run);
  if (culprit) return { ...whyInstance(world, culprit), sentence };
  const outage = run.endDate === null && world.outageOf("scheduler");
  if (!outage) return { sentence, chain: [], fixes: handoverIn(world, run) ? [SHOW_ON_KUBERNETES] : [] };
  return { sentence, chain: [], fixes: [startComponent(run.id, outage)], place: atService(outage) };
}

function culpritOf(world: World, run: DagRun): TaskInstance | undefined {
  const { reason } = run;
  if (reason.kind === "leaf-failed") return rowAt(world, reason.leaf);
  if (reason.kind === "deadlock") return world.instance(reason.stuck);
  if (reason.kind === "leaves-fine") return reason.hidden === null ? undefined : rowAt(world, reason.hidden);
  const rows = world.instancesIn(run);
  if (reason.kind === "timeout")
    return rows.find((row) => row.reason.kind === "run-timeout" && row.tryNumber > 0);
  return (
    rows.find(({ state }) => state !== "none" && !isFinished(state)) ??
    rows.find(({ state }) => state === "none")
  );
}

function causeOf(world: World, row: TaskInstance): TaskInstance | undefined {
  const { reason } = row;
  if (isWaiting(row)) {
    const wait = waitOf(world, row);
    if (wait.kind === "upstream") return wait.unfinished[0];
    if (wait.kind === "never") return wait.removed;
    return wait.kind === "past" ? wait.instance : undefined;
  }
  if ("cause" in reason) return rowAt(world, reason.cause);
  if (reason.kind === "not-chosen") return world.instance(reason.decider);
  if ("source" in reason) return world.upstreamOf(row).find(({ taskId }) => taskId === reason.source);
  const triggered = world.runs.values().findLast((run) => run.triggeredBy === row.id);
  return triggered && triggered.state !== "success" && row.state !== "success"
    ? culpritOf(world, triggered)
    : undefined;
}
