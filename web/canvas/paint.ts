// Draws a scene on a bitmap, for the minimap and where elements would cost more than they show.

import { routeSegments } from "../../core/layout/route.ts";
import { type Box, GROUP_HEADER } from "../../core/layout/types.ts";
import { addUnder, groupBy } from "../../core/lists-by-key.ts";
import { mostTelling } from "../../core/runs/states.ts";
import { LARGE_LINE, NAME_SIZE } from "../../core/scene/card.ts";
import type { Scene, SceneEdge, SceneNode } from "../../core/scene/scene.ts";
import { type TaskInRun, unseenAmong } from "../state/run-overlay.ts";

type Context = CanvasRenderingContext2D;
type Parts = Pick<Scene, "nodes" | "groups" | "edges">;

/** Below these zooms, curves are drawn as lines, and titles not at all. */
const CURVE_ZOOM = 0.06;
export const TITLE_ZOOM = 0.2;

function colours(): (token: string) => string {
  const style = getComputedStyle(document.documentElement);
  return (token) => style.getPropertyValue(`--${token}`);
}

/** Sizes and clears the bitmap, and returns a context that takes the scene's coordinates. */
export function prepare(canvas: HTMLCanvasElement, region: Box, zoom: number): Context {
  const scale = zoom * devicePixelRatio;
  const [width, height] = [Math.round(region.width * scale), Math.round(region.height * scale)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d")!;
  context.reset();
  context.setTransform(scale, 0, 0, scale, -region.x * scale, -region.y * scale);
  // Lines of one device pixel or less take the rasteriser's fast path.
  context.lineWidth = 1 / scale;
  return context;
}

/** The colour tokens of what stands out. */
export interface LinkTints {
  ofGroup(id: string): string | undefined;
  ofEdge(edge: SceneEdge): string | undefined;
}

function traceRoute(context: Context, { route: { points } }: SceneEdge, scene: Scene, zoom: number): void {
  context.moveTo(points[0]!, points[1]!);
  if (zoom < CURVE_ZOOM) {
    for (let at = 2; at < points.length; at += 2) context.lineTo(points[at]!, points[at + 1]!);
    return;
  }
  for (const { kind, c0x, c0y, c1x, c1y, x1, y1 } of routeSegments(points, scene.direction)) {
    if (kind === "line") context.lineTo(x1, y1);
    else context.bezierCurveTo(c0x, c0y, c1x, c1y, x1, y1);
  }
}

export function paintLinks(
  context: Context,
  { groups, edges, reads }: Parts & Pick<Scene, "reads">,
  scene: Scene,
  zoom: number,
  tints: LinkTints,
): void {
  const colour = colours();
  function strokeEdges(token: string, some: SceneEdge[]): void {
    context.strokeStyle = colour(token);
    context.beginPath();
    for (const edge of some) traceRoute(context, edge, scene, zoom);
    context.stroke();
  }
  for (const [token, some] of groupBy(groups, ({ id }) => tints.ofGroup(id) ?? "border-strong")) {
    context.strokeStyle = colour(token);
    for (const { box } of some) context.strokeRect(box.x, box.y, box.width, box.height);
  }
  const byTint = groupBy(edges, tints.ofEdge);
  const byKind = groupBy(byTint.get(undefined) ?? [], ({ kind }) => kind);
  context.globalAlpha = Math.min(0.8, 0.25 + zoom * 3);
  for (const kind of ["order", "branch", "data"] as const)
    strokeEdges(`edge-${kind}`, byKind.get(kind) ?? []);
  // Dots would cost a stroke for each, so here a read is only fainter.
  context.globalAlpha *= 0.35;
  context.strokeStyle = colour("edge-data");
  context.beginPath();
  for (const { curve } of reads) {
    context.moveTo(curve[0]!, curve[1]!);
    context.bezierCurveTo(curve[2]!, curve[3]!, curve[4]!, curve[5]!, curve[6]!, curve[7]!);
  }
  context.stroke();
  context.globalAlpha = 1;
  context.lineWidth *= 2;
  for (const [token, some] of byTint) if (token) strokeEdges(token, some);
}

export interface Tints {
  run: ReadonlyMap<string, TaskInRun> | undefined;
  /** A colour token that outranks the state's. */
  tokenOf?(node: SceneNode): string | undefined;
}

/** As on a drawn card that is opaque, or whose work did not run. They are a few pixels apart at any zoom. */
function paintStripes(context: Context, nodes: SceneNode[], zoom: number, colour: string): void {
  const gap = Math.max(14, 4 / zoom);
  context.strokeStyle = colour;
  context.beginPath();
  for (const { box } of nodes) {
    const { x, y, width, height } = box;
    for (let at = Math.min(gap, width + height) / 2; at < width + height; at += gap) {
      context.moveTo(x + Math.min(at, width), y + Math.max(0, at - width));
      context.lineTo(x + Math.max(0, at - height), y + Math.min(at, height));
    }
  }
  context.stroke();
}

export function paintNodes(
  context: Context,
  { nodes, groups }: Parts,
  zoom: number,
  { run, tokenOf }: Tints,
): void {
  const colour = colours();
  const byToken = new Map<string, Box[]>();
  for (const node of nodes) {
    const states = run && node.tasks.map((id) => run.get(id)?.state ?? "none");
    const state = states && (states.length === 1 ? states[0] : mostTelling(states));
    const token = tokenOf?.(node) ?? (state && state !== "none" ? `state-${state}` : "edge-order");
    addUnder(byToken, token, node.box);
  }
  const least = 1.2 / zoom;
  const titled = zoom >= TITLE_ZOOM;
  for (const [token, boxes] of byToken) {
    context.strokeStyle = colour(token);
    context.fillStyle = colour(titled ? "raised" : token);
    for (const { x, y, width, height } of boxes) {
      context.fillRect(x, y, Math.max(width, least), Math.max(height, least));
      if (titled) context.strokeRect(x, y, width, height);
    }
  }
  paintStripes(
    context,
    nodes.filter(({ card, tasks }) => card.kind === "unseen" || unseenAmong(run, tasks)),
    zoom,
    colour(titled ? "border-strong" : "raised"),
  );
  if (!titled) return;
  context.fillStyle = colour("text");
  context.textBaseline = "middle";
  context.font = `600 ${NAME_SIZE.large}px ${colour("mono")}`;
  for (const { card, box } of nodes) {
    const top = box.y + (box.height - (card.largeLines.length - 1) * LARGE_LINE) / 2;
    for (const [at, line] of card.largeLines.entries())
      context.fillText(line, box.x + 12, top + at * LARGE_LINE);
  }
  context.font = `600 ${NAME_SIZE.group}px ${colour("mono")}`;
  for (const { title, box } of groups) context.fillText(title, box.x + 12, box.y + GROUP_HEADER / 2);
}
