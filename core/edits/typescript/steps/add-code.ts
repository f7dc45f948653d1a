import { SDK_PACKAGE } from "../../../../sdk/package.ts";
import type { JsonValue, Task } from "../../../graph/graph.ts";
import { resolveImport } from "../../../project/resolve.ts";
import type { ParsedFile } from "../../../source/parse.ts";
import type { TextEdit } from "../../../source/text-edit.ts";
import { refuse } from "../../outcome.ts";
import {
  type Dialect,
  filled,
  fixedHoles,
  helperIn,
  importedHoles,
  type Snippet,
  suffixesIn,
} from "../../snippet.ts";
import type { Step } from "../../step.ts";
import type { Attempt, Attempts } from "../../writer.ts";
import { bindingAt, importsOf, packageName, sdkName } from "../naming/imports.ts";
import { lastStatementOf, type StatementPlace, writeStatement } from "../naming/new-statement.ts";
import { laidOut } from "../reflow.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { isTaken, variableName } from "../syntax/identifiers.ts";
import { printJson, printProperty, printText } from "../syntax/print.ts";
import { bindingOf } from "../syntax/scope.ts";
import { rootOf, statementAt } from "../syntax/spot.ts";
import { indentOf, insertAfter, insertBefore, insertInto } from "../syntax/statements.ts";
import { styleOf } from "../syntax/style.ts";
import { memberTraces } from "./add-task.ts";

function dialectOf(file: ParsedFile): Dialect {
  const { indent, semicolon, padding, isTyped } = styleOf(file);
  return {
    indent: ["  ", indent],
    literal: (value: JsonValue) =>
      typeof value === "string" ? printText(file, value) : printJson(file, value),
    restyle: (line) =>
      line
        .replace(/«(.*?)»/g, isTyped ? "$1" : "")
        .replace(/;$/, semicolon)
        .replace(/(?<=\{) | (?=\})/g, padding),
  };
}

/** A helper goes below the imports. */
function helperEdit(file: ParsedFile, lines: string[]): TextEdit {
  const { lineEnd } = styleOf(file);
  const code = lines.join(lineEnd);
  const last = importsOf(file).at(-1);
  return last
    ? insertAfter(last, lineEnd + code)
    : insertBefore(statementAt(rootOf(file), 0), code + lineEnd);
}

function write(draft: ScriptDraft, task: Task, snippet: Snippet, place: StatementPlace): Attempt {
  const { block, ready, texts } = place;
  const { file } = block;
  const { code, helper, callee, tasks = {} } = snippet;
  const dialect = dialectOf(file);
  const holes = fixedHoles(snippet, task.name, dialect);
  for (const [at, hole] of ["dag", ...Object.keys(tasks)].entries()) holes[hole] = texts[at];
  holes.options = Object.entries(task.options)
    .map(([name, value]) => printProperty(file, name, printJson(file, value)))
    .join(", ");

  const called = callee && bindingAt(draft, bindingOf(callee.name, rootOf(draft.file(callee.from)))!, block);
  if (callee && !called)
    return refuse(
      "import-cycle",
      `${callee.from} imports this file, so "${callee.name}" cannot be imported here.`,
    );
  holes.callee = called?.text;

  const shared = helper && helperIn(file.text, helper);
  const newHelper = shared ? undefined : helper;
  const imported = importedHoles(newHelper ? [snippet, newHelper] : [snippet], (name, module) =>
    module === SDK_PACKAGE ? sdkName(draft, block, name) : packageName(block, name, module),
  );
  Object.assign(holes, imported.holes);
  const fresh = (text: string, noun: string): string =>
    variableName(
      text,
      noun,
      (name) => Object.values(holes).includes(name) || isTaken(name, block) || isTaken(name, rootOf(file)),
    );
  holes.helper = newHelper ? fresh(newHelper.name, "request") : shared;
  for (const suffix of suffixesIn(code)) holes[`name${suffix}`] = fresh(task.name + suffix, "task");

  const index = Math.max(ready, lastStatementOf(draft, block, memberTraces(draft, task.group)));
  const indent = indentOf(statementAt(block, Math.max(index, 0)));
  const lines = filled(code, holes, dialect);
  const text =
    lines.length > 1
      ? lines.map((line, at) => (at > 0 && line ? indent + line : line)).join(styleOf(file).lineEnd)
      : laidOut(draft, lines[0]!, file, indent);
  const absent = Object.values({ ...snippet.imports, ...newHelper?.imports }).filter(
    (module) => module !== SDK_PACKAGE && resolveImport(draft.files, file.path, module) === undefined,
  );
  return {
    notes: absent.map(
      (module) => `It imports ${module}. Run "npm install ${module}" before you pack it or run it live.`,
    ),
    edits: [
      ...place.edits,
      ...(called?.edits ?? []),
      ...imported.edits,
      ...(newHelper ? [helperEdit(file, filled(newHelper.code, holes, dialect))] : []),
      insertInto(block, index, text, true),
    ],
  };
}

export function addCode(draft: ScriptDraft, { task, snippets, beside }: Step<"add-code">): Attempts {
  return writeStatement(
    draft,
    [task.group, ...Object.values(snippets[0]!.tasks ?? {})],
    (place) => snippets.map((snippet) => write(draft, task, snippet, place)),
    {
      near: draft.dag.tasks.findLast((each) => !task.group || each.group === task.group)?.declared,
      beside: beside === undefined ? undefined : draft.traceOf(beside)[0],
    },
  );
}
