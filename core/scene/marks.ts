import { type Edge, edgeKey } from "../graph/graph.ts";

export type Mark = "added" | "removed" | "changed";

/** What is unchanged has no entry. */
export interface Marks {
  tasks: Map<string, Mark>;
  /** A group is changed by what changed inside it too, since it may be collapsed. */
  groups: Map<string, Mark>;
  /** By `edgeKey`. */
  edges: Map<string, Mark>;
}

/** Of one line that stands for several edges, as beside a collapsed group. */
export function markOfEdges(marks: ReadonlyMap<string, Mark> | undefined, edges: Edge[]): Mark | undefined {
  if (!marks?.size) return undefined;
  const found = new Set(edges.map((edge) => marks.get(edgeKey(edge))));
  return found.size > 1 ? "changed" : [...found][0];
}
