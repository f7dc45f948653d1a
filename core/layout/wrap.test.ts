import { expect, test } from "vitest";
import { buildScene } from "../scene/scene.ts";
import { layoutGraph } from "./layout.ts";
import { faultsOf } from "./testing/faults.ts";
import { randomInput } from "./testing/random-input.ts";
import { sketch } from "./testing/sketch.ts";
import { wrapLayout } from "./wrap.ts";

const rowsOf = (text, wrap) => {
  const { nodes } = buildScene(sketch(text), { wrap });
  const tops = [...new Set(nodes.map(({ box }) => box.y))].sort((a, b) => a - b);
  return tops.map((top) => nodes.flatMap(({ card, box }) => (box.y === top ? card.id : [])).join(" "));
};

test("a chain goes on in new lines, each as full as it can be", () => {
  expect(rowsOf("a > b > c > d > e", { length: 420, lanes: 1 })).toEqual(["a b", "c d", "e"]);
});

test("a group is never cut", () => {
  expect(rowsOf("g.a > g.b > g.c > d", { length: 420, lanes: 1 })).toEqual(["g.a g.b g.c", "d"]);
});

test("no more edges run back than are allowed", () => {
  const { layout } = buildScene(sketch("a|b > c|d, a => c"));
  expect(wrapLayout(layout, { length: 200, lanes: 1 })).toBe(layout);
  expect(wrapLayout(layout, { length: 200, lanes: 3 }).bounds.width).toBeLessThan(layout.bounds.width);
});

test("wrapping keeps every promise of a layout, tight or not", () => {
  let wrappedCount = 0;
  for (let seed = 0; seed < 150; seed++) {
    const layout = layoutGraph({ ...randomInput(seed), tight: seed % 3 === 0 });
    const wrapped = wrapLayout(layout, { length: 200 + 100 * (seed % 5), lanes: 8 });
    expect(faultsOf(wrapped), `seed ${seed}`).toEqual([]);
    if (wrapped.bounds.width !== layout.bounds.width) wrappedCount++;
  }
  expect(wrappedCount).toBeGreaterThan(20);
});
