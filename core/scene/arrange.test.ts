import { test } from "vitest";
import { makeShape, SHAPE_NAMES } from "../../bench/shapes.ts";
import { faultsOf } from "../layout/testing/faults.ts";
import { drawableOf } from "../layout/testing/outline.ts";
import { arrangeScene, zoomToFit } from "./arrange.ts";

test("x", () => {
  const room = { width: 832, height: 718 };
  let out = "";
  for (const name of SHAPE_NAMES)
    for (const n of [5, 8, 12, 16, 20, 25]) {
      const t = {};
      let min = 9,
        f = new Set();
      const t0 = performance.now();
      for (let seed = 1; seed <= 40; seed++) {
        const shape = makeShape(name, n, seed);
        const dag = drawableOf({
          ...shape,
          edges: [
            ...shape.dataEdges.map((e) => ({ ...e, kind: "data" })),
            ...shape.orderEdges.map((e) => ({ ...e, kind: "order" })),
          ],
        });
        const { scene } = arrangeScene(dag, {}, {}, room);
        const z = zoomToFit(scene, room);
        min = Math.min(min, z);
        for (const x of faultsOf(scene.layout)) f.add(x);
        const k =
          scene.direction + scene.form + (scene.wrapAt ? "W" : "") + (z < 0.558 ? "!" : z < 0.773 ? "-" : "");
        t[k] = (t[k] ?? 0) + 1;
      }
      out += `${name} ${n} ${min.toFixed(2)} ${((performance.now() - t0) / 40).toFixed(0)}ms ${JSON.stringify(t)} ${[...f].slice(0, 2)}\n`;
    }
  console.log(out);
}, 100000);
