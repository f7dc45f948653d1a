// When the camera moves by itself: for a new graph, and to show what would otherwise be missed.

import type { Box } from "../../core/layout/types.ts";
import { isAnother, isArrangedAlike } from "../../core/scene/arrange.ts";
import type { Scene } from "../../core/scene/scene.ts";
import { attachPane, useScene } from "../state/scene.ts";
import { useSelection } from "../state/selection.ts";
import {
  bringIntoSight,
  type Camera,
  fit,
  room,
  showOpening,
  showWhole,
  sight,
  suitSceneToRoom,
  useCamera,
} from "./camera.ts";
import { contains, figureOf, grown } from "./geometry.ts";
import { isTyping } from "./motion.ts";
import { isSmall, updateVisible } from "./visible.ts";

/** Going to a task from farther away than this zooms in on it. */
const LEAST_ZOOM_TO_STAY = 0.45;
const PORT_REACH = 12;

/** A fitted graph is not wholly in sight once a panel has opened over it. */
function isKeptWhole(scene: Scene | undefined): boolean {
  const seen = sight();
  const isCovered = scene && isSmall(scene) && !scene.nodes.every(({ box }) => contains(seen, box));
  return useCamera.getState().fitted && !isCovered;
}

/** A small graph that was wholly in sight stays so. Otherwise only a new task moves the view. */
function keepInSight(scene: Scene, before: Scene): void {
  const seen = sight();
  const hidden = scene.nodes.filter(({ box }) => !contains(seen, grown(box, PORT_REACH)));
  const wasWhole = isKeptWhole(before) || contains(seen, before.layout.bounds);
  if (hidden.length > 0 && wasWhole && isSmall(scene)) return showWhole(!isTyping());
  const added = hidden.find(({ card }) => !before.nodeOf.has(card.id));
  if (added && !wasWhole) bringIntoSight(added.box);
  else if (added) showWhole();
}

function followChange(scene: Scene, before: Scene): void {
  const { fitted, untouched } = useCamera.getState();
  if (isArrangedAlike(scene, before)) keepInSight(scene, before);
  else if (fitted && !untouched) showWhole();
  else showOpening();
}

function selectedBox(): Box | undefined {
  const [{ scene }, { nodes }] = [useScene.getState(), useSelection.getState()];
  return scene && nodes.length === 1 ? figureOf(scene, nodes[0]!)?.box : undefined;
}

/** A view that the user has chosen stays, but does not lose the selected task to a panel that opens. */
function followResize(before: Camera): void {
  const selected = selectedBox();
  if (before.untouched) {
    suitSceneToRoom();
    showOpening();
  } else if (before.fitted) fit();
  if (selected && contains(sight(before), selected)) bringIntoSight(selectedBox()!);
}

export function followScene(): () => void {
  attachPane(() => {
    const free = room();
    return free && { room: free, showsWhole: isKeptWhole(useScene.getState().scene) };
  });
  const stops = [
    () => attachPane(undefined),
    useScene.subscribe(({ scene, focus }, { scene: before, focus: lastFocus }) => {
      if (scene === before) return;
      // A focus on a task that was not there has only followed a rename.
      const isRefocused = focus !== lastFocus && (!focus || before?.nodeOf.has(focus.task));
      if (scene && (!before?.nodes.length || isRefocused || isAnother(scene, before))) showOpening();
      else if (scene && before) followChange(scene, before);
      updateVisible();
    }),
    useCamera.subscribe((camera, before) => {
      if (camera.width !== before.width || camera.height !== before.height) followResize(before);
      updateVisible();
    }),
    useSelection.subscribe(({ madeIn }) => {
      const box = madeIn !== "canvas" && selectedBox();
      if (box) bringIntoSight(box, madeIn === "editor" ? 0 : LEAST_ZOOM_TO_STAY);
    }),
  ];
  return () => stops.forEach((stop) => void stop());
}
