// The lower panel takes room from the graph only while there is a selection or a run to show.

import { fit, moveCamera, useCamera } from "../canvas/camera.ts";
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

/** Whether the panel will cover a point that is so far down the canvas. */
function willCover(y: number): boolean {
  return y > document.getElementById("graph")!.clientHeight * (1 - dockShare());
}

/** During a drag, or where the panel would take the second half of a double click. */
function isPointerInTheWay(): boolean {
  if (!press) return false;
  return press.isHeld || (performance.now() - press.at < DOUBLE_CLICK_MS && willCover(press.y));
}

/** The camera follows a resize by itself. This one it sits out, unless the selected card would be covered. */
function openUnderGraph(): void {
  const { x, y, zoom, fitted, untouched, height } = useCamera.getState();
  const { scene } = useScene.getState();
  const box = scene && figureOf(scene, useSelection.getState().nodes.at(-1)!)?.box;
  if (box && !willCover((box.y + box.height) * zoom + y)) {
    moveCamera({ x, y, zoom });
    const stop = useCamera.subscribe((camera) => {
      if (camera.height === height) return;
      stop();
      if (camera.x === x && camera.y === y) moveCamera({ x, y, zoom }, { fitted, untouched });
    });
  }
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
      const top = (target as Element).closest?.(".canvas")?.getBoundingClientRect().top;
      const isHeld = type === "pointerdown";
      press = top === undefined ? undefined : { isHeld, at: performance.now(), y: clientY - top };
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
