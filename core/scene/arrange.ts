// Chooses how a Dag is drawn, so that the whole of it can be read in the room that there is.

import type { Box, Direction } from "../layout/types.ts";
import { CARD, type CardForm, NAME_SIZE } from "./card.ts";
import {
  type Arrangement,
  buildScene,
  type Drawable,
  MOST_ARRANGED,
  type Scene,
  type SceneOptions,
} from "./scene.ts";

export interface Room {
  width: number;
  height: number;
}

/** What the user insists on. */
export type Wishes = Partial<Pick<Arrangement, "direction" | "form">>;

export interface Arranged {
  scene: Scene;
  /** The zoom that showed all of it when the arrangement was last weighed against the others. */
  weighedAt: number | undefined;
}

/** The least height of a name on the screen, in pixels, with a little to spare for rounding. */
const LEAST_NAME = 10.05;
/** From the first zoom on, cards show their details. From the second on, their names can be read. */
const DETAILED_ZOOM = LEAST_NAME / NAME_SIZE.detailed;
export const READABLE_ZOOM = LEAST_NAME / NAME_SIZE.large;

/** A Dag that is too large to be read whole opens at this zoom, on the fullest of so many places at its start. */
const OPENING_ZOOM = 0.62;
const MOST_OPENINGS = 40;

/** So many cards are shown all at once, however small the room. */
const ALWAYS_WHOLE = 25;
/** By what factor the zoom must change before other arrangements are tried, or be bettered by one that is no more readable. */
const STEADINESS = 1.25;
/** Lines are wrapped to fill the room at one of these zooms. */
const WRAP_ZOOMS = [0.95, DETAILED_ZOOM, 0.66, READABLE_ZOOM, 0.4];
/** What the turns at the ends of wrapped lines take. */
const WRAP_MARGIN = 72;

export function zoomToFit({ layout: { bounds } }: Scene, { width, height }: Room): number {
  return Math.min(width / Math.max(bounds.width, 1), height / Math.max(bounds.height, 1));
}

export const showsDetails = (zoom: number, form: CardForm): boolean =>
  form === "full" && zoom >= DETAILED_ZOOM;

/** How high a task's name is on the screen. */
export const nameSizeAt = (zoom: number, form: CardForm): number =>
  zoom * (showsDetails(zoom, form) ? NAME_SIZE.detailed : NAME_SIZE.large);

const GRADES = { unreadable: 0, compact: 1, namesOnly: 2, detailed: 3 };

function gradeAt(zoom: number, form: CardForm): number {
  if (zoom < READABLE_ZOOM) return GRADES.unreadable;
  return form !== "full" ? GRADES.compact : zoom < DETAILED_ZOOM ? GRADES.namesOnly : GRADES.detailed;
}

/** Whether there is no cause to try other arrangements. */
export function isSettled({ scene, weighedAt }: Arranged, room: Room): boolean {
  if (scene.nodes.length > MOST_ARRANGED) return true;
  const zoom = zoomToFit(scene, room);
  return (
    weighedAt !== undefined &&
    gradeAt(zoom, scene.form) >= gradeAt(weighedAt, scene.form) &&
    Math.max(zoom / weighedAt, weighedAt / zoom) < STEADINESS
  );
}

export function isArrangedAlike(a: Arrangement, b: Arrangement): boolean {
  return (
    a.direction === b.direction && a.form === b.form && a.longestTitle === b.longestTitle && a.wrap === b.wrap
  );
}

/** Mostly replaced, as when another Dag is pasted under the same id. */
export function isAnother(scene: Scene, before: Scene): boolean {
  // By title, since renaming a group changes its members' ids.
  const titles = new Set(before.nodes.map(({ card }) => card.title));
  const kept = scene.nodes.filter(({ card }) => titles.has(card.title)).length;
  return kept * 2 < scene.nodes.length && before.nodes.length - kept > Math.max(kept, 1);
}

