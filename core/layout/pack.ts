import type { Drawing } from "./draw.ts";
import { isLeftToRight, type LayeredGraph } from "./layered-graph.ts";
import { SPACING, spacingOf } from "./spacing.ts";
import type { Box } from "./types.ts";

/** Width over height of the screen that the packing aims to fill. */
const ASPECT = 1.6;
/** Components stack up to this size before a second stack starts. */
const SHORTEST_STACK = 900;

/** A component's size along the main and cross axes, and the place it is given. */
interface Tile {
  length: number;
  thickness: number;
  main: number;
  cross: number;
}

/** Stacks the components side by side across the flow, with lone nodes in a grid after them. Returns the bounds. */
export function pack(graph: LayeredGraph, drawing: Drawing): Box {
  const horizontal = isLeftToRight(graph);
  const extents = measure(graph, drawing);
  const sizes = new Int32Array(extents.length);
  for (let item = 0; item < graph.itemCount; item++) sizes[graph.component[item]!]!++;
  const tiles = extents.map(
    ({ left, top, right, bottom }): Tile => ({
      length: horizontal ? right - left : bottom - top,
      thickness: horizontal ? bottom - top : right - left,
      main: 0,
      cross: 0,
    }),
  );
  const aspect = horizontal ? ASPECT : 1 / ASPECT;
  const stacked = stack(
    tiles.filter((_, component) => sizes[component]! > 1),
    aspect,
    spacingOf(graph.input).component,
  );
  fillGrid(
    tiles.filter((_, component) => sizes[component] === 1),
    aspect,
    stacked,
  );

  const bounds = { x: 0, y: 0, width: 0, height: 0 };
  const shifts = tiles.map(({ main, cross }, component) => {
    const { left, top, right, bottom } = extents[component]!;
    const x = (horizontal ? main : cross) - left;
    const y = (horizontal ? cross : main) - top;
    bounds.width = Math.max(bounds.width, right + x);
    bounds.height = Math.max(bounds.height, bottom + y);
    return { x, y };
  });
  translate(graph, drawing, (component) => shifts[component]!);
  return bounds;
}

export function translate(
  { component, input }: LayeredGraph,
  { boxes, routes }: Drawing,
  shiftOf: (component: number) => { x: number; y: number },
): void {
  const move = (box: Box, item: number): void => {
    const { x, y } = shiftOf(component[item]!);
    box.x += x;
    box.y += y;
  };
  boxes.forEach(move);
  routes.forEach(({ points, label }, edge) => {
    const source = input.edges[edge]!.from;
    const { x, y } = shiftOf(component[source]!);
    for (let i = 0; i < points.length; i += 2) {
      points[i]! += x;
      points[i + 1]! += y;
    }
    if (label) move(label, source);
  });
}

function measure(
  graph: LayeredGraph,
  { boxes, routes }: Drawing,
): Record<"left" | "top" | "right" | "bottom", number>[] {
  const extents = Array.from(graph.componentStart.subarray(1), () => ({
    left: Infinity,
    top: Infinity,
    right: -Infinity,
    bottom: -Infinity,
  }));
  const cover = ({ x, y, width, height }: Box, item: number): void => {
    const extent = extents[graph.component[item]!]!;
    extent.left = Math.min(extent.left, x);
    extent.top = Math.min(extent.top, y);
    extent.right = Math.max(extent.right, x + width);
    extent.bottom = Math.max(extent.bottom, y + height);
  };
  boxes.forEach(cover);
  const point = { x: 0, y: 0, width: 0, height: 0 };
  routes.forEach(({ points, label }, edge) => {
    const source = graph.input.edges[edge]!.from;
    if (label) cover(label, source);
    const swing = graph.returns.has(edge) ? SPACING.turn : 0;
    point.width = point.height = 2 * swing;
    for (let i = 2; i + 2 < points.length; i += 2) {
      point.x = points[i]! - swing;
      point.y = points[i + 1]! - swing;
      cover(point, source);
    }
  });
  return extents;
}

function areaOf(tiles: Tile[], gap: number): number {
  return tiles.reduce((sum, tile) => sum + (tile.length + gap) * (tile.thickness + gap), 0);
}

/** Returns the room taken, with a gap after it. */
function stack(tiles: Tile[], aspect: number, gap: number): { length: number; thickness: number } {
  const limit = Math.max(SHORTEST_STACK, Math.sqrt(areaOf(tiles, gap) / aspect));
  const taken = { length: 0, thickness: 0 };
  let main = 0;
  let cross = 0;
  for (const tile of tiles) {
    // A new stack is worth starting only while the whole is too thick for its length.
    if (cross > limit && taken.length < cross * aspect * (tiles.length > 8 ? 2 : 0.5)) {
      main = taken.length + gap;
      cross = 0;
    }
    tile.main = main;
    tile.cross = cross;
    cross += tile.thickness + gap;
    taken.length = Math.max(taken.length, main + tile.length + gap);
    taken.thickness = Math.max(taken.thickness, cross);
  }
  return taken;
}

function fillGrid(tiles: Tile[], aspect: number, after: { length: number; thickness: number }): void {
  const pitch = tiles.reduce((longest, tile) => Math.max(longest, tile.length), 0) + SPACING.node;
  const room = Math.max(after.length, Math.sqrt(areaOf(tiles, SPACING.node) * aspect));
  const perRow = Math.max(1, Math.floor(room / pitch));
  let row = after.thickness;
  let nextRow = row;
  tiles.forEach((tile, index) => {
    if (index % perRow === 0) row = nextRow;
    tile.main = (index % perRow) * pitch;
    tile.cross = row;
    nextRow = Math.max(nextRow, row + tile.thickness + SPACING.node);
  });
}
