// The rows that the timeline and the grid share.

import type { ReactNode } from "react";
import type { DagGraph } from "../../../core/graph/graph.ts";
import { dependencyOrder, type OutlineRow } from "../../../core/graph/outline.ts";
import { LongName } from "../../ui/long-name.tsx";

const outlines = new WeakMap<DagGraph, OutlineRow[]>();

export function outlineOf(dag: DagGraph): OutlineRow[] {
  if (!outlines.has(dag)) outlines.set(dag, dependencyOrder(dag));
  return outlines.get(dag)!;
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