/** What is shown first: all of it if that can be read or is small, else where its flow begins. */
export function openingView(scene: Scene, room: Room): Box | "whole" {
  if (scene.nodes.length <= ALWAYS_WHOLE || zoomToFit(scene, room) >= READABLE_ZOOM) return "whole";
  const { bounds } = scene.layout;
  const [width, height] = [room.width / OPENING_ZOOM, room.height / OPENING_ZOOM];
  const axis = scene.direction === "LR" ? "x" : "y";
  const start = scene.nodes.reduce((least, { box }) => Math.min(least, box[axis]), Infinity);
  const starts = scene.nodes.filter(({ box }) => box[axis] - start < CARD.minWidth / 2);
  /** Centred on `middle`, but with nothing wasted beyond the graph's ends. */
  const within = (middle: number, size: number, from: number, length: number): number =>
    length <= size
      ? from + (length - size) / 2
      : Math.max(from, Math.min(middle - size / 2, from + length - size));
  const views = starts.slice(0, MOST_OPENINGS).map(({ box }) => {
    const x = within(box.x + box.width / 2, width, bounds.x, bounds.width);
    const y = within(box.y + box.height / 2, height, bounds.y, bounds.height);
    const shown = scene.nodes.filter(
      ({ box }) => box.x >= x && box.x < x + width && box.y >= y && box.y < y + height,
    );
    return { x, y, width, height, shown: shown.length };
  });
  return views.reduce((best, view) => (view.shown > best.shown ? view : best));
}

interface Attempt extends Pick<Arrangement, "form">, Partial<Pick<Arrangement, "longestTitle">> {
  /** How many edges may run back side by side between wrapped lines. */
  lanes: number;
}

/** Each but the first is made only while nothing readable has been found. */
const ATTEMPTS: Attempt[] = [
  { form: "full", lanes: 1 },
  { form: "slim", lanes: 1 },
  { form: "narrow", lanes: 1 },
];
/** These are harder to read, and serve only to show a small Dag whole. */
const LAST_RESORTS: Attempt[] = [
  { form: "full", lanes: 3 },
  { form: "slim", lanes: 8 },
  { form: "narrow", lanes: 8 },
  { form: "slim", lanes: 1, longestTitle: 33 },
  { form: "narrow", lanes: 1, longestTitle: 33 },
  { form: "slim", lanes: 3, longestTitle: 25 },
  { form: "narrowest", lanes: 8 },
  { form: "slim", lanes: 3, longestTitle: 19 },
];

type Build = (arrangement: Partial<Arrangement>, previous?: Scene) => Scene;

function* wrapsOf(straight: Scene, room: Room, build: Build, lanes: number): Iterable<Scene> {
  const { direction, form, longestTitle, layout } = straight;
  const [along, across] =
    direction === "LR" ? (["width", "height"] as const) : (["height", "width"] as const);
  for (const zoom of WRAP_ZOOMS) {
    const length = Math.floor(room[along] / zoom - WRAP_MARGIN);
    if (layout.bounds[along] <= length || layout.bounds[across] * zoom >= room[across]) continue;
    const wrapped = build({ direction, form, longestTitle, wrap: { length, lanes } }, straight);
    if (wrapped.layout !== wrapped.unwrapped) yield wrapped;
  }
}

/** The plainest first. To `keep` a direction is plainer than to keep the flow in one line. */
function* candidates(
  build: Build,
  room: Room,
  wishes: Wishes,
  { lanes, ...cards }: Attempt,
  keep?: Direction,
): Iterable<Scene> {
  const directions: Direction[] = wishes.direction
    ? [wishes.direction]
    : keep === "TB"
      ? ["TB", "LR"]
      : ["LR", "TB"];
  const straights: Scene[] = [];
  for (const direction of directions) {
    const straight = build({ direction, ...cards });
    yield straight;
    if (keep) yield* wrapsOf(straight, room, build, lanes);
    else straights.push(straight);
  }
  for (const straight of straights) yield* wrapsOf(straight, room, build, lanes);
}

