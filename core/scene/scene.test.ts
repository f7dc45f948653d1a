import { expect, test } from "vitest";
import { evaluateSource, PRELUDE } from "../../worker-sandbox/testing/evaluate-source.ts";
import { sketch } from "../layout/testing/sketch.ts";
import { shorten } from "./names.ts";
import { describeRead, pointsOn } from "./reads.ts";
import { buildScene, portsOf } from "./scene.ts";

const links = ({ edges }) =>
  edges.map(({ from, to, kind, edges }) => `${from.card.id} ${kind} ${to.card.id} ×${edges.length}`);

test.each(["LR", "TB"])("%s: every edge runs from its port to its port", (direction) => {
  const scene = buildScene(sketch("a|b => c > d >then e, d >else f, a > c"), { direction });
  expect(scene.edges).toHaveLength(6);
  for (const { from, to, edges, route } of scene.edges) {
    const at = ({ box, card }, name) =>
      card.ports.filter((port) => port.name === name).flatMap(({ x, y }) => [box.x + x, box.y + y]);
    const [out, into] = portsOf(edges[0]);
    const points = Array.from(route.points);
    expect([points.slice(0, 2), points.slice(-2)]).toEqual([at(from, out), at(to, into)]);
  }
});

test("a collapsed group hides all within it, merges its edges and keeps their label", () => {
  const scene = buildScene(sketch("a >go g.x|g.h.y, g.x > g.h.y, g.x|g.h.y => z"), {
    collapsed: new Set(["g", "g.h"]),
  });
  expect(scene.nodes.map(({ card }) => card.id)).toEqual(["a", "g", "z"]);
  expect(scene.nodeOf.get("g.h.y").card.caption).toBe("2 tasks");
  expect(links(scene)).toEqual(["a order g ×2", "g data z ×1", "g data z ×1"]);
  expect(scene.edges[0].label).toBe("go");
});

test("a focus leaves out other tasks, and groups that hold only those", () => {
  const scene = buildScene(sketch("g.a > b > h.c"), { only: new Set(["g.a", "b"]) });
  expect([scene.groups.map(({ id }) => id), links(scene)]).toEqual([["g"], ["g.a order b ×1"]]);
});

test("ids whose pairs join to the same text are distinct edges", () => {
  expect(
    new Set(buildScene(sketch("a-b > c, a > b-c, __proto__ > constructor")).edges.map(({ key }) => key)).size,
  ).toBe(3);
});

test("a long title is cut in its middle, between characters", () => {
  expect(shorten(`start${"😀".repeat(40)}end`, 13)).toBe("start😀…😀😀😀end");
});

test.each(["LR", "TB"])(
  "a read moves nothing, and goes round the card between its ends (%s)",
  async (direction) => {
    const { dags } = await evaluateSource(`${PRELUDE}const b = task("b"); task("a").before(b);
    b.before(dag.task("c", () => getClient().getXCom({ key: "k", taskId: "a" }))());`);
    const scene = buildScene(dags[0], { direction });
    expect(scene.layout.nodes).toEqual(
      buildScene({ ...dags[0], reads: undefined }, { direction }).layout.nodes,
    );
    expect(scene.reads.map(describeRead)).toEqual(["c reads an XCom of a by its id"]);
    const { x, y, width, height } = scene.nodeOf.get("b").box;
    const isHidden = (point) => point.x > x && point.x < x + width && point.y > y && point.y < y + height;
    expect(pointsOn(scene.reads[0].curve).filter(isHidden)).toEqual([]);
    expect(buildScene(dags[0], { only: new Set(["b", "c"]) }).reads).toEqual([]);
  },
);
