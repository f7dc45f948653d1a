// The project's Dags and assets as one graph.

import { type AssetName, assetsIn, namesAsset, namesOf } from "../../core/graph/assets.ts";
import type { DagGraph } from "../../core/graph/graph.ts";
import { type Link, linksOf } from "../../core/graph/links.ts";
import { DisjointSets } from "../../core/layout/disjoint-sets.ts";
import { addUnder } from "../../core/lists-by-key.ts";

export interface MapNode {
  /** Unique, though a Dag and an asset may share a name. */
  key: string;
  kind: "dag" | "asset";
  name: string;
}

/** It leads from what happens first to what follows. */
export interface MapEdge {
  kind: Link["kind"];
  from: string;
  to: string;
  /** A sentence for each task that makes it. */
  reasons: string[];
}

/** Only what has an edge. A Dag that is named may lie outside the project. */
export interface Network {
  nodes: MapNode[];
  edges: MapEdge[];
}

export const dagNode = (name: string): MapNode => ({ key: `dag ${name}`, kind: "dag", name });

function assetNode(asset: AssetName): MapNode {
  const name = namesOf(asset)[0] ?? "";
  return { key: `asset ${name}`, kind: "asset", name };
}

export function networkOf(dags: DagGraph[]): Network {
  const nodes = new Map<string, MapNode>();
  const edges = new Map<string, MapEdge>();
  const join = (kind: MapEdge["kind"], from: MapNode, to: MapNode, reason: string): void => {
    if (from.key === to.key) return;
    nodes.set(from.key, from).set(to.key, to);
    const key = JSON.stringify([kind, from.key, to.key]);
    if (!edges.has(key)) edges.set(key, { kind, from: from.key, to: to.key, reasons: [] });
    edges.get(key)!.reasons.push(reason);
  };

  for (const { kind, from, to } of linksOf(dags)) {
    const ends = [dagNode(from.dag), dagNode(to.dag)] as const;
    const [first, second] = [from, to].map(({ dag, task }) => (task ? `${task} in ${dag}` : dag));
    if (kind === "trigger") join(kind, ...ends, `${first} triggers ${second}`);
    if (kind === "sensor") join(kind, ...ends, `${second} waits for ${first}`);
  }
  // Assets are nodes of their own, so that one with no producer or no consumer shows too.
  const updated: AssetName[] = [];
  for (const { id, tasks } of dags) {
    for (const task of tasks) {
      for (const outlet of task.outlets ?? []) {
        const asset = assetNode(outlet);
        updated.push(outlet);
        join("asset", dagNode(id), asset, `${task.id} in ${id} updates ${asset.name}`);
      }
    }
  }
  for (const { id, assets } of dags) {
    for (const awaited of assetsIn(assets)) {
      const asset = assetNode(updated.find((outlet) => namesAsset(awaited, outlet)) ?? awaited);
      join("asset", asset, dagNode(id), `${id} is scheduled on ${asset.name}`);
    }
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()] };
}

/** Some Dags, with their assets, and the Dags that they meet directly or through one of those. */
export function around({ nodes, edges }: Network, dagIds: string[]): Network {
  const chosen = new Set(dagIds.map((id) => dagNode(id).key));
  const assets = new Set(nodes.flatMap(({ key, kind }) => (kind === "asset" ? key : [])));
  const assetsAt = (end: "from" | "to", other: "from" | "to"): Set<string> =>
    new Set(edges.flatMap((edge) => (chosen.has(edge[other]) && assets.has(edge[end]) ? edge[end] : [])));
  const [updated, awaited] = [assetsAt("to", "from"), assetsAt("from", "to")];
  const kept = edges.filter(
    ({ from, to }) => chosen.has(from) || chosen.has(to) || updated.has(from) || awaited.has(to),
  );
  const ends = new Set(kept.flatMap(({ from, to }) => [from, to]));
  return { nodes: nodes.filter(({ key }) => ends.has(key)), edges: kept };
}

/** The parts that no edge joins, the largest first. */
export function clustersOf({ nodes, edges }: Network): Network[] {
  const indexes = new Map(nodes.map(({ key }, index) => [key, index]));
  const sets = new DisjointSets(nodes.length);
  for (const { from, to } of edges) sets.join(indexes.get(from)!, indexes.get(to)!);
  const leaderOf = (key: string): number => sets.find(indexes.get(key)!);
  const [nodesOf, edgesOf] = [new Map<number, MapNode[]>(), new Map<number, MapEdge[]>()];
  for (const node of nodes) addUnder(nodesOf, leaderOf(node.key), node);
  for (const edge of edges) addUnder(edgesOf, leaderOf(edge.from), edge);
  return Array.from(nodesOf, ([leader, nodes]) => ({ nodes, edges: edgesOf.get(leader)! })).sort(
    (a, b) => b.nodes.length - a.nodes.length,
  );
}
