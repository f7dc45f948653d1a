export type Direction = "LR" | "TB";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface LayoutNode {
  /** Matches the node with its place in the previous layout. */
  id: string;
  width: number;
  height: number;
  /** Index into `groups`, or -1. */
  group: number;
}

/** An open group. A collapsed one is given as a node. */
export interface LayoutGroup {
  id: string;
  /** Index into `groups`, lower than the group's own, or -1. */
  parent: number;
  /** Room that its title needs. */
  minWidth: number;
}

export interface LayoutEdge {
  /** Indexes into `nodes`. */
  from: number;
  to: number;
  /** Where it meets the node's side: from the top edge (LR) or the left edge (TB). */
  fromPort: number;
  toPort: number;
  label?: { width: number; height: number };
}

export interface LayoutInput {
  direction: Direction;
  /** Leaves less room between nodes. */
  tight?: boolean;
  nodes: LayoutNode[];
  groups: LayoutGroup[];
  /** May hold cycles, as collapsing groups can make them. */
  edges: LayoutEdge[];
}

export interface Route {
  /** x, y pairs from port to port. `routeSegments` turns them into curves. */
  points: ArrayLike<number>;
  label?: Box;
  /** Where its straight stretches lie across the flow, from its source's edge. The next layout keeps to them. */
  lanes?: number[];
}

/** Absolute coordinates. Each list is parallel to the input's. */
export interface Layout {
  input: LayoutInput;
  nodes: Box[];
  groups: Box[];
  edges: Route[];
  bounds: Box;
  /** The layouts that led to it, newest first, so that an undo or a reopened group gets its old picture back. */
  earlier?: Layout[];
}

/** The height kept free for a group's title. */
export const GROUP_HEADER = 30;
