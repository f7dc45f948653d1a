import type { DagGraph } from "../../graph/graph.ts";
import { topologyOf } from "../../graph/topology.ts";

/** Tells whether one of `sources` is a task, or is upstream of it. One pass serves them all. */
export function ancestryOf(
  dag: DagGraph,
  sources: Iterable<string>,
): (source: string, task: string) => boolean {
  const bits = new Map(Array.from(new Set(sources), (id, at) => [id, 1n << BigInt(at)]));
  const { order, incoming } = topologyOf(dag);
  const above = new Map<string, bigint>();
  for (const { id } of order)
    above.set(
      id,
      incoming.get(id)!.reduce((all, { from }) => all | above.get(from)!, bits.get(id) ?? 0n),
    );
  return (source, task) => ((above.get(task) ?? 0n) & bits.get(source)!) !== 0n;
}
