// XComs that are read by id. They are no dependency, so they are drawn over the finished layout.

import type { Read } from "../graph/graph.ts";
import { cubicAt } from "../layout/route.ts";
import type { Box, Direction } from "../layout/types.ts";
import { turnedBox } from "../layout/wrap.ts";
import type { SceneNode } from "./scene.ts";

export interface SceneRead {
  key: string;
  from: SceneNode;
  to: SceneNode;
  /** The x, y pairs of one cubic curve: its start, two control points and its end. */
  curve: number[];
}

/** How far a curve's control points may lie from its cards, least first. */
const SWINGS = [24, 70, 130];
/** Whether it leaves and arrives below its cards (1) or above them (-1). */
const SIDES = [
  [1, 1],
  [1, -1],
  [-1, 1],
  [-1, -1],
] as const;
/** Past this many pairs of a read and a card, curves no longer look for a way round cards. */
const MOST_COMPARED = 4_000;

/** It joins the sides that have no ports, so that it is never taken for an edge, nor hidden by one. */
function curveBetween(
  from: Box,
  to: Box,
  [leave, arrive]: readonly [number, number],
  swing: number,
): number[] {
  const [x0, y0] = [from.x + from.width * 0.85, from.y + (leave > 0 ? from.height : 0)];
  const [x1, y1] = [to.x + to.width * 0.15, to.y + (arrive > 0 ? to.height : 0)];
  const lean = Math.max(-60, Math.min(60, (x1 - x0) / 3));
  return [x0, y0, x0 + lean, y0 + leave * swing, x1 - lean, y1 + arrive * swing, x1, y1];
}

/** Points along a curve, without its ends. */
export function pointsOn([x0, y0, x1, y1, x2, y2, x3, y3]: number[]): { x: number; y: number }[] {
  return Array.from({ length: 31 }, (_, step) => ({
    x: cubicAt(x0!, x1!, x2!, x3!, (step + 1) / 32),
    y: cubicAt(y0!, y1!, y2!, y3!, (step + 1) / 32),
  }));
}

/** The plainest curve that passes behind no card, or else the one that is hidden least. */
function clearestCurve(from: Box, to: Box, cards: Box[]): number[] {
  const rise = to.y - from.y;
  const facing = Math.abs(rise) > from.height / 2 ? [SIDES[rise > 0 ? 1 : 2]] : [];
  let best = { curve: curveBetween(from, to, facing[0] ?? SIDES[0], SWINGS[0]!), hidden: Infinity };
  const between = cards.filter(
    ({ x, width }) => x + width >= Math.min(from.x, to.x) && x <= Math.max(from.x, to.x),
  );
  for (const swing of cards.length > 0 ? SWINGS : []) {
    for (const sides of new Set([...facing, ...SIDES])) {
      const curve = curveBetween(from, to, sides, swing);
      const hidden = pointsOn(curve).filter(({ x, y }) =>
        between.some((box) => x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height),
      ).length;
      if (hidden === 0) return curve;
      if (hidden < best.hidden) best = { curve, hidden };
    }
  }
  return best.curve;
}

export function placeReads(reads: Read[], nodeOf: Map<string, SceneNode>, direction: Direction): SceneRead[] {
  const boxOf = ({ box }: SceneNode): Box => (direction === "LR" ? box : turnedBox(box));
  const avoidsCards = reads.length > 0 && reads.length * nodeOf.size <= MOST_COMPARED;
  const cards = avoidsCards ? [...new Set(nodeOf.values())].map(boxOf) : [];
  const placed = new Map<string, SceneRead>();
  for (const read of reads) {
    const [from, to] = [nodeOf.get(read.from), nodeOf.get(read.to)];
    if (!from || !to || from === to) continue;
    const key = `${from.card.id} ${to.card.id}`;
    const curve = clearestCurve(boxOf(from), boxOf(to), cards);
    placed.set(key, {
      key,
      from,
      to,
      curve: direction === "LR" ? curve : curve.map((_, at) => curve[at ^ 1]!),
    });
  }
  return [...placed.values()];
}

/** As the `d` of an SVG path. */
export function readPath({ curve }: SceneRead): string {
  const [x, y, ...rest] = curve.map((number) => Math.round(number * 100) / 100);
  return `M${x} ${y}C${rest.join(" ")}`;
}

export const describeRead = ({ from, to }: SceneRead): string =>
  `${to.card.id} reads an XCom of ${from.card.id} by its id`;
