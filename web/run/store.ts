// The runs on show, and which of them the user is looking at. It loads nothing of the simulator.

import { createStore } from "zustand/vanilla";
import { type Instance, mostTellingOf, type Run, type RunSource } from "../../core/runs/source.ts";
import type { Session } from "../../core/simulator/public/session.ts";
import { useScenario } from "../state/scenario.ts";
import { useSelection } from "../state/selection.ts";
import { readOnly } from "../state/store.ts";
import { useDocuments, useGraph } from "../state/workspace.ts";
import { NO_PLAYER, type PlayerState } from "./player/contract.ts";
import { type Staleness, stalenessOf } from "./player/inputs.ts";
import type { Player } from "./player/player.ts";

/** A part of the Task tab. */
export type Section = "Why" | "Lifecycle" | "Logs" | "XCom" | "Templates";

/** The player's state is there while the source is the simulator. */
interface RunsOnShow extends PlayerState {
  source: RunSource | undefined;
  /** The player's state, whatever is on show. */
  played: PlayerState;
  /** Counts the changes of the source, which stays the same object. */
  changes: number;
  /** The Dag Run and the mapped instance that the user picked, where there are several. */
  picked: { run?: number; instance?: number };
  section: Section;
}

const store = createStore<RunsOnShow>(() => ({
  ...NO_PLAYER,
  source: undefined,
  played: NO_PLAYER,
  changes: 0,
  picked: {},
  section: "Why",
}));

export const useRun = readOnly(store);

/**
 * Puts a source in the views. Whoever feeds it calls this again after each change.
 * The player does so too, so reset it before showing another source.
 */
export function showSource(source: RunSource | undefined, played?: PlayerState): void {
  const before = store.getState();
  const picked = source === before.source ? before.picked : {};
  store.setState({
    ...(played ?? NO_PLAYER),
    played: played ?? before.played,
    source,
    picked,
    changes: before.changes + 1,
  });
}

export const showPlayer = (state: PlayerState): void => showSource(state.session?.view, state);
export const pickRun = (run: number, instance?: number): void =>
  store.setState({ picked: { run, instance } });
export const showSection = (section: Section): void => store.setState({ section });

let pagePlayer: Promise<Player> | undefined;

/** The page's one player. The first call loads the simulator. */
export function player(): Promise<Player> {
  pagePlayer ??= import("./page-player.ts").then(({ createPagePlayer }) => createPagePlayer());
  return pagePlayer;
}

/** The component renders again whenever the source changes, or another of its runs is shown. */
export function useRunSource(): RunSource | undefined {
  useRun(({ changes }) => changes);
  useRun(({ picked }) => picked);
  useGraph(({ dag }) => dag?.id);
  return useRun(({ source }) => source);
}

/** For a view of the simulator itself. It renders again as with `useRunSource`. */
export function useSession(): Session | undefined {
  useRunSource();
  return useRun(({ session }) => session);
}

/** The Dag Run that the canvas and the lower panel show: the picked or the latest one of the shown Dag. */
export function shownRun(): Run | undefined {
  const { source, inputs, picked } = store.getState();
  const dagId = inputs?.isLoneHandler ? inputs.dag.id : useGraph.getState().dag?.id;
  const runs = source?.runs().filter((run) => run.dagId === dagId) ?? [];
  return runs.find(({ id }) => id === picked.run) ?? runs.at(-1);
}

/** In the shown run, when one task and nothing else is selected. */
export function selectedInstance(): Instance | undefined {
  const { source, inputs, picked } = store.getState();
  const run = shownRun();
  const [taskId, another] = inputs?.isLoneHandler ? [inputs.dag.tasks[0]!.id] : useSelection.getState().nodes;
  if (!source || !run || taskId === undefined || another !== undefined) return undefined;
  const rows = source.instances(run.id, taskId);
  return rows.find(({ id }) => id === picked.instance) ?? mostTellingOf(rows);
}

export function staleness(): Staleness {
  return stalenessOf(store.getState().inputs, useDocuments.getState().files, useScenario.getState().scenario);
}

/** The session on show, if it is of the present code and scenario. */
export const presentSession = (): Session | undefined => (staleness() ? undefined : store.getState().session);

export function useStaleness(): Staleness {
  useRun(({ inputs }) => inputs);
  useScenario();
  return useDocuments(staleness);
}
