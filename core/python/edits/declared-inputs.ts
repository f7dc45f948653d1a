// Adds, renames and removes an input: the function's parameter, and what each call gives for it.

import { isRefusal, type Refusal, refuse } from "../../edits/outcome.ts";
import type { Attempt } from "../../edits/writer.ts";
import type { Task } from "../../graph/graph.ts";
import type { TextEdit } from "../../source/text-edit.ts";
import { callOf, isDecorated, keyword, linksOf, withoutKeyword } from "./calls.ts";
import { refuseAt } from "./guards.ts";
import { keepAlive, noFunction } from "./inputs.ts";
import { removeItem } from "./items.ts";
import {
  definitionOf,
  extentOf,
  keepingPrintedName,
  newParameter,
  parameterNamed,
  whyNotParameter,
} from "./parameters.ts";
import { bindersOf, readsOf } from "./scopes.ts";
import { slotForTurn, slotOf } from "./slots.ts";
import {
  ancestry,
  calleeName,
  type Extent,
  type PyNode,
  type PythonDraft,
  replace,
  stringOf,
} from "./syntax.ts";
import { quoted } from "./writing.ts";

/** It has a default, so that Airflow still loads the file. */
export function addInput(source: PythonDraft, task: Task, name: string): Attempt[] {
  const definition = definitionOf(source, task);
  if (!definition) return [noFunction(task)];
  return [whyNotParameter(definition, name) ?? { edits: [newParameter(definition, name)[1]] }];
}

/** The parameter that takes an input, if the function has one that may change. */
function changeableParameter(source: PythonDraft, task: Task, name: string): PyNode | Refusal {
  const parameter = parameterNamed(definitionOf(source, task), name);
  if (!parameter)
    return refuse(
      "not-allowed",
      `"${task.id}" has no parameter ${name} here, so there is no telling how it is used. Change it in the code.`,
    );
  return task.stub && task.handlers.length > 1
    ? refuse("not-allowed", `The handler of "${task.id}" reads "${name}" too. Change both in the code.`)
    : parameter;
}

export function renameInput(source: PythonDraft, task: Task, name: string, to: string): Attempt[] {
  const parameter = changeableParameter(source, task, name);
  if (isRefusal(parameter)) return [parameter];
  const definition = parameter.parent!.parent!;
  const refusal = whyNotParameter(definition, to);
  if (refusal) return [refusal];
  const head = ({ file, start }: Extent): TextEdit => replace({ file, start, end: start + name.length }, to);
  // A function that others call too is renamed for them all.
  const call = callOf(source, task);
  const given =
    call && (call.file !== definition.file || !definition.name)
      ? keyword(call, "python_callable")?.value
      : undefined;
  const keys = [...readsOf(definition), ...(given ? [given] : [])].flatMap((read) => {
    const calls = ancestry(read).filter(
      (each) =>
        each.node === "Call" &&
        (linksOf(each).root === read || keyword(each, "python_callable")?.value === read),
    );
    return calls.flatMap((call) => {
      const dict = slotForTurn(call, name)?.value.parent ?? keyword(call, "op_kwargs")?.value;
      const key = dict?.keys?.find((each) => each && stringOf(each) === name);
      const named =
        calleeName(call) === "override" || keyword(call, "python_callable") ? undefined : keyword(call, name);
      return key ? replace(key, quoted(key.file, to)) : named ? head(named) : [];
    });
  });
  if (source.isImportedElsewhere(definition) && definition.file.path === source.draft.dag.entry) return [];
  const own = call && keyword(call, name);
  const uses = [...new Set([...bindersOf(parameter), ...readsOf(parameter)])];
  return [
    {
      edits: [
        ...uses.map(head),
        ...uses.flatMap(keepingPrintedName),
        ...keys,
        ...(own && isDecorated(task) ? [head(own)] : []),
      ],
    },
  ];
}

export function* removeInput(source: PythonDraft, task: Task, name: string): Iterable<Attempt> {
  const parameter = changeableParameter(source, task, name);
  if (isRefusal(parameter)) return yield parameter;
  const definition = parameter.parent!.parent!;
  const [read] = readsOf(parameter);
  if (read)
    return yield refuseAt(
      read,
      "not-allowed",
      `${definition.name ?? "The lambda"} still reads ${name}. Remove that use first.`,
    );
  const sharing = source.draft.dag.tasks.filter(({ handlers }) => handlers.at(-1) === task.handlers.at(-1));
  const slots = sharing.flatMap(
    (each) => slotOf(callOf(source, each) ?? definition, each, definition, name) ?? [],
  );
  const calls = new Set(sharing.map((each) => callOf(source, each)));
  if (readsOf(definition).length > calls.size)
    return yield refuseAt(
      parameter,
      "not-allowed",
      `Other code calls ${definition.name} too. Change it in the code.`,
    );
  yield {
    edits: [
      removeItem(extentOf(parameter)),
      ...slots.flatMap((slot) => [
        ...keepAlive(source, slot),
        slot.value.parent!.arg ? withoutKeyword(slot.value.parent!) : removeItem(slot.item),
      ]),
    ],
  };
}
