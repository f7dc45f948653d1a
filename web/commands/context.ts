// What commands ask about the present Dag and selection.

import { type IntentOutline, whyUnsupported } from "../../core/edits/support.ts";
import type { DagGraph, Group, Task } from "../../core/graph/graph.ts";
import { useSelection } from "../state/selection.ts";
import { useGraph } from "../state/workspace.ts";

/** For a command that is disabled without one. */
export function shownDag(): DagGraph {
  return useGraph.getState().dag!;
}

export function needsDag(): string | undefined {
  return useGraph.getState().dag ? undefined : "There is no Dag yet.";
}

/** For a command that edits the Dag: why its language's writer takes no such intent. */
export function needsWriter(intent: IntentOutline): () => string | undefined {
  return () => needsDag() ?? whyUnsupported(shownDag(), intent);
}

export function selectedNodes(): (Task | Group)[] {
  const { tasks = [], groups = [] } = useGraph.getState().dag ?? {};
  const ids = new Set(useSelection.getState().nodes);
  return [...tasks, ...groups].filter(({ id }) => ids.has(id));
}

/** The selected task or group, if there is just one. */
export function soleNode(): Task | Group | undefined {
  return useSelection.getState().nodes.length === 1 ? selectedNodes()[0] : undefined;
}

export function soleTask(): Task | undefined {
  const node = soleNode();
  return node && "kind" in node ? node : undefined;
}

export function soleGroup(): Group | undefined {
  const node = soleNode();
  return node && "parent" in node ? node : undefined;
}
