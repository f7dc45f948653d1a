// A comparison in words, for the command, a pull request and the page alike.

import { type Edge, edgeKey, type JsonValue } from "../graph/graph.ts";
import { addUnder } from "../lists-by-key.ts";
import type { Mark } from "../scene/marks.ts";
import { shorten } from "../scene/names.ts";
import { plural } from "../words.ts";
import type { CodeDifference } from "./code.ts";
import type { SettingChange } from "./compare.ts";
import type { DagDiff } from "./diff.ts";
import { innermost, linesOnlyIn, whereTheyDiffer } from "./excerpts.ts";
import type { ProjectDiff } from "./versions.ts";

export interface ChangeLine {
  mark: Mark;
  /** Plain text, on one line unless an id holds a line break. */
  text: string;
  /** The lines of code or of a long value that differ. One with no mark counts those left out. */
  excerpt?: { mark?: Mark; text: string }[];
}

export const NO_CHANGE = "No change to tasks, edges, options or behaviour.";
export const INCOMPLETE = "Not every case was played, so behaviour may differ in more ways.";
export const UNEXPLAINED = "These files changed, and no Dag was seen to change with them:";

const MOST = { excerptLines: 6, width: 120, ids: 8 };

type Told = Omit<ChangeLine, "mark">;

function excerptOf(removed: string[], added: string[]): ChangeLine["excerpt"] {
  const side = (mark: Mark, own: string[], others: string[]) =>
    own
      .slice(0, MOST.excerptLines)
      .map((text, at) => ({ mark, text: whereTheyDiffer(text, others[at] ?? "", MOST.width)[0] }));
  const shown = [...side("removed", removed, added), ...side("added", added, removed)];
  const more = removed.length + added.length - shown.length;
  return more > 0 ? [...shown, { text: `… and ${plural(more, "more line")}` }] : shown;
}

/** A text of several lines, or a long list, as the lines that can be told apart. */
function rowsOf(value: JsonValue | undefined): string[] | undefined {
  if (Array.isArray(value)) return value.map((item) => JSON.stringify(item));
  return typeof value === "string"
    ? value
        .split("\n")
        .map((row) => row.trim())
        .filter(Boolean)
    : undefined;
}

function settingText({ name, before, after }: SettingChange): Told {
  const unset = /^(?:input |group$)|\./.test(name) ? "(none)" : "(default)";
  const [old, now] = [before, after].map((value) => (value === undefined ? unset : JSON.stringify(value)));
  const words = (value: JsonValue | undefined) =>
    typeof value === "string" && value.trim().split(/\s+/).join(" ");
  if (old === now) return { text: `${name}: a secret in it changed` };
  if (old!.length > MOST.width && words(before) && words(before) === words(after))
    return { text: `${name}: only in its spaces and line breaks` };
  const [olds, news] = [rowsOf(before), rowsOf(after)];
  if (olds && news && olds.length + news.length > 2 && old!.length + now!.length > MOST.width) {
    const excerpt = excerptOf(linesOnlyIn(olds, news, String), linesOnlyIn(news, olds, String));
    if (excerpt!.length > 0) return { text: name, excerpt };
  }
  return { text: `${name}: ${whereTheyDiffer(old!, now!).join(" → ")}` };
}

function codeText({ name, status, argument, file, line, removed, added }: CodeDifference): Told {
  const own = /^the (?:value|function)$/.test(name) ? "" : name;
  const whole = `${argument ? `${argument} ` : ""}${status === "added" ? "now" : "no longer"} uses ${name}`;
  if (status === "removed" && own) return { text: whole };
  if (status === "added" && own) return { text: `${whole}, ${file}:${line}`, excerpt: excerptOf([], added) };
  const what =
    name === file
      ? "file"
      : argument
        ? `${argument}${own && `: code of ${own}`},`
        : `code${own && ` of ${own}`},`;
  return { text: `${what} ${file}:${line}`, excerpt: excerptOf(removed, added) };
}

const told = (changes: SettingChange[], code: CodeDifference[]): Told[] => [
  ...changes.flatMap(innermost).map(settingText),
  ...code.map(codeText),
];

function edgeDetail({ kind, input, side, label }: Edge): string {
  const what = input === undefined ? (side ?? kind) : `input ${input}`;
  return label === undefined ? what : `${what}, labelled ${JSON.stringify(label)}`;
}

export function idList(ids: string[]): string {
  const more = ids.length - MOST.ids;
  return more > 1 ? `${ids.slice(0, MOST.ids).join(", ")} and ${more} more` : ids.join(", ");
}

const tasksNamed = (ids: string[]): string => `${ids.length > 1 ? "tasks" : "task"} ${idList(ids)}`;

/** Tasks that change alike share a line. */
function taskLines({ taskChanges }: DagDiff): Told[] {
  const alike = new Map<string, string[]>();
  for (const { task, changes, code } of taskChanges)
    for (const each of told(changes, code)) addUnder(alike, JSON.stringify(each), task);
  return Array.from(alike, ([json, ids]): Told => {
    const each: Told = JSON.parse(json);
    return { ...each, text: `${tasksNamed([...new Set(ids)])}: ${each.text}` };
  });
}

