import type { LayoutInput } from "./types.ts";

/** Distances in pixels. "Main" is the axis along which edges flow, and "cross" is the other. */
export const SPACING = {
  /** Between neighbours in a column. */
  node: 24,
  track: 12,
  nodeToTrack: 18,
  label: 4,
  /** Between a group's border and its members. */
  padding: 16,
  belowTitle: 8,
  /** The least and most room for the curves between two columns. */
  curve: 44,
  widestCurve: 420,
  /** That room grows in steps of this size as its edges get steeper, so that most edits leave it alone. */
  widening: 16,
  /** The same room where no edge bends. */
  straight: 44,
  /** The straight run into a port, which holds the arrowhead. */
  arrow: 12,
  /** How far an edge that runs backwards swings out as it turns. */
  turn: 24,
  component: 48,
} as const;

export type Spacing = Record<keyof typeof SPACING, number>;

const TIGHT: Spacing = {
  ...SPACING,
  node: 10,
  track: 8,
  nodeToTrack: 10,
  padding: 12,
  belowTitle: 2,
  curve: 22,
  straight: 10,
  component: 20,
  widening: 8,
};

export const spacingOf = ({ tight }: LayoutInput): Spacing => (tight ? TIGHT : SPACING);
