// Breaks a long layout into lines, as text is broken. An edge that is cut runs back between the two lines.

import { SPACING } from "./spacing.ts";
import type { Box, Layout, Route } from "./types.ts";

export interface Wrap {
  /** How long a line may be, along the flow. */
  length: number;
  /** How many edges may run back side by side. */
  lanes: number;
}

const LANE_GAP = 10;
const LINE_GAP = 22;
/** Sums of fractional sizes differ by less than this. */
const SLACK = 1e-3;

/** A place along the flow where nothing lies but straight edges, and their cross positions, last first. */
interface Cut {
  at: number;
  lanes: number[];
}

export const turnedBox = ({ x, y, width, height }: Box): Box => ({
  x: y,
  y: x,
  width: height,
  height: width,
});

/** With x and y swapped. */
function turned(layout: Layout): Layout {
  return {
    input: layout.input,
    nodes: layout.nodes.map(turnedBox),
    groups: layout.groups.map(turnedBox),
    edges: layout.edges.map(({ points, label }) => ({
      points: Array.from(points, (_, at) => points[at ^ 1]!),
      label: label && turnedBox(label),
    })),
    bounds: turnedBox(layout.bounds),
  };
}

const boxesOf = ({ nodes, groups, edges }: Layout): Box[] => [
  ...nodes,
  ...groups,
  ...edges.flatMap(({ label }) => label ?? []),
];

function cutAt(at: number, boxes: Box[], edges: Route[]): Cut | undefined {
  if (boxes.some(({ x, width }) => x < at - SLACK && at + SLACK < x + width)) return undefined;
  const lanes = new Set<number>();
  for (const { points } of edges) {
    const toPort = points[points.length - 2]! - at;
    if (toPort > -SLACK && toPort < SPACING.arrow - SLACK) return undefined;
    for (let i = 0; i + 3 < points.length; i += 2) {
      // An edge that closes a cycle runs back already.
      if (points[i + 2]! < points[i]!) return undefined;
      if (points[i]! > at + SLACK || points[i + 2]! <= at + SLACK) continue;
      const isInsideBend = points[i]! < at - SLACK && Math.abs(points[i + 3]! - points[i + 1]!) > SLACK;
      if (isInsideBend) return undefined;
      lanes.add(points[i + 1]!);
    }
  }
  return { at, lanes: [...lanes].sort((a, b) => b - a) };
}

/** Each line takes as much as fits in `length`, and more if it cannot be cut sooner. */
function chooseCuts(layout: Layout, { length, lanes }: Wrap): Cut[] {
  const { nodes, groups, edges, bounds } = layout;
  const boxes = boxesOf(layout);
  const blocks = [...nodes, ...groups];
  const places = new Set(blocks.flatMap(({ x, width }) => [x + width, x - SPACING.arrow]));
  const possible = [...places]
    .sort((a, b) => a - b)
    .flatMap((at) => cutAt(at, boxes, edges) ?? [])
    .filter((cut) => cut.lanes.length <= lanes);
  const cuts: Cut[] = [];
  for (let start = bounds.x; bounds.x + bounds.width - start > length; ) {
    const ahead = possible.filter(
      ({ at }) => blocks.some(({ x }) => x >= start && x < at) && blocks.some(({ x }) => x >= at),
    );
    const cut = ahead.findLast(({ at }) => at - start <= length) ?? ahead[0];
    if (!cut) break;
    // Between the same two columns, the cut with the fewest lanes is the plainest.
    const rivals = ahead.filter(({ at }) => !blocks.some(({ x }) => x >= at !== x >= cut.at));
    const plainest = rivals.reduce((best, each) => (each.lanes.length <= best.lanes.length ? each : best));
    cuts.push(plainest);
    start = plainest.at;
  }
  return cuts;
}

function wrapRows(layout: Layout, wrap: Wrap): Layout {
  const cuts = chooseCuts(layout, wrap);
  if (cuts.length === 0) return layout;
  const { bounds } = layout;
  /** A point on a cut ends the line before it, but a box there starts the next. */
  const lineOfPoint = (x: number): number => cuts.filter(({ at }) => at + SLACK < x).length;
  const lineOfBox = ({ x }: Box): number => cuts.filter(({ at }) => at - SLACK <= x).length;

  const spans = [undefined, ...cuts].map((before, line) => [
    ...(before?.lanes ?? []),
    ...(cuts[line]?.lanes ?? []),
  ]);
  for (const box of boxesOf(layout)) spans[lineOfBox(box)]!.push(box.y, box.y + box.height);
  for (const { points } of layout.edges)
    for (let i = 0; i < points.length; i += 2) spans[lineOfPoint(points[i]!)]!.push(points[i + 1]!);

  let top = bounds.y;
  const lines = spans.map((span, line) => {
    const start = line === 0 ? bounds.x - SPACING.arrow : cuts[line - 1]!.at;
    const [dx, dy] = [bounds.x - SPACING.arrow - start, top - Math.min(...span)];
    const bottom = Math.max(...span) + dy;
    top = bottom + 2 * LINE_GAP + LANE_GAP * Math.max(0, (cuts[line]?.lanes.length ?? 0) - 1);
    return { dx, dy, bottom, end: (cuts[line]?.at ?? bounds.x + bounds.width) + dx };
  });
  const moved = (box: Box): Box => {
    const { dx, dy } = lines[lineOfBox(box)]!;
    return { ...box, x: box.x + dx, y: box.y + dy };
  };

  /** The points that take an edge at `y` from the end of a line to the start of the next. */
  const runBack = (line: number, y: number): number[] => {
    const [{ at, lanes }, here, next] = [cuts[line]!, lines[line]!, lines[line + 1]!];
    const lane = lanes.indexOf(y);
    const out = here.end + LANE_GAP * lane;
    const back = at + next.dx - LANE_GAP * (lanes.length - 1 - lane);
    const between = here.bottom + LINE_GAP + LANE_GAP * lane;
    return [out, y + here.dy, out, between, back, between, back, y + next.dy, at + next.dx, y + next.dy];
  };
  const edges = layout.edges.map(({ points, label }): Route => {
    const wrapped: number[] = [];
    let line = lineOfPoint(points[0]!);
    for (let i = 0; i < points.length; i += 2) {
      for (; line < lineOfPoint(points[i]!); line++) wrapped.push(...runBack(line, points[i - 1]!));
      wrapped.push(points[i]! + lines[line]!.dx, points[i + 1]! + lines[line]!.dy);
    }
    return { points: wrapped, label: label && moved(label) };
  });

  const swing = SPACING.turn + LANE_GAP * Math.max(0, ...cuts.map(({ lanes }) => lanes.length - 1));
  const left = bounds.x - SPACING.arrow - swing;
  const right = Math.max(...lines.map(({ end }) => end)) + swing;
  return {
    input: layout.input,
    nodes: layout.nodes.map(moved),
    groups: layout.groups.map(moved),
    edges,
    bounds: { x: left, y: bounds.y, width: right - left, height: lines.at(-1)!.bottom - bounds.y },
  };
}

/** It cuts no group, so a line may be longer than asked. The work grows with the square of the layout's size. */
export function wrapLayout(layout: Layout, wrap: Wrap): Layout {
  return layout.input.direction === "LR" ? wrapRows(layout, wrap) : turned(wrapRows(turned(layout), wrap));
}