/** What changed in one Dag, a line for each thing. */
export function changeLines(diff: DagDiff): ChangeLine[] {
  const { status, options, code, tasks, groups, renamed } = diff;
  const lines = (mark: Mark, all: (string | Told)[]): ChangeLine[] =>
    all.map((each) => ({ mark, ...(typeof each === "string" ? { text: each } : each) }));
  if (status === "removed") return lines(status, tasks.removed.length > 0 ? [tasksNamed(tasks.removed)] : []);
  if (diff.renamedFrom !== undefined) return lines("changed", [...told(options, code), ...taskLines(diff)]);

  const newIds = new Map(renamed.map(({ from, to }) => [from, to]));
  const renamedIds = new Set(renamed.flatMap(({ from, to }) => [from, to]));
  const keyOf = (edge: Edge): string =>
    edgeKey({ ...edge, from: newIds.get(edge.from) ?? edge.from, to: newIds.get(edge.to) ?? edge.to });
  const old = new Map(diff.edges.removed.map((edge) => [keyOf(edge), edge]));
  const redrawn = new Set(diff.edges.added.map(keyOf).filter((key) => old.has(key)));
  const ends = ({ from, to }: Edge): string => `edge ${from} → ${to}`;
  const bothWays = (mark: "added" | "removed"): ChangeLine[] =>
    lines(mark, [
      ...groups[mark].map((id) => `group ${id}`),
      ...tasks[mark].filter((id) => !renamedIds.has(id)).map((id) => `task ${id}`),
      ...diff.edges[mark]
        .filter((edge) => !redrawn.has(keyOf(edge)))
        .map((edge) => `${ends(edge)} (${edgeDetail(edge)})`),
    ]);
  const relabelled = diff.edges.added.flatMap((edge) => {
    const [before, after] = [old.get(keyOf(edge)) ?? edge, edge].map(edgeDetail);
    return before === after ? [] : [`${ends(edge)}: (${before}) → (${after})`];
  });
  return [
    ...(status === "added"
      ? lines(
          status,
          options.map(({ name, after }) => `${name}: ${shorten(JSON.stringify(after), MOST.width)}`),
        )
      : lines("changed", told(options, code))),
    ...bothWays("added"),
    ...bothWays("removed"),
    ...lines("changed", [
      ...renamed.map(({ from, to }) => `task ${from} is renamed to ${to}`),
      ...taskLines(diff),
      ...relabelled,
    ]),
  ];
}

/** What is told of one Dag, or of several that change in just the same way. */
export interface Section {
  diffs: DagDiff[];
  /** "changed", or "added, as a rename of …". */
  status: string;
  lines: ChangeLine[];
  effects: string[];
  behaviour: string[];
}

/** An excerpt is shown the first time that its change is told. */
export function sectionsOf({ dags }: Pick<ProjectDiff, "dags">): Section[] {
  const sections = new Map<string, Section>();
  for (const diff of dags.filter(({ status }) => status !== "unchanged")) {
    const told = {
      status: diff.renamedFrom === undefined ? diff.status : `added, as a rename of ${diff.renamedFrom}`,
      lines: changeLines(diff),
      effects: diff.effects,
      behaviour: diff.behaviourComplete ? diff.behaviour : [...diff.behaviour, INCOMPLETE],
    };
    const key = JSON.stringify(told);
    if (!sections.has(key)) sections.set(key, { diffs: [], ...told });
    sections.get(key)!.diffs.push(diff);
  }
  const shown = new Set<string>();
  for (const line of [...sections.values()].flatMap(({ lines }) => lines)) {
    const key = JSON.stringify([/\S+:\d+$/.exec(line.text)?.[0] ?? shown.size, line.excerpt]);
    if (shown.has(key)) line.excerpt = undefined;
    shown.add(key);
  }
  return [...sections.values()];
}

/** One sentence on the whole. It says "No change" only if nothing is left open. */
export function verdictOf({ dags, unexplained, unseen, problems, lacking }: ProjectDiff): string {
  const counts = (["changed", "added", "removed", "unchanged"] as const)
    .map((status) => ({ status, count: dags.filter((diff) => diff.status === status).length }))
    .filter(({ count }) => count > 0);
  if (counts.some(({ status }) => status !== "unchanged"))
    return `${counts.map(({ status, count }, at) => `${at === 0 ? plural(count, "Dag") : count} ${status}`).join(", ")}.`;
  if (dags.length === 0 && problems.length > 0) return "No Dag could be compared.";
  if (unexplained.length + unseen.length === 0) return NO_CHANGE;
  const caveat = lacking ? "as far as Airflow's API tells" : "but not all of the change is accounted for";
  return `Nothing was seen to differ in ${plural(dags.length, "Dag")}, ${caveat}.`;
}
