import {
  type Dialect,
  filled,
  fixedHoles,
  helperIn,
  importedHoles,
  type Snippet,
  suffixesIn,
} from "../../edits/snippet.ts";
import type { Step } from "../../edits/step.ts";
import type { Rewrite } from "../../edits/writer.ts";
import type { JsonValue } from "../../graph/graph.ts";
import { isPython } from "../../project/paths.ts";
import type { TextEdit } from "../../source/text-edit.ts";
import { moduleFor } from "../spellings.ts";
import type { PythonText } from "../text.ts";
import { type Code, imported, moduleOfFile } from "./imports.ts";
import { armsHiding, bindingsOf, isVisible } from "./naming.ts";
import { ancestry, type PyNode, type PythonDraft } from "./syntax.ts";
import { homesFor, placesIn } from "./tasks.ts";
import {
  freshName,
  indented,
  indentUnit,
  insertAfter,
  insertLinesBefore,
  printValue,
  quoted,
} from "./writing.ts";

/** Text of several lines is written as it reads. Python gives it back with `\n` at each line's end. */
function literal(file: PythonText, value: JsonValue): string {
  if (typeof value !== "string" || !value.includes("\n")) return printValue(file, value);
  const lines = value.split("\n").map((line) => JSON.stringify(line).slice(1, -1));
  return `"""${lines.join(file.lineEnd).replace(/\\./g, (sign, at, all) => (sign === '\\"' && /[^"\\]/.test(all[at + 2] ?? '"') ? '"' : sign))}"""`;
}

/** A helper goes below the imports. */
function helperEdit(place: PyNode, lines: string[]): TextEdit {
  const top = ancestry(place).at(-1)!.body!;
  const last = top.findLast(({ node, start }) => node.startsWith("Import") && start < place.start);
  if (!last) return insertLinesBefore(ancestry(place).at(-2)!, [...lines, "", ""]);
  const gap = /^\s*/.exec(last.file.text.slice(last.file.endOfLineAt(last.end)))![0].split("\n").length - 2;
  return insertAfter(last, ["", "", ...lines, ...Array<string>(Math.max(0, 2 - gap)).fill("")]);
}

function calleeAt(source: PythonDraft, place: PyNode, { name, from }: NonNullable<Snippet["callee"]>): Code {
  if (from === place.file.path) return { code: name, edits: [] };
  return isPython(from)
    ? imported(place, name, moduleOfFile(source, from), true)
    : imported(place, name, from);
}

interface Place {
  previous: PyNode;
  /** The argument that puts a task in its Dag or group. */
  home: string | undefined;
  /** The test that it is written under. */
  turn: string | undefined;
  /** The variables of the tasks that the snippet names, by hole. */
  tasks: Record<string, string>;
}

function write(
  source: PythonDraft,
  id: string,
  snippet: Snippet,
  { previous, home, turn, tasks }: Place,
): Rewrite {
  const { file } = previous;
  const { code, helper, callee } = snippet;
  const dialect: Dialect = { indent: ["    ", indentUnit(file)], literal: (value) => literal(file, value) };
  const shared = helper && helperIn(file.code, helper);
  const newHelper = shared ? undefined : helper;
  const imports = importedHoles(newHelper ? [snippet, newHelper] : [snippet], (name, module) => {
    const from = module === "airflow" ? moduleFor(file, name, source.draft.dag.target) : module;
    const { code: text, edits } = imported(previous, name, from);
    return { text, edits };
  });
  const called = callee && calleeAt(source, previous, callee);
  const holes: Record<string, string | undefined> = {
    ...fixedHoles(snippet, id, dialect),
    ...tasks,
    ...imports.holes,
    callee: called?.code,
    home,
  };
  // A new name must not hide one that the new code reads, such as a built-in.
  let used = [file.code, ...Object.values(imports.holes), called?.code, "str ValueError RuntimeError"].join(
    " ",
  );
  const fresh = (text: string, noun: string): string => {
    const name = freshName({ code: used }, text, noun);
    used += ` ${name}`;
    return name;
  };
  holes.helper = newHelper ? fresh(newHelper.name, "request") : shared;
  for (const suffix of suffixesIn(code)) {
    const name = fresh(id + suffix, "task");
    holes[`name${suffix}`] = name;
    holes[`options${suffix}`] = [name !== id + suffix && `task_id=${quoted(file, id + suffix)}`, home]
      .filter(Boolean)
      .join(", ");
  }

  const lines = filled(code, holes, dialect);
  const all = turn ? [`if ${turn}:`, ...indented(file, lines)] : lines;
  return {
    edits: [
      ...imports.edits,
      ...(called?.edits ?? []),
      ...(newHelper ? [helperEdit(previous, filled(newHelper.code, holes, dialect))] : []),
      insertAfter(previous, ["", ...all]),
    ],
  };
}

/** With `turn`, only where that test passes. */
export function* addCode(
  source: PythonDraft,
  { task, snippets }: Step<"add-code">,
  turn?: string,
): Iterable<Rewrite> {
  for (const previous of placesIn(source, task.group)) {
    const named = Object.entries(snippets[0]!.tasks ?? {}).map(([hole, id]) => {
      const seen = bindingsOf(source, id).filter(
        (each) => isVisible(each, previous) && armsHiding(each, previous).length === 0,
      );
      return [hole, seen[0]] as const;
    });
    if (named.some(([, binding]) => !binding)) continue;
    const lift = named.find(([, binding]) => binding!.lift)?.[1]?.lift;
    if (lift) return yield lift;
    const tasks = Object.fromEntries(named.map(([hole, binding]) => [hole, binding!.name!]));
    for (const home of homesFor(source, task.group))
      for (const snippet of snippets)
        yield write(source, task.name, snippet, { previous, home, turn, tasks });
  }
}
