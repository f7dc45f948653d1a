import { expect, test } from "vitest";
import { sketch } from "../layout/testing/sketch.ts";
import { arrangeScene, isArrangedAlike, READABLE_ZOOM, unwrapScene, zoomToFit } from "./arrange.ts";

const ROOM = { width: 850, height: 730 };
const names = (count, stem = "step") => Array.from({ length: count }, (_, at) => `${stem}_${at}`);
const chain = (count) => sketch(names(count).join(" > "));
const fan = (count) => sketch(`start > ${names(count).join("|")} > end`);
const arrange = (dag, before, { wishes = {}, room = ROOM } = {}) =>
  arrangeScene(dag, {}, wishes, room, before);
const look = ({ scene: { direction, form, wrap } }) => `${direction} ${form}${wrap ? " wrapped" : ""}`;

test("the plainest arrangement that shows every detail is taken, and compact cards come last", () => {
  expect([chain(3), chain(6), chain(20), fan(10), fan(23)].map((dag) => look(arrange(dag)))).toEqual([
    "LR full",
    "TB full",
    "LR full wrapped",
    "LR full",
    "LR slim",
  ]);
});

test("the direction follows the room", () => {
  expect(look(arrange(chain(6), undefined, { room: { width: 1400, height: 300 } }))).toBe("LR full");
  expect(look(arrange(chain(3), undefined, { room: { width: 300, height: 600 } }))).toBe("TB full");
});

test("a chosen direction, and a wish for full cards, win", () => {
  expect(look(arrange(chain(6), undefined, { wishes: { direction: "LR" } }))).toBe("LR full wrapped");
  expect(look(arrange(chain(3), undefined, { wishes: { direction: "TB" } }))).toBe("TB full");
  expect(look(arrange(fan(23), undefined, { wishes: { form: "full" } }))).toBe("LR full");
});

test.each([chain, fan])(
  "a growing Dag stays readable, and taking an edit back rearranges nothing (%#)",
  (dagOf) => {
    let shown = arrange(dagOf(1));
    for (let count = 2; count <= 23; count++) {
      const grown = arrange(dagOf(count), shown);
      expect(zoomToFit(grown.scene, ROOM)).toBeGreaterThanOrEqual(READABLE_ZOOM);
      expect(grown.scene.direction).toBe("LR");
      const undone = arrange(dagOf(count - 1), grown);
      shown = arrange(dagOf(count), undone);
      expect(
        [undone, shown].map(({ scene }) => isArrangedAlike(scene, grown.scene)),
        `${count}`,
      ).toEqual([true, true]);
    }
  },
);

test("a Dag that has shrunk gets its details back", () => {
  expect(look(arrange(fan(12), arrange(fan(23))))).toBe("LR full");
});

test("wrapped lines become one again when the room is wide enough, and no sooner", () => {
  const { scene } = arrange(chain(8), undefined, { room: { width: 500, height: 400 } });
  const inWidth = (width) => unwrapScene(chain(8), {}, {}, { width, height: 400 }, scene);
  expect(scene.wrap).toBeDefined();
  expect(inWidth(900)).toBeUndefined();
  expect(look(inWidth(1800))).toBe("LR full");
});

test("a held arrangement stays, unless another Dag takes its place", () => {
  const held = { ...arrange(fan(12)), isHeld: true };
  expect(look(arrange(fan(23), held))).toBe("LR full");
  expect(look(arrange(sketch(names(6, "other").join(" > ")), held))).toBe("TB full");
});

test("very long names are shortened where that lets a small Dag be read whole", () => {
  const stage = (name) => names(7, `query_the_derived_tables_of_the_release_channel__${name}`).join("|");
  const { scene } = arrange(sketch(["load", "count", "publish"].map(stage).join(" > ")), undefined, {
    room: { width: 720, height: 400 },
  });
  expect(zoomToFit(scene, { width: 720, height: 400 })).toBeGreaterThanOrEqual(READABLE_ZOOM);
  expect(new Set(scene.nodes.map(({ card }) => card.title)).size).toBe(21);
});

test("what cannot be read whole keeps its full cards", () => {
  expect(arrange(fan(70)).scene.form).toBe("full");
  expect(look(arrange(fan(150), arrange(fan(23))))).toBe("LR full");
});
