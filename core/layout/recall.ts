import { isLeftToRight, type LayeredGraph } from "./layered-graph.ts";
import type { Box, Layout, LayoutInput } from "./types.ts";

/** What the previous layout says about the items of a new graph. */
export interface Recall {
  /** Per node and group: its box, if it had one. */
  boxes: (Box | undefined)[];
  /** Per item: the cross position of its centre, guessed for those that are new. */
  centre: Float64Array;
  /** Per item: 1 if it is new or on a new edge. */
  changed: Uint8Array;
  changedCount: number;
  /** Whether there are as many edges as before. */
  keepsEdges: boolean;
}

export function sameInput(a: LayoutInput, b: LayoutInput): boolean {
  const same = <T>(these: T[], those: T[], equal: (x: T, y: T) => boolean): boolean =>
    these.length === those.length && these.every((item, index) => equal(item, those[index]!));
  return (
    a.direction === b.direction &&
    a.tight === b.tight &&
    same(
      a.nodes,
      b.nodes,
      (x, y) => x.id === y.id && x.width === y.width && x.height === y.height && x.group === y.group,
    ) &&
    same(a.groups, b.groups, (x, y) => x.id === y.id && x.parent === y.parent && x.minWidth === y.minWidth) &&
    same(
      a.edges,
      b.edges,
      (x, y) =>
        x.from === y.from &&
        x.to === y.to &&
        x.fromPort === y.fromPort &&
        x.toPort === y.toPort &&
        x.label?.width === y.label?.width &&
        x.label?.height === y.label?.height,
    )
  );
}

export function recall(graph: LayeredGraph, previous: Layout): Recall {
  const { input, links, edgeStart, itemCount } = graph;
  const horizontal = isLeftToRight(graph);
  const oldBoxes = [...previous.nodes, ...previous.groups];
  const match = matchItems(input, previous.input);
  const boxes = Array.from(match, (old) => oldBoxes[old]);
  const centre = new Float64Array(itemCount).fill(Number.NaN);
  boxes.forEach((box, item) => {
    if (box) centre[item] = horizontal ? box.y + box.height / 2 : box.x + box.width / 2;
  });

  // Edges of one pair are matched in their order, so each entry is the first that is still free.
  const oldEdges = previous.input.edges;
  const firstOfPair = new Map<number, number>();
  const nextOfPair = new Int32Array(oldEdges.length);
  for (let edge = oldEdges.length - 1; edge >= 0; edge--) {
    const pair = oldEdges[edge]!.from * oldBoxes.length + oldEdges[edge]!.to;
    nextOfPair[edge] = firstOfPair.get(pair) ?? -1;
    firstOfPair.set(pair, edge);
  }
  const changed = new Uint8Array(itemCount);
  input.edges.forEach(({ from, to }, edge) => {
    const source = boxes[from];
    const pair = match[from]! * oldBoxes.length + match[to]!;
    const old = source && boxes[to] ? (firstOfPair.get(pair) ?? -1) : -1;
    if (!source || old < 0) {
      changed[from] = changed[to] = 1;
      return;
    }
    firstOfPair.set(pair, nextOfPair[old]!);
    const lanes = previous.edges[old]!.lanes ?? [];
    const origin = horizontal ? source.y : source.x;
    const returnTrack = graph.returns.get(edge);
    if (returnTrack !== undefined && lanes.length > 0) centre[returnTrack] = origin + lanes[0]!;
    for (let lane = 0; lane < Math.min(lanes.length, edgeStart[edge + 1]! - edgeStart[edge]! - 1); lane++) {
      centre[links.to[edgeStart[edge]! + lane]!] = origin + lanes[lane]!;
    }
  });
  let changedCount = 0;
  for (let item = 0; item < itemCount; item++) {
    if (Number.isNaN(centre[item])) changed[item] = 1;
    changedCount += changed[item]!;
  }
  guessCentres(graph, centre);
  return { boxes, centre, changed, changedCount, keepsEdges: input.edges.length === oldEdges.length };
}

/**
 * Per node and group: its number in the old input, or -1. Both share one set of ids, so a group that opens is where
 * its collapsed node was. A new id in the place of one that is gone is a rename, as happens on every key typed in it.
 */
function matchItems(input: LayoutInput, old: LayoutInput): Int32Array {
  const oldItems = [...old.nodes, ...old.groups];
  const unclaimed = new Map(oldItems.map(({ id }, item) => [id, item]));
  const claim = (id: string): number => {
    const item = unclaimed.get(id) ?? -1;
    unclaimed.delete(id);
    return item;
  };
  const match = new Int32Array([...input.nodes, ...input.groups].map(({ id }) => claim(id)));
  if (input.nodes.length !== old.nodes.length || input.groups.length !== old.groups.length) return match;
  return match.map((found, item) => (found < 0 ? claim(oldItems[item]!.id) : found));
}

/** A new node goes just after the one declared before it, if they share a column; else an item follows its links. */
function guessCentres(
  { links, first, parent, firstGroup, firstTrack }: LayeredGraph,
  centre: Float64Array,
): void {
  const follow = (item: number, known: number): void => {
    if (Number.isNaN(centre[item])) centre[item] = centre[known]!;
  };
  for (let node = 1; node < firstGroup; node++) {
    if (first[node] === first[node - 1] && parent[node] === parent[node - 1]) follow(node, node - 1);
  }
  for (let link = 0; link < links.from.length; link++) follow(links.to[link]!, links.from[link]!);
  for (let link = links.from.length - 1; link >= 0; link--) follow(links.from[link]!, links.to[link]!);
  for (let node = 0; node < firstGroup; node++) if (parent[node]! >= 0) follow(parent[node]!, node);
  for (let group = firstTrack - 1; group >= firstGroup; group--)
    if (parent[group]! >= 0) follow(parent[group]!, group);
}
