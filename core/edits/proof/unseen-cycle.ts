// An edge that is harmless here may close a cycle with those that only another environment draws.

import { addUnder, groupBy } from "../../lists-by-key.ts";
import type { Step } from "../step.ts";
import type { DagShape } from "./shape.ts";

/** An id, or the call that would make a task which the trial did not. */
export type End = string | object;

export interface Link<Code> {
  from: End;
  to: End;
  /** The code that draws it, if the trial did not. */
  unseen?: Code;
}

/** Paths are sought with each group as two places: it is entered by its id, and left by its exit. */
const exitOf = (groups: Set<End>, end: End): End => (groups.has(end) ? `\0${end}` : end);

const membership = (groups: Set<End>, id: string, group: string): Link<never>[] => [
  { from: group, to: id },
  { from: exitOf(groups, id), to: exitOf(groups, group) },
];

/** The first unseen link of a path that leads from the end of `link` back to its start. */
function unseenOnWayBack<Code>(leaving: Map<End, Link<Code>[]>, link: Link<Code>): Code | undefined {
  const reached = new Map<End, Code | undefined>([[link.to, undefined]]);
  for (const [end, earlier] of reached)
    for (const { to, unseen } of leaving.get(end) ?? [])
      if (!reached.has(to)) reached.set(to, earlier ?? unseen);
  return reached.get(link.from);
}

/** The steps that are not here order no tasks that were not in that order before. */
function linksAddedBy(groups: Set<End>, step: Step): Link<never>[] {
  const edge = ({ from, to }: Link<never>): Link<never>[] => [{ from: exitOf(groups, from), to }];
  switch (step.type) {
    case "add-order-edge":
    case "add-data-edge":
    case "add-branch-edge":
      return edge(step);
    case "move-order-edge":
      return edge({ ...step, [step.end]: step.id });
    case "move-nodes":
      return step.ids.flatMap((id) => (step.group === null ? [] : membership(groups, id, step.group)));
    default:
      return [];
  }
}

/**
 * The code with which `steps`, which lead from `before` to `after`, could make a cycle. Each language
 * finds its own unseen links, by the ids of `before`.
 */
export function culpritOfCycle<Code>(
  before: DagShape,
  after: DagShape,
  steps: Step[],
  findUnseen: () => Link<Code>[],
): Code | undefined {
  const moved = new Set(steps.flatMap((step) => (step.type === "move-nodes" ? step.ids : [])));
  // A move changes ids, and no declared edge.
  const dag = moved.size > 0 ? before : after;
  const groups = new Set<End>(dag.groups.map(({ id }) => id));
  const added = steps.flatMap((step) => linksAddedBy(groups, step));
  const unseen = added.length > 0 ? findUnseen() : [];
  if (unseen.length === 0) return undefined;
  const leaving = groupBy([...dag.declaredEdges, ...unseen], (link) => exitOf(groups, link.from));
  const kept = [...dag.groups, ...dag.tasks.map(({ id, group }) => ({ id, parent: group }))].flatMap(
    ({ id, parent }) => (parent === null || moved.has(id) ? [] : membership(groups, id, parent)),
  );
  for (const link of [...kept, ...added]) addUnder(leaving, link.from, link);
  return added.map((link) => unseenOnWayBack(leaving, link)).find(Boolean);
}

export function cycleElsewhere(quotedCode: string): string {
  return `With ${quotedCode}, this could make a cycle in another environment. Change it in the code.`;
}
