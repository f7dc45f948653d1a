// The part of the scene that is worth drawing, and how. It changes far less often than the camera moves.

import { createStore } from "zustand/vanilla";
import type { Box } from "../../core/layout/types.ts";
import type { Scene } from "../../core/scene/scene.ts";
import { useScene } from "../state/scene.ts";
import { readOnly } from "../state/store.ts";
import { sight, useCamera } from "./camera.ts";
import { boxAround, contains, grown, overlaps } from "./geometry.ts";
import { TITLE_ZOOM } from "./paint.ts";

export interface Visible extends Pick<Scene, "nodes" | "groups" | "edges" | "reads"> {
  scene: Scene;
  /** What is in sight and a margin round it, at `zoom`. */
  region: Box;
  zoom: number;
  /** Too much for elements, or too far away to be read: it is painted on bitmaps. */
  painted: boolean;
}

const NEVER_CULLED = { nodes: 120, edges: 400 };
const MOST_ELEMENTS = { nodes: 300, edges: 900 };
const MARGIN = 0.2;
const ZOOM_SLACK = 1.6;

const store = createStore<{ visible: Visible | undefined }>(() => ({ visible: undefined }));
export const useVisible = readOnly(store);

export function isSmall({ nodes, edges, reads }: Scene): boolean {
  return nodes.length <= NEVER_CULLED.nodes && edges.length + reads.length <= NEVER_CULLED.edges;
}

function cull(scene: Scene): Visible {
  const seen = sight();
  const { zoom, width, height, fitted } = useCamera.getState();
  // In whole pixels, or a bitmap would be blurred. A fitted graph has nothing beyond what is in sight.
  const margin = (side: number): number => (fitted ? 1 : Math.ceil(side * MARGIN)) / zoom;
  const region = grown(seen, margin(width), margin(height));
  const whole = isSmall(scene) || contains(region, scene.layout.bounds);
  const nodes = whole ? scene.nodes : scene.nodes.filter(({ box }) => overlaps(box, region));
  const groups = whole ? scene.groups : scene.groups.filter(({ box }) => overlaps(box, region));
  const edges = whole
    ? scene.edges
    : scene.edges.filter(({ route }) => overlaps(boxAround(route.points), region));
  const reads = whole ? scene.reads : scene.reads.filter(({ curve }) => overlaps(boxAround(curve), region));
  const isCrowded =
    nodes.length + groups.length > MOST_ELEMENTS.nodes || edges.length + reads.length > MOST_ELEMENTS.edges;
  const painted = isCrowded || (zoom < TITLE_ZOOM && !isSmall(scene));
  return { scene, nodes, groups, edges, reads, region, zoom, painted };
}

/** `settled`: the camera has come to rest, so the picture is worth drawing for its exact zoom. */
export function updateVisible(settled = false): void {
  const { scene } = useScene.getState();
  const { visible } = store.getState();
  if (scene && visible?.scene === scene) {
    const stretch = Math.abs(Math.log(useCamera.getState().zoom / visible.zoom));
    const allowed = settled ? 0 : Math.log(ZOOM_SLACK);
    const covered = contains(visible.region, sight()) || contains(visible.region, scene.layout.bounds);
    if (isSmall(scene) || (stretch <= allowed && covered)) return;
  }
  store.setState({ visible: scene && cull(scene) });
}
