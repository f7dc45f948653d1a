import { bucketBy } from "./buckets.ts";
import type { Labels } from "./labels.ts";
import { isLeftToRight, type LayeredGraph } from "./layered-graph.ts";
import { spacingOf } from "./spacing.ts";
import { GROUP_HEADER } from "./types.ts";

/** Main positions. Edges bend only between one column's `exit` and the next one's `entry`, where no node is. */
export interface Columns {
  entry: Float64Array;
  exit: Float64Array;
  /** Where the label band after each column starts. */
  band: Float64Array;
  /** Per node and group. */
  start: Float64Array;
  end: Float64Array;
}

export function placeColumns(graph: LayeredGraph, cross: Float64Array, labels: Labels): Columns {
  const { input, links, parent, first, last, firstGroup, firstTrack, columnCount } = graph;
  const spacing = spacingOf(input);
  const horizontal = isLeftToRight(graph);
  const main = horizontal ? "width" : "height";

  // How far each group starts before the nodes of its first column.
  const lead = new Float64Array(firstTrack);
  const columnLead = new Float64Array(columnCount).fill(spacing.arrow);
  for (let group = firstTrack - 1; group >= firstGroup; group--) {
    const outer = parent[group]!;
    lead[group]! += horizontal ? spacing.padding : GROUP_HEADER + spacing.belowTitle;
    columnLead[first[group]!] = Math.max(columnLead[first[group]!]!, lead[group]!);
    if (outer >= 0 && first[outer] === first[group]) lead[outer] = Math.max(lead[outer]!, lead[group]!);
  }
  const climb = new Float64Array(columnCount);
  for (let link = 0; link < links.gap.length; link++) {
    const rise =
      cross[links.to[link]!]! + links.toPort[link]! - cross[links.from[link]!]! - links.fromPort[link]!;
    climb[links.gap[link]!] = Math.max(climb[links.gap[link]!]!, Math.abs(rise));
  }
  const returnLabel = new Float64Array(columnCount);
  for (const [edge, track] of graph.returns) {
    returnLabel[last[track]!] = Math.max(returnLabel[last[track]!]!, input.edges[edge]!.label?.[main] ?? 0);
  }

  const entry = new Float64Array(columnCount);
  const exit = new Float64Array(columnCount);
  const band = new Float64Array(columnCount);
  const start = new Float64Array(firstTrack);
  const end = new Float64Array(firstTrack);
  const nodeStart = new Float64Array(columnCount);
  const ending = bucketBy(last.subarray(0, firstTrack), columnCount);
  const enclose = (item: number): number => {
    const group = parent[item]!;
    if (group >= 0) end[group] = Math.max(end[group]!, end[item]!);
    return end[item]!;
  };
  let cursor = 0;
  for (let column = 0; column < columnCount; column++) {
    entry[column] = cursor;
    nodeStart[column] = cursor + columnLead[column]!;
    const least = nodeStart[column]! + returnLabel[column]!;
    cursor = least;
    let i = ending.start[column]!;
    for (; i < ending.start[column + 1]! && ending.members[i]! < firstGroup; i++) {
      const node = ending.members[i]!;
      start[node] = nodeStart[column]!;
      end[node] = start[node]! + input.nodes[node]![main];
      cursor = Math.max(cursor, enclose(node));
    }
    for (let j = ending.start[column + 1]! - 1; j >= i; j--) {
      const group = ending.members[j]!;
      start[group] = nodeStart[first[group]!]! - lead[group]!;
      const title = horizontal ? input.groups[group - firstGroup]!.minWidth : 0;
      end[group] = Math.max(Math.max(end[group]!, least) + spacing.padding, start[group]! + title);
      cursor = Math.max(cursor, enclose(group));
    }
    exit[column] = cursor;
    const widening = spacing.widening * Math.floor(Math.sqrt(climb[column]!) / 6);
    const leastCurve = climb[column]! > 1 ? spacing.curve : spacing.straight;
    const curve = Math.min(leastCurve + Math.max(0, widening - spacing.widening), spacing.widestCurve);
    band[column] = cursor + curve;
    cursor = band[column]! + labels.band[column]! + (labels.bendsAfter[column] ? curve : 0);
  }
  return { entry, exit, band, start, end };
}
