// Edges follow our layout's routes, so they are one SVG rather than React Flow's handle-to-handle edges.

import { memo, type ReactNode } from "react";
import type { EdgeKind, JsonValue } from "../../core/graph/graph.ts";
import { routePath, routePolyline } from "../../core/layout/route.ts";
import type { Direction } from "../../core/layout/types.ts";
import { markOfEdges } from "../../core/scene/marks.ts";
import { shorten } from "../../core/scene/names.ts";
import { describeRead, readPath } from "../../core/scene/reads.ts";
import type { SceneEdge } from "../../core/scene/scene.ts";
import { isWarnedOf, useMarks, useWarnedEdges } from "../state/marks.ts";
import { useRunOverlay } from "../state/run-overlay.ts";
import { useSelection } from "../state/selection.ts";
import { useCamera } from "./camera.ts";
import type { Visible } from "./visible.ts";

/** Each ends short of its port. The shapes differ, so that colour is not the only cue. */
const HEADS: Record<EdgeKind | "read", string> = {
  data: "M-13 -4.5L-4 0L-13 4.5Z",
  order: "M-10 -4L-4.5 0L-10 4",
  branch: "M-16 0L-10 -4.5L-4 0L-10 4.5Z",
  read: "M-8.5 0a2 2 0 1 0 4 0a2 2 0 1 0 -4 0",
};

export const EDGE_MEANINGS: Record<EdgeKind | "read", string> = {
  data: "A data edge passes a task's result to a named input, by XCom.",
  order: "An order edge makes a task wait for another. It passes no value.",
  branch: "A branch edge leads to one side of an if or a switch. The sides not chosen are skipped.",
  read: "A task reads another's XCom by its id. That alone does not make it wait.",
};

export function EdgeHeads(): ReactNode {
  return (
    <svg className="heads" aria-hidden="true">
      {Object.entries(HEADS).map(([kind, d]) => (
        <marker key={kind} id={`head-${kind}`} orient="auto" markerUnits="userSpaceOnUse" overflow="visible">
          <path d={d} className={`head ${kind}`} />
        </marker>
      ))}
    </svg>
  );
}

export function describeEdge({ from, to, kind, edges }: SceneEdge): string {
  const { input, side } = edges[0]!;
  const detail = edges.length > 1 ? `${edges.length} edges` : (input ?? side);
  return `${kind} edge from ${from.card.id} to ${to.card.id}${detail ? ` (${detail})` : ""}`;
}

const Line = memo(function Line({
  d,
  className,
  name,
}: {
  d: string;
  className: string;
  name: string;
}): ReactNode {
  return (
    <path d={d} className={className}>
      <title>{name}</title>
    </path>
  );
});

function brief(value: JsonValue): string {
  const text = JSON.stringify(value);
  if (text.length <= 9 || typeof value !== "object" || value === null) return shorten(text, 9);
  return Array.isArray(value) ? `[${value.length}]` : "{…}";
}

function Value({ edge, direction }: { edge: SceneEdge; direction: Direction }): ReactNode {
  const value = useRunOverlay(({ tasks }) => tasks?.get(edge.edges[0]!.from)?.value);
  if (value === undefined || edge.edges.length > 1) return null;
  // The last bend, where it is plain which input the value goes to.
  const line = routePolyline(Array.from(edge.route.points).slice(-6), direction, 2);
  const [x, y] = line.slice(line.length >= 8 ? -6 : 0);
  const [endX, endY] = line.slice(-2);
  const at = line.length >= 8 ? { left: x, top: y } : { left: (x! + endX!) / 2, top: (y! + endY!) / 2 };
  return (
    <span className="edge-value" style={at} title={shorten(JSON.stringify(value), 400)}>
      {brief(value)}
    </span>
  );
}

function Grips({ edge, direction }: { edge: SceneEdge; direction: Direction }): ReactNode {
  const { points } = edge.route;
  const [dx, dy] = direction === "LR" ? [16, 0] : [0, 16];
  const last = points.length - 2;
  return (
    <>
      <span
        className="grip nopan"
        data-end="from"
        title="Drag to move this end"
        style={{ left: points[0]! + dx, top: points[1]! + dy }}
      />
      <span
        className="grip nopan"
        data-end="to"
        title="Drag to move this end"
        style={{ left: points[last]! - dx, top: points[last + 1]! - dy }}
      />
    </>
  );
}

export function EdgeLayer({ visible }: { visible: Visible }): ReactNode {
  const { direction } = visible.scene;
  const selection = useSelection();
  const warned = useWarnedEdges();
  const changes = useMarks((marks) => marks.changes);
  const legible = useCamera(({ zoom }) => zoom >= 0.35);
  const running = useRunOverlay(({ tasks }) => tasks !== undefined);
  const focused = selection.nodes.length === 1 ? selection.nodes[0] : undefined;
  const isNear = ({ from, to }: Pick<SceneEdge, "from" | "to">): boolean =>
    from.card.id === focused || to.card.id === focused;
  const edges = visible.painted
    ? visible.edges.filter((edge) => edge.key === selection.edge || isNear(edge))
    : visible.edges;
  const reads = visible.painted ? visible.reads.filter(isNear) : visible.reads;
  const selected = edges.find(({ key }) => key === selection.edge);

  function classOf(edge: SceneEdge): string {
    const standing = edge === selected ? "selected" : isNear(edge) ? "near" : "";
    return `edge ${edge.kind} ${standing} ${isWarnedOf(warned, edge.edges) ? "warned" : ""} ${markOfEdges(changes, edge.edges) ?? ""}`;
  }
  return (
    <div className={`edge-layer ${legible ? "" : "far"}`}>
      {/* biome-ignore lint/a11y/noSvgWithoutTitle: each edge is named */}
      <svg>
        {reads.map((read) => (
          <Line
            key={`read ${read.key}`}
            d={readPath(read)}
            className={`edge read ${isNear(read) ? "near" : ""}`}
            name={describeRead(read)}
          />
        ))}
        {edges.map((edge) => (
          <Line
            key={edge.key}
            d={routePath(edge.route.points, direction)}
            className={classOf(edge)}
            name={describeEdge(edge)}
          />
        ))}
      </svg>
      {legible &&
        edges.map(({ key, label, route: { label: box } }) =>
          box ? (
            <span key={key} className="edge-label" style={{ left: box.x, top: box.y, width: box.width }}>
              {label}
            </span>
          ) : null,
        )}
      {legible &&
        running &&
        edges.map(
          (edge) => edge.kind === "data" && <Value key={edge.key} edge={edge} direction={direction} />,
        )}
      {selected?.edges.length === 1 && <Grips edge={selected} direction={direction} />}
    </div>
  );
}
