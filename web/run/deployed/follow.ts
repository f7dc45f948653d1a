// Puts the shown Dag's runs in Airflow in the run views, and keeps them up to date.

import { relayedAirflow } from "../../../core/deployed/relay.ts";
import type { DeployedRuns } from "../../../core/deployed/source.ts";
import { useMachine } from "../../state/machine.ts";
import { chooseDockTab, usePanels } from "../../state/panels.ts";
import { onProjectOpened, useGraph } from "../../state/workspace.ts";
import { pickRun, player, shownRun, showPlayer, showSource, useRun } from "../store.ts";
import { setVisit } from "./store.ts";

/** The run that was on show last, to come back to after a replay. */
let last: { dagId: string; runId: string } | undefined;
let stopFollowing: (() => void) | undefined;

async function sourceOf(dagId: string): Promise<DeployedRuns> {
  const [airflow, { runsOf }] = await Promise.all([
    relayedAirflow(useMachine.getState().machine!.ask),
    import("../../../core/deployed/source.ts"),
  ]);
  if (!airflow) throw new Error("The command dagwright open now runs without --airflow.");
  return runsOf(airflow.api, dagId);
}

/** Keeps a source in the views, and has it read the shown run's results. Returns what stops that. */
function keepOnShow(source: DeployedRuns, dagId: string): () => void {
  let opening: { run: number; fault?: string } | undefined;
  let isOver = false;

  function draw(): void {
    if (isOver) return;
    setVisit({ source, fault: source.fault ?? opening?.fault });
    showSource(source);
  }

  async function openPicked(): Promise<void> {
    const run = useRun.getState().picked.run === undefined ? undefined : shownRun();
    if (!run || run.id === opening?.run) return;
    const attempt: typeof opening = { run: run.id };
    opening = attempt;
    last = { dagId, runId: run.runId };
    await source.open(run.runId).catch((error: Error) => (attempt.fault = error.message));
    draw();
  }

  const stopOpening = useRun.subscribe(openPicked);
  const stopPolling = source.follow(() => {
    // Airflow answers again, so the run is asked for again.
    if (opening?.fault !== undefined && source.fault === undefined) opening = undefined;
    draw();
    if (useRun.getState().picked.run !== undefined) return;
    // Once one is picked, a newer run does not take its place while the user reads it.
    const runs = source.runs();
    const run = runs.find(({ runId }) => last?.dagId === dagId && runId === last.runId) ?? runs.at(-1);
    if (run) pickRun(run.id);
  });
  return () => {
    isOver = true;
    stopOpening();
    stopPolling();
  };
}

/** Returns what stops it. */
function follow(dagId: string): () => void {
  let isOver = false;
  setVisit({});
  showSource(undefined);
  const stops = [
    useRun.subscribe(({ played }, before) => played !== before.played && showSimulator()),
    useGraph.subscribe(({ dag }) => dag?.id !== dagId && showRunsOfDag()),
    onProjectOpened(showSimulator),
  ];
  sourceOf(dagId).then(
    (source) => isOver || stops.push(keepOnShow(source, dagId)),
    (error: Error) => isOver || setVisit({ fault: error.message }),
  );
  return () => {
    isOver = true;
    for (const stop of stops) stop();
  };
}

function showRunsOfDag(): void {
  const { dag } = useGraph.getState();
  if (!dag) return showSimulator();
  stopFollowing?.();
  stopFollowing = follow(dag.id);
}

/** The simulated run is paused and kept. The player's next move brings it back. */
export async function showAirflow(): Promise<void> {
  if (useRun.getState().played.playing) await (await player()).pause();
  if (["inspector", "problems"].includes(usePanels.getState().dock)) chooseDockTab("task");
  showRunsOfDag();
}

export function showSimulator(): void {
  stopFollowing?.();
  stopFollowing = undefined;
  setVisit(undefined);
  showPlayer(useRun.getState().played);
}
