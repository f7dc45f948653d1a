// The shown Dag, laid out. It changes only when the graph or the way of looking at it does.

import { createStore } from "zustand/vanilla";
import { edgesMeant, type MeantEdge } from "../../core/edits/gestures.ts";
import type { DagGraph } from "../../core/graph/graph.ts";
import { groupsAroundIn } from "../../core/graph/groups-around.ts";
import { successorOf } from "../../core/graph/successor.ts";
import { reach } from "../../core/graph/topology.ts";
import {
  type Arranged,
  arrangeScene,
  isArrangedAlike,
  isSettled,
  type Room,
  unwrapScene,
  type Wishes,
} from "../../core/scene/arrange.ts";
import type { Drawable, SceneEdge } from "../../core/scene/scene.ts";
import { usePreferences } from "./preferences.ts";
import { select, useSelection } from "./selection.ts";
import { readOnly } from "./store.ts";
import { isGroup, presentDag, useGraph } from "./workspace.ts";

export interface Focus {
  task: string;
  directions: ("upstream" | "downstream")[];
}

/** How the Dag is looked at. None of it is written to the code. */
interface ViewSettings {
  collapsed: ReadonlySet<string>;
  focus: Focus | undefined;
}

const WHOLE_DAG: ViewSettings = { collapsed: new Set(), focus: undefined };

const store = createStore<ViewSettings & Partial<Arranged>>(() => ({
  ...WHOLE_DAG,
  scene: undefined,
}));
export const useScene = readOnly(store);

let substitute: ((dag: DagGraph) => Drawable) | undefined;

export function drawnOf(dag: DagGraph): Drawable {
  return substitute?.(dag) ?? dag;
}

/** Scenes of the present graph by view settings, so that reopening a group puts everything back where it was. */
const seen = new Map<string, Arranged>();
const MOST_SEEN = 8;

function focused(dag: DagGraph, focus: Focus | undefined): Set<string> | undefined {
  if (!focus) return undefined;
  return new Set(focus.directions.flatMap((direction) => [...reach(dag, [focus.task], direction).keys()]));
}

/** What the canvas has to offer. `showsWhole` is false while the user looks at a part of the graph. */
export interface Pane {
  room: Room;
  showsWhole: boolean;
}

let paneOf: (() => Pane | undefined) | undefined;

export function attachPane(pane: typeof paneOf): void {
  paneOf = pane;
}

function wishes(): Wishes {
  const { direction, compactCards } = usePreferences.getState();
  return { direction: direction ?? undefined, form: compactCards ? undefined : "full" };
}

/** Whether the present picture is dropped, may be arranged otherwise if it no longer suits the pane, or is kept. */
type Continuity = "afresh" | "suit" | "keep";

function update(continuity: Continuity, changed?: Partial<ViewSettings>): void {
  const dag = presentDag();
  const { collapsed, focus, scene, weighedAt } = { ...store.getState(), ...changed };
  if (!dag) return store.setState({ collapsed, focus, scene: undefined });
  const before = scene && continuity !== "afresh" ? { scene, weighedAt } : undefined;
  const pane = paneOf?.();
  const isHeld = continuity === "keep" || !pane?.showsWhole;
  const key = JSON.stringify([[...collapsed].sort(), focus]);
  const arranged =
    seen.get(key) ??
    arrangeScene(
      drawnOf(dag),
      { collapsed, only: focused(dag, focus) },
      wishes(),
      pane?.room,
      before && { ...before, isHeld },
    );
  seen.delete(key);
  if (seen.set(key, arranged).size > MOST_SEEN) seen.delete(seen.keys().next().value!);
  store.setState({ collapsed, focus, ...arranged });
  if (useSelection.getState().edge !== undefined && !selectedEdge()) select({}, "canvas");
}

/** Arranges the scene otherwise if it does not suit the room. */
export function suitScene(room: Room): void {
  const dag = presentDag();
  const { collapsed, focus, scene, weighedAt } = store.getState();
  if (!dag || !scene || (!scene.wrap && isSettled({ scene, weighedAt }, room))) return;
  const asked = [drawnOf(dag), { collapsed, only: focused(dag, focus) }, wishes(), room] as const;
  const arranged = unwrapScene(...asked, scene) ?? arrangeScene(...asked, { scene, weighedAt });
  if (isArrangedAlike(scene, arranged.scene)) return store.setState({ weighedAt: arranged.weighedAt });
  seen.clear();
  store.setState(arranged);
}

export function selectedEdge(): SceneEdge | undefined {
  const { edge } = useSelection.getState();
  const found =
    edge === undefined ? undefined : store.getState().scene?.edges.find(({ key }) => key === edge);
  // One that only the compared version has cannot be edited.
  return found?.edges.some(({ sources }) => sources.length > 0) ? found : undefined;
}

/** The edges that a gesture on the selected one changes. */
export function selectedEdgesMeant(): MeantEdge[] {
  const [dag, shown] = [presentDag(), selectedEdge()];
  return dag && shown ? edgesMeant(dag, shown.edges) : [];
}

export function setCollapsed(groups: string[], collapse: boolean): void {
  const collapsed = new Set(store.getState().collapsed);
  for (const id of groups) collapse ? collapsed.add(id) : collapsed.delete(id);
  update("keep", { collapsed });
}

export function toggleCollapsed(group: string): void {
  setCollapsed([group], !store.getState().collapsed.has(group));
}

export function setFocus(focus: Focus | undefined): void {
  update(focus === store.getState().focus ? "keep" : "afresh", { focus });
}

/** Sets what is drawn in place of each Dag, as while it is compared with another version. */
export function drawInstead(drawn: typeof substitute): void {
  substitute = drawn;
  seen.clear();
  update("suit");
}

/** Selects a task or group, first opening whatever hides it. */
export function goTo(id: string): void {
  const dag = presentDag();
  const around = dag ? groupsAroundIn(dag)(id) : [];
  if (around.some((each) => store.getState().collapsed.has(each))) setCollapsed(around, false);
  if (!isGroup(id) && !store.getState().scene?.nodeOf.has(id)) setFocus(undefined);
  select({ nodes: [id] });
}

/** The view settings, with the ids that their tasks and groups have now. A focus ends with its task. */
function followed(before: DagGraph, dag: DagGraph): ViewSettings {
  const { collapsed, focus } = store.getState();
  const groups = [...collapsed].map((id) => successorOf(id, before.groups, dag.groups) ?? id);
  const task = focus && successorOf(focus.task, before.tasks, dag.tasks);
  return {
    collapsed: groups.every((id) => collapsed.has(id)) ? collapsed : new Set(groups),
    focus: task === focus?.task ? focus : task === undefined ? undefined : { ...focus!, task },
  };
}

export function startScene(): void {
  useGraph.subscribe(({ dag, dags }, before) => {
    if (dag === before.dag) return;
    seen.clear();
    const isRenamed = (): boolean =>
      !dags.some(({ id }) => id === before.dag?.id) &&
      !!dag?.tasks.some(({ id }) => store.getState().scene?.nodeOf.has(id));
    if (dag?.id === before.dag?.id || isRenamed())
      return update("suit", dag && before.dag && followed(before.dag, dag));
    store.setState({ scene: undefined });
    update("afresh", WHOLE_DAG);
  });
  usePreferences.subscribe(({ direction, compactCards }, before) => {
    if (direction === before.direction && compactCards === before.compactCards) return;
    seen.clear();
    update("afresh");
  });
}
