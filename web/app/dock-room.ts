// The lower panel takes room from the graph only while there is a selection or a run to show.

import { bringIntoSight, fit, moveCamera, useCamera } from "../canvas/camera.ts";
import { figureOf } from "../canvas/geometry.ts";
import { useRun } from "../run/store.ts";
import { chooseDockTab, showGraph, suggestDockOpen, usePanels } from "../state/panels.ts";
import { useScene } from "../state/scene.ts";
import { useSelection } from "../state/selection.ts";
import { dockShare } from "../state/window-width.ts";

const DOUBLE_CLICK_MS = 500;

let press: { isHeld: boolean; at: number; y: number } | undefined;
let waiting: ReturnType<typeof setTimeout> | undefined;

const hasRun = (): boolean => useRun.getState().source !== undefined;

function hasSelectionToShow(): boolean {
  return useSelection.getState().nodes.length > 0 && !document.querySelector(".inspector-column");
}

/** During a drag, or where the panel would take the second half of a double click. */
function isPointerInTheWay(): boolean {
  if (!press) return false;
  const { bottom, height } = document.getElementById("graph")!.getBoundingClientRect();
  const isRecent = performance.now() - press.at < DOUBLE_CLICK_MS;
  return press.isHeld || (isRecent && press.y > bottom - height * dockShare() - 10);
}

/** The graph stays where it is, unless the panel covers what was selected. */
function openUnderGraph(): void {
  const { x, y, zoom, fitted, height } = useCamera.getState();
  moveCamera({ x, y, zoom });
  const stop = useCamera.subscribe((camera) => {
    if (camera.height === height) return;
    stop();
    const { scene } = useScene.getState();
    const id = useSelection.getState().nodes.at(-1);
    const figure = scene && id !== undefined && figureOf(scene, id);
    if (fitted && camera.x === x && camera.y === y) moveCamera({ x, y, zoom }, { fitted });
    if (figure && figure.box.y * zoom + y > camera.height - 60) bringIntoSight(figure.box);
  });
  suggestDockOpen(true);
}

function followSelection(): void {
  clearTimeout(waiting);
  const { dockOpen, dockIsUsers } = usePanels.getState();
  const { madeIn, edge } = useSelection.getState();
  // The graph must lie still beside a moving caret, and in sight for an edge whose end is to be dragged.
  if (dockIsUsers || hasRun() || madeIn === "editor" || edge !== undefined) return;
  if (dockOpen === hasSelectionToShow()) return;
  if (isPointerInTheWay()) waiting = setTimeout(followSelection, 50);
  else if (!dockOpen) {
    chooseDockTab("inspector");
    openUnderGraph();
  } else suggestDockOpen(false);
}

function followRun(): void {
  if (!hasRun()) return followSelection();
  showGraph();
  suggestDockOpen(true);
  if (useCamera.getState().fitted) fit(true);
}

export function startDockRoom(): void {
  for (const type of ["pointerdown", "pointerup", "pointercancel"] as const) {
    const note = ({ target, clientY }: PointerEvent): void => {
      const isOnCanvas = (target as Element).closest?.(".canvas");
      press = isOnCanvas ? { isHeld: type === "pointerdown", at: performance.now(), y: clientY } : undefined;
    };
    addEventListener(type, note, { capture: true });
  }
  useSelection.subscribe(({ madeIn }) => {
    if (madeIn === "elsewhere") showGraph();
    // An edit may drop a selection and make the next one in the same turn.
    queueMicrotask(followSelection);
  });
  useRun.subscribe(({ source }, before) => !source !== !before.source && followRun());
  followRun();
}
