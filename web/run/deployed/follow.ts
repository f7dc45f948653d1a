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

/** Returns what stops it. */
function follow(dagId: string): () => void {
  const stops: (() => void)[] = [];
  let isOver = false;

  function show(source: DeployedRuns): void {
    /** The run whose results were last asked for. */
    let opened: { id: number; fault?: string } | undefined;
    const draw = (): void => {
      if (isOver) return;
      setVisit({ dagId, source, fault: source.fault ?? opened?.fault });
      showSource(source);
    };
    const openShown = async (): Promise<void> => {
      const run = useRun.getState().source === source ? shownRun() : undefined;
      if (!run || run.id === opened?.id) return;
      const attempt: typeof opened = { id: run.id };
      opened = attempt;
      last = { dagId, runId: run.runId };
      await source.open(run.runId).catch((error: Error) => (attempt.fault = error.message));
      draw();
    };
    const pickFirst = (): void => {
      const runs = source.runs();
      const run = runs.find(({ runId }) => last?.dagId === dagId && runId === last.runId) ?? runs.at(-1);
      if (!run) return;
      // Once it is picked, a newer run does not take its place while it is being read.
      pickRun(run.id);
      stops.push(useRun.subscribe(openShown));
      void openShown();
    };
    stops.push(
      source.follow(() => {
        draw();
        if (!opened) pickFirst();
        else if (opened.fault !== undefined && source.fault === undefined) {
          opened = { id: -1 };
          void openShown();
        }
      }),
    );
  }

  setVisit({ dagId });
  showSource(undefined);
  sourceOf(dagId).then(
    (source) => isOver || show(source),
    (error: Error) => isOver || setVisit({ dagId, fault: error.message }),
  );
  stops.push(
    useRun.subscribe(({ played }, before) => played !== before.played && showSimulator()),
    useGraph.subscribe(({ dag }) => dag?.id !== dagId && showRunsOfDag()),
    onProjectOpened(showSimulator),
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