/** A scene gives way only to one that is of a better grade, or else much larger. */
function bestScene(build: Build, room: Room, wishes: Wishes, present: Scene, isShown: boolean): Scene {
  const gradeOf = (scene: Scene): number => gradeAt(zoomToFit(scene, room), scene.form);
  const isBetter = (scene: Scene, best: Scene): boolean => {
    const grade = gradeOf(scene);
    if (grade !== gradeOf(best)) return grade > gradeOf(best);
    // What cannot be shown whole is read piece by piece, and for that full cards are best.
    if (
      grade === GRADES.unreadable &&
      scene.nodes.length > ALWAYS_WHOLE &&
      (isShown || scene.form !== "full")
    )
      return false;
    if (grade === GRADES.unreadable && scene.wrap && scene.wrap.lanes > 1) return false;
    if (grade !== GRADES.unreadable && isShown && best === present) return false;
    return zoomToFit(scene, room) > zoomToFit(best, room) * STEADINESS;
  };
  let best = present;
  for (const attempt of present.nodes.length > ALWAYS_WHOLE ? ATTEMPTS : [...ATTEMPTS, ...LAST_RESORTS]) {
    const enough = attempt === ATTEMPTS[0] ? GRADES.detailed : GRADES.compact;
    if (gradeOf(best) >= enough || (wishes.form && wishes.form !== attempt.form)) continue;
    for (const scene of candidates(build, room, wishes, attempt, isShown ? present.direction : undefined)) {
      if (isBetter(scene, best)) best = scene;
      if (gradeOf(best) >= enough) break;
    }
  }
  return best;
}

/** The same Dag in one line, if it is shown wrapped and the room now lets it be as readable without. */
export function unwrapScene(
  dag: Drawable,
  view: Omit<SceneOptions, keyof Arrangement>,
  { direction = "LR" }: Wishes,
  room: Room,
  shown: Scene,
): Arranged | undefined {
  if (!shown.wrap) return undefined;
  const scene = buildScene(dag, { ...view, direction });
  const weighedAt = zoomToFit(scene, room);
  const needed = Math.max(gradeAt(zoomToFit(shown, room), shown.form), GRADES.compact);
  return gradeAt(weighedAt, scene.form) >= needed ? { scene, weighedAt } : undefined;
}

/**
 * Lays out a Dag to suit the room. Given what was shown `before`, it keeps that arrangement until the picture has
 * grown or shrunk a good deal, so that typing does not turn it to and fro. One that `isHeld` is kept in any case.
 */
export function arrangeScene(
  dag: Drawable,
  view: Omit<SceneOptions, keyof Arrangement>,
  wishes: Wishes,
  room: Room | undefined,
  before?: Arranged & { isHeld?: boolean },
): Arranged {
  const build: Build = (arrangement, previous) => buildScene(dag, { ...view, ...arrangement }, previous);
  const { direction, form, longestTitle, wrap }: Partial<Arrangement> = before?.scene ?? wishes;
  const scene = build({ direction, form, longestTitle, wrap }, before?.scene);
  if (scene.nodes.length > MOST_ARRANGED) {
    const isPlain = scene.wrap === undefined && scene.form === "full";
    return { scene: isPlain ? scene : build({ direction: wishes.direction }), weighedAt: undefined };
  }
  if (before && isAnother(scene, before.scene)) return arrangeScene(dag, view, wishes, room);
  const weighedAt = before?.weighedAt;
  if (!room || before?.isHeld || isSettled({ scene, weighedAt }, room)) return { scene, weighedAt };
  const best = bestScene(build, room, wishes, scene, weighedAt !== undefined);
  return { scene: best, weighedAt: zoomToFit(best, room) };
}
