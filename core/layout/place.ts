import { align, extentOf, type Ties } from "./align.ts";
import { bucket, bucketBy } from "./buckets.ts";
import { centreFans } from "./centre.ts";
import { isLeftToRight, type LayeredGraph } from "./layered-graph.ts";
import { liftToSiblings } from "./nesting.ts";
import { separate, siblingsOf } from "./separation.ts";
import { spacingOf } from "./spacing.ts";
import { tidy } from "./tidy.ts";
import { GROUP_HEADER } from "./types.ts";

/**
 * The cross position at which each item starts, given all items in cross order. Groups are placed from the inside
 * out and then moved as rigid boxes, so that nothing outside can stretch one.
 */
export function place(graph: LayeredGraph, sequence: Int32Array): Float64Array {
  const { parent, component, firstGroup, firstTrack, thickness, links } = graph;
  const groupCount = firstTrack - firstGroup;
  // Each group is a scope, and so is the top level of each component.
  const scopeCount = groupCount + graph.componentStart.length - 1;
  const scopeOf = parent.map((group, item) =>
    group < 0 ? groupCount + component[item]! : group - firstGroup,
  );
  const members = bucketBy(scopeOf, scopeCount, sequence);
  const lifted = liftToSiblings(graph, links);
  const linksOf = bucketBy(
    lifted.from.map((item) => scopeOf[item]!),
    scopeCount,
  );
  const position = new Float64Array(graph.itemCount);
  const siblingIndex = new Int32Array(graph.itemCount);
  const spacing = spacingOf(graph.input);
  const horizontal = isLeftToRight(graph);

  const leaving = new Int32Array(graph.itemCount);
  const arriving = new Int32Array(graph.itemCount);
  for (let link = 0; link < links.from.length; link++) {
    if (links.isBypass[link]) continue;
    leaving[links.from[link]!]!++;
    arriving[links.to[link]!]!++;
  }

  /** Where a link meets `item`, measured from the start of the group `outer` that holds it. */
  const within = (outer: number, item: number, port: number): number => {
    let offset = port;
    for (let inner = item; inner !== outer; inner = parent[inner]!) offset += position[inner]!;
    return offset;
  };
  const gathers = (link: number): boolean =>
    arriving[links.to[link]!]! > 1 && links.toPort[link]! > links.fromPort[link]!;
  const tiesOf = (scopeLinks: Int32Array): Ties => {
    const count = scopeLinks.length;
    const ties = {
      from: new Int32Array(count),
      to: new Int32Array(count),
      shift: new Float64Array(count),
      isBypass: new Uint8Array(count),
      leavesAlone: new Uint8Array(count),
      arrivesAlone: new Uint8Array(count),
    };
    for (let tie = 0; tie < count; tie++) {
      const link = scopeLinks[tie]!;
      const source = links.from[link]!;
      const target = links.to[link]!;
      // A chain lines up by its tops or centres: by its ports it could be a staircase.
      const byPort = source >= firstTrack || target >= firstTrack || (horizontal && gathers(link));
      const fromPort = byPort ? links.fromPort[link]! : horizontal ? 0 : thickness[source]! / 2;
      const toPort = byPort ? links.toPort[link]! : horizontal ? 0 : thickness[target]! / 2;
      ties.isBypass[tie] = links.isBypass[link]!;
      ties.leavesAlone[tie] = leaving[source] === 1 ? 1 : 0;
      ties.arrivesAlone[tie] = arriving[target] === 1 ? 1 : 0;
      ties.from[tie] = siblingIndex[lifted.from[link]!]!;
      ties.to[tie] = siblingIndex[lifted.to[link]!]!;
      ties.shift[tie] =
        within(lifted.from[link]!, source, fromPort) - within(lifted.to[link]!, target, toPort);
    }
    return ties;
  };
  /** Places a scope's members from 0, and returns the room they take. */
  const arrange = (scope: number, items: Int32Array): number => {
    if (items.length < 2) return items.length === 0 ? 0 : thickness[items[0]!]!;
    for (let i = 0; i < items.length; i++) siblingIndex[items[i]!] = i;
    const siblings = siblingsOf(graph, items);
    const rules = separate(siblings, spacing);
    const ties = tiesOf(bucket(linksOf, scope));
    const placed = align(siblings, rules, ties);
    tidy(placed, siblings, rules, ties);
    centreFans(placed, siblings, rules, ties);
    const { start, end } = extentOf(placed, siblings.thickness);
    for (let i = 0; i < items.length; i++) position[items[i]!] = placed[i]! - start;
    return end - start;
  };

  for (let group = groupCount - 1; group >= 0; group--) {
    const items = bucket(members, group);
    const content = arrange(group, items);
    const size = horizontal
      ? GROUP_HEADER + spacing.belowTitle + content + spacing.padding
      : Math.max(content + 2 * spacing.padding, graph.input.groups[group]!.minWidth);
    const inset = horizontal ? GROUP_HEADER + spacing.belowTitle : (size - content) / 2;
    thickness[firstGroup + group] = size;
    for (let i = 0; i < items.length; i++) position[items[i]!]! += inset;
  }
  for (let scope = groupCount; scope < scopeCount; scope++) arrange(scope, bucket(members, scope));

  // Groups come before their members.
  for (let turn = 0; turn < graph.itemCount; turn++) {
    const item = (turn + firstGroup) % graph.itemCount;
    if (parent[item]! >= 0) position[item]! += position[parent[item]!]!;
  }
  return position;
}
