// Lays the difference from another version over the canvas.

import { compareDags, NO_DAG, type Untold } from "../../../core/diff/compare.ts";
import { type MergedGraph, mergeDags } from "../../../core/diff/merge.ts";
import { type DagGraph, edgeKey } from "../../../core/graph/graph.ts";
import { markChanges, useMarks } from "../../state/marks.ts";
import { drawInstead, drawnOf } from "../../state/scene.ts";
import { select, useSelection } from "../../state/selection.ts";
import { useGraph } from "../../state/workspace.ts";
import { useComparison } from "./comparison.ts";

interface OldVersion {
  dagFor(present: DagGraph): DagGraph | undefined;
  isUntold?: Untold;
  /** Whether each result may change what `dagFor` gives. */
  isFoundByResult?: boolean;
}

/** The graph's own changes show at once. Changed code shows once `inCode` names its tasks, by Dag. */
function overlayOn(base: OldVersion, inCode: Map<string, string[]>): (dag: DagGraph) => MergedGraph {
  const merge = (dag: DagGraph): MergedGraph => {
    const old = base.dagFor(dag);
    const comparison = compareDags(old ?? NO_DAG, dag, old && base.isUntold);
    comparison.tasks.changed.push(...(inCode.get(dag.id) ?? []));
    const merged = mergeDags(old ?? NO_DAG, dag, comparison);
    // A removed edge has no place in the present code.
    const edges = merged.edges.map((edge) =>
      merged.marks.edges.get(edgeKey(edge)) === "removed" ? { ...edge, sources: [] } : edge,
    );
    return { ...merged, edges };
  };
  const known = new WeakMap<DagGraph, MergedGraph>();
  return (dag) => known.get(dag) ?? known.set(dag, merge(dag)).get(dag)!;
}

function mark(): void {
  const { dag } = useGraph.getState();
  const drawn = dag && drawnOf(dag);
  const { marks } = (drawn ?? {}) as Partial<MergedGraph>;
  if (marks) markChanges(new Map([...marks.tasks, ...marks.groups, ...marks.edges]));
  else if (useMarks.getState().changes.size > 0) markChanges(new Map());
}

/** Returns what takes it off again. */
export function showOnCanvas(base: OldVersion): () => void {
  let shown: string | undefined;
  const draw = (): void => {
    const inCode = (useComparison.getState().result?.dags ?? []).flatMap(
      ({ id, taskChanges }): [string, string[]][] => {
        const tasks = taskChanges.filter(({ code }) => code.length > 0).map(({ task }) => task);
        return tasks.length > 0 ? [[id, tasks]] : [];
      },
    );
    if (shown === JSON.stringify(inCode) && !base.isFoundByResult) return;
    shown = JSON.stringify(inCode);
    drawInstead(overlayOn(base, new Map(inCode)));
    mark();
  };
  draw();
  const stopDrawing = useComparison.subscribe(draw);
  const stopMarking = useGraph.subscribe(({ dag }, before) => dag !== before.dag && mark());
  // What was removed has no code to show or to edit.
  const stopGuarding = useSelection.subscribe(({ nodes, madeIn }) => {
    const present = nodes.filter((id) => useMarks.getState().changes.get(id) !== "removed");
    if (present.length < nodes.length) select({ nodes: present }, madeIn);
  });
  return () => {
    stopDrawing();
    stopMarking();
    stopGuarding();
    drawInstead(undefined);
    mark();
  };
}
