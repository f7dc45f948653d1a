// An edge that is harmless here may close a cycle with those that only another environment draws.

import { addUnder } from "../../lists-by-key.ts";
import type { DagShape } from "./shape.ts";

/** An id, or the call that would make a task which the trial did not. */
export type End = string | object;

export interface Link<Code> {
  from: End;
  to: End;
  /** The code that draws it, if the trial did not. */
  unseen?: Code;
}

/** The first unseen link of a path, if there is a path and it needs one. A group is entered and left through its members. */
function unseenOnPath<Code>(
  dag: DagShape,
  links: Link<Code>[],
  start: string,
  goal: string,
): Code | undefined {
  const groups = new Set<End>(dag.groups.map(({ id }) => id));
  const exitOf = (end: End): End => (groups.has(end) ? `\0${end}` : end);
  const leaving = new Map<End, Link<Code>[]>();
  for (const link of links) addUnder(leaving, exitOf(link.from), link);
  for (const { id, parent } of [
    ...dag.groups,
    ...dag.tasks.map(({ id, group }) => ({ id, parent: group })),
  ]) {
    if (parent === null) continue;
    addUnder(leaving, parent, { from: parent, to: id });
    addUnder(leaving, exitOf(id), { from: id, to: exitOf(parent) });
  }
  const reached = new Map<End, Code | undefined>([[start, undefined]]);
  for (const [end, earlier] of reached)
    for (const { to, unseen } of leaving.get(end) ?? [])
      if (!reached.has(to)) reached.set(to, earlier ?? unseen);
  return reached.get(exitOf(goal));
}

/** The code with which a new edge of `dag` could make a cycle. Each language finds its own `unseen` links. */
export function culpritOfCycle<Code>(
  dag: DagShape,
  unseen: Link<Code>[],
  { from, to }: { from: string; to: string },
): Code | undefined {
  return unseen.length === 0
    ? undefined
    : unseenOnPath<Code>(dag, [...dag.declaredEdges, ...unseen], to, from);
}

export function cycleElsewhere(quotedCode: string): string {
  return `With ${quotedCode}, this edge could make a cycle in another environment. Draw it in the code.`;
}
