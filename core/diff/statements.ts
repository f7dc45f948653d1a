// A file that explains one change may hold a second. This finds the changed statements that explain nothing.

import type { SurveyedStatement } from "../code/survey.ts";
import type { DagGraph } from "../graph/graph.ts";
import { filesThatMaySee } from "../project/importers.ts";
import { unlessUnreadable } from "../project/project.ts";
import { Lines } from "../source/lines.ts";
import type { Span } from "../source/text-edit.ts";
import { quote } from "../words.ts";
import type { DagDiff } from "./diff.ts";
import { linesOnlyIn } from "./excerpts.ts";
import type { Source, Version } from "./versions.ts";

export interface StatementsSide {
  evaluation: Version["evaluation"];
  source: Source;
  /** By path. */
  statements: Map<string, SurveyedStatement[]>;
  /** Where a task's code was seen to differ. */
  inCode: Span[];
}

/** The calls behind whatever a comparison found to differ in the Dag's facts. */
function callsBehind(dag: DagGraph, { options, tasks, taskChanges, groups, edges }: DagDiff): number[] {
  const redrawn = [...edges.added, ...edges.removed];
  const ids = new Set([
    ...tasks.added,
    ...tasks.removed,
    ...taskChanges.flatMap(({ task, changes }) => (changes.length > 0 ? task : [])),
    ...redrawn.flatMap(({ from, to }) => [from, to]),
  ]);
  if (ids.size + options.length + groups.added.length + groups.removed.length === 0) return [];
  return [
    ...[dag, ...dag.groups].flatMap(({ declared }) => declared),
    ...dag.tasks.flatMap(({ id, declared, called }) => (ids.has(id) ? [...declared, ...(called ?? [])] : [])),
    ...(redrawn.length > 0 ? dag.declaredEdges.flatMap(({ drawn }) => drawn.flat()) : []),
  ];
}

function spansBehind({ dags, sites = [] }: Version["evaluation"], diffs: DagDiff[]): Span[] {
  const byId = new Map(diffs.map((diff) => [diff.id, diff]));
  const calls = dags.flatMap((dag) => (byId.has(dag.id) ? callsBehind(dag, byId.get(dag.id)!) : []));
  return [...new Set(calls)]
    .flatMap((at) => sites[at] ?? [])
    .map(({ file, head }) => ({ file, start: head, end: head + 1 }));
}

/** The words in the other files that a changed declaration may have reached `path` through. */
function wordsAround(path: string, { evaluation, source }: StatementsSide, declaring: Set<string>): string[] {
  if ([...declaring].every((file) => file === path)) return [];
  const entries = new Set(evaluation.dags.map(({ entry }) => entry));
  const seeing = [...filesThatMaySee(source.files, [path])].filter((file) => file !== path);
  if (!seeing.some((file) => declaring.has(file))) return [];
  return seeing
    .filter((file) => declaring.has(file) || !entries.has(file))
    .flatMap((file) => unlessUnreadable(() => source.files.get(file))?.match(/[\p{ID_Continue}$]+/gu) ?? []);
}

function firstIdlePlace(path: string, sides: StatementsSide[], declarations: Span[][]): string | undefined {
  const [olds, news] = sides.map(({ statements }) => statements.get(path));
  if (!olds || !news) return undefined;
  const open = new Set([...olds, ...news]);
  const names = new Set<string>();
  const account = (statement: SurveyedStatement): void => {
    open.delete(statement);
    for (const name of statement.names) names.add(name);
  };
  for (const [at, side] of sides.entries()) {
    const spans = [...declarations[at]!, ...side.inCode].filter(({ file }) => file === path);
    for (const statement of side.statements.get(path)!)
      if (spans.some(({ start, end }) => start < statement.end && statement.start < end)) account(statement);
    const declaring = new Set(declarations[at]!.map(({ file }) => file));
    for (const word of wordsAround(path, side, declaring)) names.add(word);
  }
  for (let count = 0; count !== open.size; ) {
    count = open.size;
    for (const statement of [...open].reverse())
      if (statement.sets.some((name) => names.has(name))) account(statement);
  }
  const idleIn = (own: SurveyedStatement[], others: SurveyedStatement[]) =>
    linesOnlyIn(own, others, ({ fingerprint }) => fingerprint).find((each) => open.has(each));
  const [came, went] = [idleIn(news, olds), idleIn(olds, news)];
  if (!came && !went) return undefined;
  const line = new Lines(sides[came ? 1 : 0]!.source.files.get(path)!).lineAt((came ?? went)!.start);
  return came ? `line ${line}` : `what was line ${line}`;
}

/**
 * A sentence for each file that has such a statement. One is accounted for if it holds changed code of a task or a call
 * behind a changed fact, or if it sets a name that such a statement uses, at any remove.
 */
export function idleChanges(paths: string[], sides: StatementsSide[], diffs: DagDiff[]): string[] {
  const declarations = sides.map(({ evaluation }) => spansBehind(evaluation, diffs));
  return paths.flatMap((path) => {
    const place = firstIdlePlace(path, sides, declarations);
    return place ? `${quote(path)} also changed at ${place}, and no Dag was seen to change with that.` : [];
  });
}
