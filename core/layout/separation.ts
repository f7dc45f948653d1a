import { type Buckets, bucketBy } from "./buckets.ts";
import type { LayeredGraph } from "./layered-graph.ts";
import type { Spacing } from "./spacing.ts";

/** Siblings to be placed together, numbered from 0 in their cross order. */
export interface Siblings {
  count: number;
  /** Columns, counted from the first that they use. */
  first: Int32Array;
  last: Int32Array;
  thickness: Float64Array;
  isTrack: Uint8Array;
  starting: Buckets;
  ending: Buckets;
}

export function siblingsOf(graph: LayeredGraph, items: Int32Array): Siblings {
  const count = items.length;
  let origin = graph.columnCount;
  let end = 0;
  for (let i = 0; i < count; i++) {
    origin = Math.min(origin, graph.first[items[i]!]!);
    end = Math.max(end, graph.last[items[i]!]! + 1);
  }
  const first = new Int32Array(count);
  const last = new Int32Array(count);
  const thickness = new Float64Array(count);
  const isTrack = new Uint8Array(count);
  for (let i = 0; i < count; i++) {
    const item = items[i]!;
    first[i] = graph.first[item]! - origin;
    last[i] = graph.last[item]! - origin;
    thickness[i] = graph.thickness[item]!;
    isTrack[i] = item >= graph.firstTrack ? 1 : 0;
  }
  return {
    count,
    first,
    last,
    thickness,
    isTrack,
    starting: bucketBy(first, end - origin),
    ending: bucketBy(last, end - origin),
  };
}

/** Rule `r` keeps the start of `lower[r]` at least `distance[r]` past the start of `upper[r]`. */
export interface Separation {
  upper: number[];
  lower: number[];
  distance: number[];
  /** How many siblings run on past each one's start, and its end, on the upper side. */
  passingStart: Int32Array;
  passingEnd: Int32Array;
}

/** At most two rules for each sibling, however many columns it spans. */
export function separate(
  { count, thickness, isTrack, starting, ending }: Siblings,
  spacing: Spacing,
): Separation {
  const rules: Separation = {
    upper: [],
    lower: [],
    distance: [],
    passingStart: new Int32Array(count),
    passingEnd: new Int32Array(count),
  };
  const clearances = [spacing.node, spacing.nodeToTrack, spacing.track];
  const keepApart = (upper: number, lower: number): void => {
    rules.upper.push(upper);
    rules.lower.push(lower);
    rules.distance.push(thickness[upper]! + clearances[isTrack[upper]! + isTrack[lower]!]!);
  };
  const present = new Int32Array(count);
  let size = 0;
  const placeOf = (sibling: number): number => {
    let low = 0;
    for (let high = size; low < high; ) {
      const middle = (low + high) >> 1;
      if (present[middle]! < sibling) low = middle + 1;
      else high = middle;
    }
    return low;
  };

  for (let column = 0; column + 1 < starting.start.length; column++) {
    const firstNew = starting.start[column]!;
    const endNew = starting.start[column + 1]!;
    for (let i = firstNew; i < endNew; i++) {
      const sibling = starting.members[i]!;
      const place = placeOf(sibling);
      rules.passingStart[sibling] = place - (i - firstNew);
      if (place > 0) keepApart(present[place - 1]!, sibling);
      if (place < size) {
        const next = present[place]!;
        if (i + 1 === endNew || starting.members[i + 1]! > next) keepApart(sibling, next);
        present.copyWithin(place + 1, place, size);
      }
      present[place] = sibling;
      size++;
    }
    const firstOld = ending.start[column]!;
    for (let i = ending.start[column + 1]! - 1; i >= firstOld; i--) {
      const sibling = ending.members[i]!;
      const place = placeOf(sibling);
      rules.passingEnd[sibling] = place - (i - firstOld);
      if (place < --size) present.copyWithin(place, place + 1, size + 1);
    }
  }
  return rules;
}
