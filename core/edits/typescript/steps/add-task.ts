import { OPERATOR_FUNCTIONS } from "../../../../sdk/operators.ts";
import { DEFAULT_QUEUE } from "../../../../sdk/package.ts";
import type { Options, Task, Trace } from "../../../graph/graph.ts";
import { insertAt } from "../../../source/text-edit.ts";
import type { Step } from "../../step.ts";
import type { Attempt, Attempts, Rewrite } from "../../writer.ts";
import { type Reference, sdkName } from "../naming/imports.ts";
import { Naming } from "../naming/names.ts";
import { lastStatementOf, type StatementPlace, writeStatement } from "../naming/new-statement.ts";
import { valuesOf } from "../naming/values.ts";
import { laidOut } from "../reflow.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { freshName } from "../syntax/identifiers.ts";
import { printJson, printString } from "../syntax/print.ts";
import { is, type Spot, statementAt, statementOf, textOf } from "../syntax/spot.ts";
import { indentOf, insertAfter, insertInto } from "../syntax/statements.ts";
import { styleOf } from "../syntax/style.ts";
import { doneText, noCaseYet } from "./placeholders.ts";

/** Without a queue a task never reaches Node, so it names one unless its Dag does. */
export function newTaskOptions({ dag }: Pick<ScriptDraft, "dag">): Options {
  if (dag.options.queue !== undefined) return {};
  return {
    queue: dag.tasks.findLast(({ options }) => options.queue !== undefined)?.options.queue ?? DEFAULT_QUEUE,
  };
}

/** A decider may be given the text of its handler and its inputs. */
export function printTask(
  draft: ScriptDraft,
  { name, kind, options, operator }: Task,
  container: string,
  at: Spot,
  written: (string | undefined)[] = [],
): Reference {
  const { file } = at;
  if (kind === "if" || kind === "switch") {
    const [handler = `async () => ${kind === "if" ? "true" : noCaseYet(file)}`, inputs = "undefined"] =
      written;
    return {
      text: `${container}.${kind}(${handler}, ${inputs}, ${printJson(file, { taskId: name, ...options })})`,
      edits: [],
    };
  }
  const maker =
    kind === "handler"
      ? undefined
      : sdkName(draft, at, OPERATOR_FUNCTIONS[kind], kind === "trigger" ? "root" : "hitl");
  const body = maker
    ? `${maker.text}(${printJson(file, operator!.arguments)})`
    : `async () => ${doneText(file)}`;
  const rest = Object.keys(options).length > 0 ? `, ${printJson(file, options)}` : "";
  return {
    text: `${container}.task(${printString(file, name)}, ${body}${rest})()`,
    edits: maker?.edits ?? [],
  };
}

/** How the tasks and groups in a group, or in the whole Dag, were made. */
export function memberTraces({ dag }: ScriptDraft, group: string | null): Trace[] {
  const tasks = dag.tasks.filter((task) => group === null || task.group === group);
  const groups = dag.groups.filter(({ parent }) => group === null || parent === group);
  return [
    ...tasks.flatMap(({ declared, called }) => [declared, called ?? []]),
    ...groups.map(({ declared }) => declared),
  ];
}

/** Adds `const name = value` after the statement at `index`. */
export function declareConstant(
  draft: ScriptDraft,
  { block, edits }: StatementPlace,
  index: number,
  name: string,
  value: Reference,
  apart: boolean,
): Rewrite {
  const { file } = block;
  const previous = statementAt(block, Math.max(index, 0));
  const code = laidOut(
    draft,
    `const ${name} = ${value.text}${styleOf(file).semicolon}`,
    file,
    indentOf(previous),
  );
  const isTall = /[\r\n]/.test(code + textOf(previous));
  return { edits: [...edits, ...value.edits, insertInto(block, index, code, apart || isTall)] };
}

export function addTask(
  draft: ScriptDraft,
  { task, beside }: Step<"add-task" | "add-decider" | "add-operator">,
): Attempts {
  const { name, group } = task;
  return writeStatement(
    draft,
    [group],
    (place) => {
      const { block, ready, texts } = place;
      const last = lastStatementOf(draft, block, memberTraces(draft, group));
      const apart = !group && (last < ready || draft.dag.tasks.at(-1)?.group !== null);
      return [
        declareConstant(
          draft,
          place,
          Math.max(ready, last),
          freshName(block, name, "task"),
          printTask(draft, task, texts[0]!, block),
          apart,
        ),
      ];
    },
    {
      near: draft.dag.tasks.findLast((each) => !group || each.group === group)?.declared,
      beside: beside === undefined ? undefined : draft.traceOf(beside)[0],
    },
  );
}

export function* callTask(draft: ScriptDraft, { task: id }: Step<"call-task">): Iterable<Attempt> {
  const task = draft.task(id)!;
  for (const { binding, block } of new Naming(draft, id).held) {
    const code = `const ${freshName(block, task.name, "ref")} = ${binding.name}()${styleOf(block.file).semicolon}`;
    yield { edits: [insertAfter(statementOf(binding.declaration), code)] };
  }
  for (const { call } of valuesOf(draft, task.declared).reverse()) {
    if (is(call.parent, "ExpressionStatement")) yield { edits: [insertAt(call.file, call.node.end!, "()")] };
  }
}
