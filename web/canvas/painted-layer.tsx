import { type ReactNode, useLayoutEffect, useRef } from "react";
import { type Mark, markOfEdges } from "../../core/scene/marks.ts";
import type { SceneNode } from "../../core/scene/scene.ts";
import { isWarnedOf, useMarks, useWarnedEdges } from "../state/marks.ts";
import { useTheme } from "../state/preferences.ts";
import { useRunOverlay } from "../state/run-overlay.ts";
import { useSelection } from "../state/selection.ts";
import { useDrag } from "./drag.ts";
import { paintLinks, paintNodes, prepare } from "./paint.ts";
import type { Visible } from "./visible.ts";

const MARK_TOKENS = { added: "good", removed: "error", changed: "warning" };

const tokenOfMark = (mark: Mark | undefined): string | undefined => mark && MARK_TOKENS[mark];

/** Two bitmaps that move with the viewport. A run repaints only the one with the nodes. */
export function PaintedLayer({ visible }: { visible: Visible }): ReactNode {
  const links = useRef<HTMLCanvasElement>(null);
  const cards = useRef<HTMLCanvasElement>(null);
  const theme = useTheme();
  const run = useRunOverlay((overlay) => overlay.tasks);
  const selected = useSelection((selection) => selection.nodes);
  const blocked = useDrag((drag) => drag.blocked);
  const changes = useMarks((marks) => marks.changes);
  const warned = useWarnedEdges();
  const { scene, region, zoom } = visible;

  // biome-ignore lint/correctness/useExhaustiveDependencies: the colours are read from the theme's styles
  useLayoutEffect(
    () =>
      paintLinks(prepare(links.current!, region, zoom), visible, scene, zoom, {
        ofGroup: (id) => tokenOfMark(changes.get(id)),
        ofEdge: ({ edges }) =>
          isWarnedOf(warned, edges) ? "warning" : tokenOfMark(markOfEdges(changes, edges)),
      }),
    [visible, theme, changes, warned],
  );
  // biome-ignore lint/correctness/useExhaustiveDependencies: as above
  useLayoutEffect(() => {
    const chosen = new Set(selected);
    const tokenOf = ({ card: { id } }: SceneNode): string | undefined => {
      if (blocked?.has(id)) return "border";
      return chosen.has(id) ? "accent" : tokenOfMark(changes.get(id));
    };
    paintNodes(prepare(cards.current!, region, zoom), visible, zoom, { run, tokenOf });
  }, [visible, theme, run, selected, blocked, changes]);

  const style = {
    width: region.width * zoom,
    height: region.height * zoom,
    transform: `translate(${region.x}px, ${region.y}px) scale(${1 / zoom})`,
  };
  return (
    <div className="painted" style={style}>
      <canvas ref={links} />
      <canvas ref={cards} />
    </div>
  );
}
