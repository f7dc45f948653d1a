import { drawableOf } from "../core/layout/testing/outline.ts";
import type { Direction, LayoutInput } from "../core/layout/types.ts";
import { buildScene, type Drawable } from "../core/scene/scene.ts";
import type { Shape } from "./shapes.ts";

export function shapeToDrawable(shape: Shape): Drawable {
  const edges = [
    ...shape.dataEdges.map((edge) => ({ ...edge, kind: "data" as const })),
    ...shape.orderEdges.map((edge) => ({ ...edge, kind: "order" as const })),
  ];
  return drawableOf({ ...shape, edges });
}

/** What the canvas asks to have laid out for a shape with every group open. */
export function shapeToLayoutInput(shape: Shape, direction: Direction = "LR"): LayoutInput {
  return buildScene(shapeToDrawable(shape), { direction }).layout.input;
}
