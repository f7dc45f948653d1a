// The rows that the timeline and the grid share.

import type { CSSProperties, ReactNode } from "react";
import type { DagGraph } from "../../../core/graph/graph.ts";
import { dependencyOrder, type OutlineRow } from "../../../core/graph/outline.ts";
import { LongName } from "../../ui/long-name.tsx";

const outlines = new WeakMap<DagGraph, OutlineRow[]>();

export function outlineOf(dag: DagGraph): OutlineRow[] {
  if (!outlines.has(dag)) outlines.set(dag, dependencyOrder(dag));
  return outlines.get(dag)!;
}

/** Makes the column of names as wide as they need. A level of depth takes under two letters. */
export function roomForNames(dags: DagGraph[]): CSSProperties {
  let longest = 0;
  for (const dag of dags) {
    longest = outlineOf(dag).reduce(
      (most, { node, depth }) => Math.max(most, node.name.length + depth * 2),
      Math.max(longest, dag.id.length),
    );
  }
  // With room for a map index.
  return { "--longest-name": longest + 4 } as CSSProperties;
}

export function RowName({ node, depth, mapIndex = -1 }: OutlineRow & { mapIndex?: number }): ReactNode {
  return (
    <LongName
      className={`mono row-name ${"kind" in node ? "" : "muted"}`}
      style={{ paddingLeft: depth * 12 }}
      title={node.id}
    >
      {mapIndex < 0 ? node.name : `${node.name} [${mapIndex}]`}
    </LongName>
  );
}
