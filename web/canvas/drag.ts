// Dragging an edge from a port, or by one of its ends.

import { createStore } from "zustand/vanilla";
import type { Intent } from "../../core/edits/intent.ts";
import type { EditOutcome } from "../../core/edits/outcome.ts";
import { idIn } from "../../core/graph/id-in.ts";
import { CARD, isOutPort } from "../../core/scene/card.ts";
import { perform } from "../state/gestures.ts";
import { notify } from "../state/notices.ts";
import { useScene } from "../state/scene.ts";
import { readOnly } from "../state/store.ts";
import { presentDag, workspace } from "../state/workspace.ts";
import { moveCamera, toScene, useCamera } from "./camera.ts";
import {
  type Anchor,
  carriesValue,
  connection,
  freshId,
  nextTask,
  obstacles,
  type Target,
} from "./connection.ts";
import { make } from "./creating.ts";
import { type Figure, figureAt, groupAt, type Point } from "./geometry.ts";

/** What a drop would do. */
type DropPlan = { intent: Intent; makes?: (name: string) => Intent } | { refusal: string };

interface Drag {
  anchor?: Anchor;
  blocked?: Map<string, () => string>;
  /** In the scene's coordinates. */
  pointer?: Point;
  target?: Target;
  plan?: DropPlan;
  /** The plan's trial run, once it is known. */
  outcome?: EditOutcome;
}

const store = createStore<Drag>(() => ({}));
export const useDrag = readOnly(store);

const NEW_TASK = "new_task";
/** In screen pixels. */
const SNAP = 12;
const LEAST_DRAG = 24;
const PAN_ZONE = 16;
/** A pointer that only passes over a task should not set off a trial run. */
const PREVIEW_DELAY_MS = 60;

function targetOn({ id, box, ports }: Figure, anchor: Anchor, point: Point): Target {
  const distance = (port: Point): number => Math.hypot(box.x + port.x - point.x, box.y + port.y - point.y);
  const facing = ports.filter((port) => isOutPort(port.name) !== isOutPort(anchor.port));
  const nearest = facing.toSorted((a, b) => distance(a) - distance(b))[0];
  if (nearest && distance(nearest) <= CARD.row / 2) return { id, port: nearest.name };
  const row = Math.floor((point.y - box.y - CARD.header) / CARD.row);
  return {
    id,
    port: anchor.port === "result" ? facing.filter((port) => carriesValue(port.name))[row]?.name : undefined,
  };
}

function planAt(point: Point): Pick<Drag, "target" | "plan"> {
  const { anchor, blocked } = store.getState();
  const dag = presentDag();
  const { scene } = useScene.getState();
  if (!anchor || !dag || !scene) return {};
  const figure = figureAt(scene, point, SNAP / useCamera.getState().zoom);
  if (figure?.id === anchor.id) return {};
  if (figure) {
    const target = targetOn(figure, anchor, point);
    const intent = blocked?.get(figure.id)?.() ?? connection(dag, anchor, target);
    return { target, plan: typeof intent === "string" ? { refusal: intent } : { intent } };
  }
  if (anchor.edge) return {};
  const group = groupAt(scene, point)?.id;
  const makes = (name: string): Intent => nextTask(dag, anchor, { name, group, id: idIn(dag, name, group) });
  return { plan: { intent: makes(freshId(dag, NEW_TASK)), makes } };
}

function drop(plan: DropPlan | undefined): void {
  if (!plan) return;
  if ("refusal" in plan) notify({ tone: "error", message: plan.refusal });
  else if (plan.makes) void make(NEW_TASK, plan.makes);
  else void perform(plan.intent);
}

/** The click that follows a drag must not change the selection. */
export function ignoreClickAfterDrag(): void {
  addEventListener("click", (click) => click.stopPropagation(), {
    capture: true,
    signal: AbortSignal.timeout(0),
  });
}

export function startDrag(
  anchor: Anchor,
  down: { clientX: number; clientY: number },
  canvas: HTMLElement,
): void {
  const dag = presentDag();
  if (!dag) return;
  const listening = new AbortController();
  let previewing = new AbortController();
  let last = down;
  let travelled = false;
  store.setState({ anchor, blocked: obstacles(dag, anchor) }, true);

  function track(): void {
    const { left, top, right, bottom } = canvas.getBoundingClientRect();
    const { clientX: x, clientY: y } = last;
    const pointer = toScene({ x: x - left, y: y - top });
    travelled ||= Math.hypot(x - down.clientX, y - down.clientY) >= LEAST_DRAG;
    const found = x < left || x > right || y < top || y > bottom ? {} : planAt(pointer);
    const { target, plan } = found.target || travelled ? found : ({} as Drag);
    store.setState({ pointer, target });
    if (JSON.stringify(plan) === JSON.stringify(store.getState().plan)) return;
    store.setState({ plan, outcome: undefined });
    previewing.abort();
    previewing = new AbortController();
    const { signal } = previewing;
    if (!plan || "refusal" in plan) return;
    setTimeout(async () => {
      const outcome = await workspace.preview(plan.intent, signal);
      if (!signal.aborted) store.setState({ outcome });
    }, PREVIEW_DELAY_MS);
  }

  function panAtBorder(): void {
    if (listening.signal.aborted) return;
    requestAnimationFrame(panAtBorder);
    const { left, top, right, bottom } = canvas.getBoundingClientRect();
    const push = (at: number, low: number, high: number): number =>
      at < low + PAN_ZONE ? 8 : at > high - PAN_ZONE ? -8 : 0;
    const [dx, dy] = [push(last.clientX, left, right), push(last.clientY, top, bottom)];
    if (!travelled || store.getState().target || (!dx && !dy)) return;
    const { x, y, zoom } = useCamera.getState();
    moveCamera({ x: x + dx, y: y + dy, zoom });
    track();
  }

  function end(): void {
    listening.abort();
    previewing.abort();
    store.setState({}, true);
  }

  const options = { signal: listening.signal, capture: true };
  const move = (event: PointerEvent): void => {
    last = event;
    track();
  };
  const release = (event: PointerEvent): void => {
    move(event);
    const { plan } = store.getState();
    end();
    if (travelled) ignoreClickAfterDrag();
    drop(plan);
  };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", release, options);
  addEventListener("pointercancel", end, options);
  addEventListener("keydown", (event) => event.key === "Escape" && end(), options);
  panAtBorder();
}
