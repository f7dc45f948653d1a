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
  /** The straight run into a port, which holds the arrowhead. */
  arrow: 12,
  /** How far an edge that runs backwards swings out as it turns. */
  turn: 24,
  component: 48,
} as const;

/** What differs in a tight layout. `straight` is the room between two columns that no edge bends in. */
export const TIGHT = { node: 10, nodeToTrack: 10, track: 8, curve: 32, straight: 10 } as const;
