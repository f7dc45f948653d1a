import { Database } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import { plural } from "../../core/words.ts";
import { LongName } from "../ui/long-name.tsx";
import { SeverityCounts } from "../ui/severity.tsx";
import { START_ICONS } from "./dag-table.tsx";
import type { MapNode } from "./network.ts";
import { pickDag } from "./open.ts";
import type { DagRow } from "./rows.ts";

const MEANINGS = { trigger: "Triggers", sensor: "A sensor waits for it", asset: "Through an asset" };

interface CardProps {
  node: MapNode;
  /** Undefined for an asset, and for a Dag outside the project. */
  row: DagRow | undefined;
  /** It does not match the filter, and is there as a neighbour. */
  isAside?: boolean;
  style?: CSSProperties;
}

export function Card({ node: { key, kind, name }, row, isAside, style }: CardProps): ReactNode {
  const shared = { style, title: name, "data-node": key };
  if (kind === "asset") {
    return (
      <div className="map-asset" {...shared}>
        <Database />
        <LongName className="mono">{name}</LongName>
      </div>
    );
  }
  if (!row) {
    return (
      <div className="map-dag outside" {...shared}>
        <LongName className="mono">{name}</LongName>
        <span className="detail">Not seen in this project</span>
      </div>
    );
  }
  const StartIcon = START_ICONS[row.starts[0]!];
  return (
    <button
      type="button"
      className={`map-dag ${isAside ? "aside" : ""}`}
      data-dag-id={name}
      {...shared}
      title={`${name}\n${row.schedule}\n${plural(row.dag.tasks.length, "task")}`}
      onClick={() => pickDag(name)}
    >
      <LongName className="mono">{name}</LongName>
      <span className="row detail">
        <StartIcon />
        <span className="spacer clip">{row.schedule}</span>
        <SeverityCounts problems={row.problems.filter(({ severity }) => severity !== "info")} />
      </span>
    </button>
  );
}

export function Arrow({
  kind,
  d,
  children,
  isLit,
}: {
  kind: string;
  d: string;
  children?: ReactNode;
  isLit?: boolean;
}): ReactNode {
  return (
    <path className={`map-edge ${kind} ${isLit ? "lit" : ""}`} d={d} markerEnd={`url(#map-head-${kind})`}>
      {children}
    </path>
  );
}

/** It also defines the arrows' heads. */
export function Legend(): ReactNode {
  return Object.entries(MEANINGS).map(([kind, meaning]) => (
    <span key={kind} className="row muted">
      <svg width="28" height="12" aria-hidden="true">
        <marker id={`map-head-${kind}`} orient="auto" markerUnits="userSpaceOnUse" overflow="visible">
          <path className={`map-head ${kind}`} d="M0 0L-8 4V-4Z" />
        </marker>
        <Arrow kind={kind} d="M0 6H28" />
      </svg>
      {meaning}
    </span>
  ));
}
