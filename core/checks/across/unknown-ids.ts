// A read, a branch or a sensor that names a task which its Dag lacks.

import { closest } from "fastest-levenshtein";
import { nearest } from "../../../sdk/nearest.ts";
import { cached } from "../../cached.ts";
import type { DagGraph, Evaluation } from "../../graph/graph.ts";
import type { Fix } from "../../graph/problem.ts";
import { reach } from "../../graph/topology.ts";
import { isWithin } from "../../mentions/in-arguments.ts";
import { COMPUTED, type Mention, respell } from "../../mentions/mention.ts";
import type { Files } from "../../project/project.ts";
import { MOST_SEARCHED, type ProjectCheck } from "./project-check.ts";

const SENTENCES: Partial<Record<Mention["role"], [does: string, result: string]>> = {
  read: ["reads an XCom of", "It will get nothing."],
  pick: ["can pick", "It fails when it does."],
  wait: ["waits for", "It cannot succeed."],
};

function isAmong(id: string, ids: Set<string>): boolean {
  if (!id.includes(COMPUTED)) return ids.has(id);
  const parts = id.split(COMPUTED);
  return [...ids].some(
    (each) =>
      each.startsWith(parts[0]!) &&
      each.endsWith(parts.at(-1)!) &&
      parts.every((part) => each.includes(part)),
  );
}

/** A slip of the id, or the same name in another group, or else the likeliest of the tasks that it could mean. */
function meantBy({ by, role, id, isGroup }: Mention, dag: DagGraph): string | undefined {
  if (isGroup)
    return nearest(
      id!,
      dag.groups.map((group) => group.id),
    );
  const isOwn = by.dag === dag.id;
  const ids = dag.tasks.map((task) => task.id).filter((each) => !(isOwn && each === by.task));
  const moved = dag.tasks.find((task) => task.name === id!.split(".").at(-1) && ids.includes(task.id));
  const related = isOwn ? reach(dag, [by.task], role === "pick" ? "downstream" : "upstream") : undefined;
  const likely = ids.filter((each) => related?.has(each) ?? true);
  return moved?.id ?? nearest(id!, ids) ?? (likely.length > 0 ? closest(id!, likely) : undefined);
}

/** Whether code that did not run declares the id, as it may in another environment. */
function mayBeDeclared(id: string, dag: DagGraph, { sites }: Evaluation, files: Files): boolean {
  const file = sites[dag.declared[0] ?? -1]?.file ?? dag.entry;
  const declarations = (files.get(file) ?? "").matchAll(/(?:\btask_id\s*=|\.task\()\s*["']([^"']+)["']/g);
  return [...declarations].some(
    ({ 1: name, index }) =>
      name === id.split(".").at(-1) &&
      !sites.some((site) => site.runs > 0 && isWithin(site, { file, start: index, end: index })),
  );
}

export const unknownTaskId: ProjectCheck = {
  code: "unknown-task-id",
  *find(project) {
    // A Dag that is outside the project, or only partly seen, may well have the task.
    const { whole, mentions, evaluation, files } = project;
    const idsByDag = new Map<DagGraph, Set<string>>();
    const isUnknown = ({ dag: dagId, id }: Mention): boolean => {
      const dag = whole.get(dagId);
      if (!dag || !id) return false;
      const ids = cached(idsByDag, dag, () => new Set([...dag.tasks, ...dag.groups].map((each) => each.id)));
      return !isAmong(id, ids);
    };
    const unknown = mentions.filter((each) => SENTENCES[each.role] && !each.mayBeUnused && isUnknown(each));

    for (const mention of unknown.slice(0, MOST_SEARCHED)) {
      const { by, role, id = "" } = mention;
      const dag = whole.get(mention.dag)!;
      if (mayBeDeclared(id, dag, evaluation, files)) continue;
      const { at, spellings } = mention.written();
      const meant = id.includes(COMPUTED) ? undefined : meantBy(mention, dag);
      const spelling = spellings.find((each) => isWithin(at, each));
      const edit = meant && spelling && respell(spelling, meant);
      const servesOthers = mentions.some(
        (other) =>
          other.id === id && other.dag !== dag.id && !isUnknown(other) && isWithin(at, other.written().at),
      );
      const fix: Fix | undefined =
        edit && !servesOthers ? { title: `Change it to "${meant}"`, edits: [edit] } : undefined;
      const [does, result] = SENTENCES[role]!;
      const lack = dag.id === by.dag ? "this Dag has" : `Dag "${dag.id}" has`;
      yield {
        severity: "warning",
        message: `"${by.task}" ${does} "${id}", but ${lack} no such ${mention.isGroup ? "group" : "task"}. ${result}${meant ? ` Did you mean "${meant}"?` : ""}`,
        ...project.placeOfSpan(at),
        ...by,
        fix,
      };
    }
  },
};
