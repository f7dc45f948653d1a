// Each cluster of linked Dags is laid out alone. They wrap like words, so that the map mostly scrolls one way.

import { Minus, Plus, Scan } from "lucide-react";
import { type PointerEvent, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from "react";
import { layoutGraph } from "../../core/layout/layout.ts";
import { routePath } from "../../core/layout/route.ts";
import type { Layout } from "../../core/layout/types.ts";
import { plural } from "../../core/words.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { Arrow, Card, Legend } from "./map-parts.tsx";
import { around, clustersOf, dagNode, type Network, networkOf } from "./network.ts";
import type { DagRow } from "./rows.ts";
import "./dag-map.css";

const CARD = { height: 48, leastWidth: 220, mostWidth: 420, padding: 44, characterWidth: 7.3 };
const MARGIN = 24;
/** A map opens no smaller than `readable`, at which its names are 10 px high. */
const ZOOM = { least: 0.05, readable: 0.84, most: 2, step: 1.25 };

function layoutOf({ nodes, edges }: Network): Layout {
  const indexes = new Map(nodes.map(({ key }, index) => [key, index]));
  const { height, leastWidth, mostWidth, padding, characterWidth } = CARD;
  const ports = { fromPort: height / 2, toPort: height / 2 };
  return layoutGraph({
    direction: "LR",
    groups: [],
    nodes: nodes.map(({ key, kind, name }) => {
      const width = Math.max(kind === "dag" ? leastWidth : 0, name.length * characterWidth + padding);
      return { id: key, width: Math.min(mostWidth, width), height, group: -1 };
    }),
    edges: edges.map(({ from, to }) => ({ from: indexes.get(from)!, to: indexes.get(to)!, ...ports })),
  });
}

interface ClusterProps {
  cluster: Network & { layout: Layout };
  rowOf: Map<string, DagRow>;
  matching: Set<DagRow>;
  /** The key of the node whose edges stand out. */
  pointed: string | undefined;
}

function Cluster({ cluster: { nodes, edges, layout }, rowOf, matching, pointed }: ClusterProps): ReactNode {
  const { width, height } = layout.bounds;
  const paths = useMemo(() => layout.edges.map(({ points }) => routePath(points, "LR")), [layout]);
  const cards = useMemo(
    () =>
      nodes.map((node, index) => {
        const { x: left, y: top, width, height } = layout.nodes[index]!;
        const row = rowOf.get(node.key);
        return (
          <Card
            key={node.key}
            node={node}
            row={row}
            isAside={!matching.has(row!)}
            style={{ left, top, width, height }}
          />
        );
      }),
    [nodes, layout, rowOf, matching],
  );
  return (
    <div className="map-cluster">
      <svg
        width={width}
        height={height}
        role="img"
        aria-label={edges.map(({ reasons }) => reasons[0]).join(". ")}
      >
        {edges.map(({ kind, from, to, reasons }, index) => (
          <Arrow
            key={`${kind} ${from} ${to}`}
            kind={kind}
            d={paths[index]!}
            isLit={from === pointed || to === pointed}
          >
            <title>{reasons.join("\n")}</title>
          </Arrow>
        ))}
      </svg>
      {cards}
    </div>
  );
}

/** Dragging scrolls. A finger does that by itself. */
function pan({ buttons, pointerType, currentTarget, movementX, movementY, target }: PointerEvent): void {
  if (buttons === 1 && pointerType === "mouse" && !(target as Element).closest("button"))
    currentTarget.scrollBy(-movementX, -movementY);
}

/** `listed` are those of `rows` that match the filter. */
export function DagMap({ rows, listed }: { rows: DagRow[]; listed: DagRow[] }): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  const [zoom, setZoom] = useState(1);
  const [pointed, setPointed] = useState<string>();
  const whole = useMemo(() => networkOf(rows.map(({ dag }) => dag)), [rows]);
  const rowOf = useMemo(() => new Map(rows.map((row) => [dagNode(row.dag.id).key, row])), [rows]);
  const { clusters, matching, alone } = useMemo(() => {
    const ids = listed.map(({ dag }) => dag.id);
    const network = around(whole, ids);
    const linked = new Set(network.nodes.map(({ key }) => key));
    return {
      clusters: clustersOf(network).map((cluster) => ({ ...cluster, layout: layoutOf(cluster) })),
      matching: new Set(listed),
      alone: listed
        .filter(({ dag }) => !linked.has(dagNode(dag.id).key))
        .map((row) => <Card key={row.dag.id} node={dagNode(row.dag.id)} row={row} />),
    };
  }, [whole, listed]);

  const largest = (side: "width" | "height"): number =>
    Math.max(1, ...clusters.map(({ layout }) => layout.bounds[side]));
  const widest = largest("width");
  const zoomTo = (wanted: number): void => setZoom(Math.max(ZOOM.least, Math.min(ZOOM.most, wanted)));
  const fit = (): void => {
    const { clientWidth, clientHeight } = scroller.current!;
    zoomTo(Math.min(1, (clientWidth - 2 * MARGIN) / widest, (clientHeight - 2 * MARGIN) / largest("height")));
    scroller.current!.scrollTo(0, 0);
  };
  useLayoutEffect(() => {
    setZoom(Math.max(ZOOM.readable, Math.min(1, (scroller.current!.clientWidth - 2 * MARGIN) / widest)));
  }, [widest]);
  const point = ({ target }: { target: EventTarget }): void =>
    setPointed((target as Element).closest<HTMLElement>(".map-cluster [data-node]")?.dataset.node);

  return (
    <>
      <section
        ref={scroller}
        aria-label="Map of Dags"
        className="dag-map"
        onPointerMove={pan}
        onPointerOver={point}
        onFocus={point}
      >
        <div className="map-clusters" style={{ zoom }}>
          {clusters.map((cluster) => (
            <Cluster key={cluster.nodes[0]!.key} {...{ cluster, rowOf, matching, pointed }} />
          ))}
        </div>
        {alone.length > 0 && <h3 className="muted">{plural(alone.length, "Dag")} with no link to another</h3>}
        <div className="map-alone">{alone}</div>
      </section>
      {clusters.length > 0 && (
        <div className="map-bar">
          <Legend />
          <span className="spacer" />
          <span className="row">
            <IconButton icon={Minus} label="Zoom out" onClick={() => zoomTo(zoom / ZOOM.step)} />
            <IconButton icon={Plus} label="Zoom in" onClick={() => zoomTo(zoom * ZOOM.step)} />
            <IconButton icon={Scan} label="Fit the largest cluster" onClick={fit} />
          </span>
        </div>
      )}
    </>
  );
}
