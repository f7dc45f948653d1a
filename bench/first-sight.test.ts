import { expect, test } from "vitest";
import { faultsOf } from "../core/layout/testing/faults.ts";
import { arrangeScene, nameSizeAt, openingView, zoomToFit } from "../core/scene/arrange.ts";
import { shapeToDrawable } from "./layout-input.ts";
import { makeShape, SHAPE_NAMES } from "./shapes.ts";

/** What the default layout leaves for the graph in a window of 1440×900. */
const ROOM = { width: 850, height: 730 };

const open = (name, size, seed) =>
  arrangeScene(shapeToDrawable(makeShape(name, size, seed)), {}, {}, ROOM).scene;

test.each(SHAPE_NAMES)(
  "%s: up to 25 tasks open wholly in view, with whole names of 10 px or more",
  (name) => {
    for (const size of [1, 5, 9, 14, 20, 25]) {
      for (let seed = 1; seed <= (size === 25 ? 20 : 4); seed++) {
        const scene = open(name, size, seed);
        const which = `${size} tasks, seed ${seed}`;
        expect(openingView(scene, ROOM), which).toBe("whole");
        expect(nameSizeAt(Math.min(1, zoomToFit(scene, ROOM)), scene.form), which).toBeGreaterThanOrEqual(10);
        expect(faultsOf(scene.layout), which).toEqual([]);
        for (const { card } of scene.nodes) expect(card.largeLines.join(""), which).toBe(card.id);
      }
    }
  },
);

test.each(SHAPE_NAMES)("%s: a large Dag opens on tasks that can be read", (name) => {
  for (const size of [79, 1000]) {
    const scene = open(name, size, 1);
    const view = openingView(scene, ROOM);
    const { x, y, width, height } = view === "whole" ? scene.layout.bounds : view;
    const zoom = Math.min(ROOM.width / width, ROOM.height / height);
    const shown = scene.nodes.filter(
      ({ box }) =>
        box.x >= x && box.y >= y && box.x + box.width <= x + width && box.y + box.height <= y + height,
    );
    expect(nameSizeAt(zoom, scene.form)).toBeGreaterThanOrEqual(10);
    expect(shown.length).toBeGreaterThanOrEqual(4);
  }
});
