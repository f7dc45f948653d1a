import type { Viewport } from "@xyflow/react";
import { createStore } from "zustand/vanilla";
import type { Box } from "../../core/layout/types.ts";
import { openingView, type Room } from "../../core/scene/arrange.ts";
import { suitScene, useScene } from "../state/scene.ts";
import { readOnly } from "../state/store.ts";
import { enlargement } from "../state/view-mode.ts";
import { contains, type Point } from "./geometry.ts";

export const MIN_ZOOM = 0.0005;
export const MAX_ZOOM = 2.5;
/** Room for the toolbar above and the legend below. */
const FIT_PADDING = { top: 48, bottom: 40, side: 20 };

export interface Camera extends Viewport {
  width: number;
  height: number;
  /** Whether it was last placed by Fit, and so should fit again when the canvas is resized. */
  fitted: boolean;
  /** Whether it is where the graph opened, and so should open it again when the canvas is resized. */
  untouched: boolean;
  /** Whether the picture eases to its last move. The numbers are at the end of it at once. */
  glides: boolean;
}

const store = createStore<Camera>(() => ({
  x: 0,
  y: 0,
  zoom: 1,
  width: 0,
  height: 0,
  fitted: true,
  untouched: true,
  glides: false,
}));
export const useCamera = readOnly(store);

let drive: ((viewport: Viewport) => unknown) | undefined;

export function attachCamera(setViewport: typeof drive): void {
  drive = setViewport;
}

export function moveCamera(
  viewport: Viewport,
  { animate = false, fitted = false, untouched = false } = {},
): void {
  store.setState({ ...viewport, fitted, untouched, glides: animate });
  drive?.(viewport);
}

/** Notes a move that the user has made, and that the picture therefore shows already. */
export function noteCameraMove(viewport: Viewport): void {
  store.setState({ ...viewport, fitted: false, untouched: false, glides: false });
}

export function resizeCamera(width: number, height: number): void {
  store.setState({ width, height });
}

/** The part of the scene that is in sight. */
export function sight({ x, y, zoom, width, height }: Camera = store.getState()): Box {
  return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
}

export function toScene(point: Point): Point {
  const { x, y, zoom } = store.getState();
  return { x: (point.x - x) / zoom, y: (point.y - y) / zoom };
}

export function toScreen(point: Point, { x, y, zoom }: Viewport = store.getState()): Point {
  return { x: point.x * zoom + x, y: point.y * zoom + y };
}

/** The room for a graph, if the canvas is shown. */
export function room(): Room | undefined {
  const { width, height } = store.getState();
  const free = { width: width - 2 * FIT_PADDING.side, height: height - FIT_PADDING.top - FIT_PADDING.bottom };
  return free.width > 0 && free.height > 0 ? free : undefined;
}

function viewportFitting(box: Box): Viewport {
  const { width, height } = room() ?? { width: 1, height: 1 };
  const wanted = Math.min(width / Math.max(box.width, 1), height / Math.max(box.height, 1), enlargement());
  const zoom = Math.max(MIN_ZOOM, wanted);
  return {
    x: FIT_PADDING.side + width / 2 - (box.x + box.width / 2) * zoom,
    y: FIT_PADDING.top + height / 2 - (box.y + box.height / 2) * zoom,
    zoom,
  };
}

/** Shows the whole graph as it is arranged. */
export function showWhole(animate = false): void {
  const { scene } = useScene.getState();
  if (scene) moveCamera(viewportFitting(scene.layout.bounds), { animate, fitted: true });
}

export function showOpening(): void {
  const [{ scene }, free] = [useScene.getState(), room()];
  if (!scene) return;
  const view = free ? openingView(scene, free) : "whole";
  const fitted = view === "whole";
  moveCamera(viewportFitting(fitted ? scene.layout.bounds : view), { fitted, untouched: true });
}

export function suitSceneToRoom(): void {
  const free = room();
  if (free) suitScene(free);
}

export function fit(animate = false): void {
  suitSceneToRoom();
  showWhole(animate);
}

export function centreOn(point: Point, zoom = store.getState().zoom, animate = false): void {
  const { width, height } = store.getState();
  moveCamera({ x: width / 2 - point.x * zoom, y: height / 2 - point.y * zoom, zoom }, { animate });
}

export function zoomBy(factor: number): void {
  const { width, height, zoom } = store.getState();
  centreOn(
    toScene({ x: width / 2, y: height / 2 }),
    Math.min(MAX_ZOOM, Math.max(MIN_ZOOM, zoom * factor)),
    true,
  );
}

/** Moves only if the box is out of sight, or smaller than `leastZoom` shows it. */
export function bringIntoSight(box: Box, leastZoom = 0): void {
  const { zoom } = store.getState();
  if (zoom >= leastZoom && contains(sight(), box)) return;
  const wanted = Math.min(zoom >= leastZoom ? zoom : 0.8, viewportFitting(box).zoom);
  centreOn({ x: box.x + box.width / 2, y: box.y + box.height / 2 }, wanted, true);
}
