type Direction = "upstream" | "downstream";

interface Weighted extends Record<Direction, number[]> {
  index: number;
  options: { priorityWeight: number };
}

/** The given tasks and all that can be reached from them in one direction, as indexes. */
export function reachable(tasks: readonly Weighted[], from: number[], direction: Direction): Set<number> {
  const found = new Set(from);
  for (const index of found) for (const next of tasks[index]![direction]) found.add(next);
  return found;
}

/**
 * For each task, its own weight plus that of everything it reaches, each counted once. Reachability is
 * worked out for 32 tasks at a time, as bits, which keeps a Dag of 20,000 tasks within a second.
 */
export function summedWeights(tasks: readonly Weighted[], direction: Direction): Float64Array {
  const order = farEndFirst(tasks, direction);
  const place = new Int32Array(tasks.length);
  order.forEach((index, at) => {
    place[index] = at;
  });
  // All links in one array, since the loop below passes over them once for every 32 tasks.
  const links = Int32Array.from(
    order.flatMap((index) => tasks[index]![direction].map((next) => place[next]!)),
  );
  const starts = new Int32Array(order.length + 1);
  order.forEach((index, at) => {
    starts[at + 1] = starts[at]! + tasks[index]![direction].length;
  });

  const sums = new Float64Array(tasks.length);
  const reached = new Int32Array(tasks.length);
  const byteSums = new Float64Array(4 * 256);
  for (let first = 0; first < order.length; first += 32) {
    for (let bit = 0; bit < 32; bit++) {
      const weight = tasks[order[first + bit] ?? -1]?.options.priorityWeight ?? 0;
      const base = (bit >> 3) * 256;
      const high = 1 << (bit & 7);
      for (let low = 0; low < high; low++) byteSums[base + high + low] = byteSums[base + low]! + weight;
    }
    reached.fill(0, Math.max(0, first - 32), first);
    for (let at = first; at < order.length; at++) {
      let bits = at < first + 32 ? 1 << (at - first) : 0;
      for (let link = starts[at]!; link < starts[at + 1]!; link++) bits |= reached[links[link]!]!;
      reached[at] = bits;
      if (bits === 0) continue;
      sums[at]! +=
        byteSums[bits & 255]! +
        byteSums[256 + ((bits >> 8) & 255)]! +
        byteSums[512 + ((bits >> 16) & 255)]! +
        byteSums[768 + (bits >>> 24)]!;
    }
  }
  return Float64Array.from(place, (at) => sums[at]!);
}

/** Task indexes, each after all that it reaches. */
function farEndFirst(tasks: readonly Weighted[], direction: Direction): number[] {
  const back = direction === "downstream" ? "upstream" : "downstream";
  const waiting = tasks.map((task) => task[direction].length);
  const order = tasks.filter((task) => waiting[task.index] === 0).map((task) => task.index);
  for (const index of order) {
    for (const previous of tasks[index]![back]) if (--waiting[previous]! === 0) order.push(previous);
  }
  return order;
}
