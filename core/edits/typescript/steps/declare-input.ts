import type { Task } from "../../../graph/graph.ts";
import { insertAt } from "../../../source/text-edit.ts";
import { isFunction } from "../../../source/walk.ts";
import { type Attempt, preparation, type Rewrite } from "../../writer.ts";
import { argumentIn, valueOfProperty, whereWritten } from "../naming/follow-values.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { is, textOf, unwrapped } from "../syntax/spot.ts";
import { replace } from "../syntax/text.ts";
import { declarationOf } from "./declaration.ts";
import { holdersOf } from "./objects.ts";
import { addParameter, type NewInput, newParameter } from "./parameters.ts";
import { writeId } from "./rename.ts";
import { contextOf, isOwnHandler, signaturesOf } from "./signature.ts";

/** Gives a task a function of its own that calls the one it shares, so that it alone can take an input. */
function wrapHandler(draft: ScriptDraft, task: Task): Attempt | undefined {
  const { id, body } = declarationOf(draft, task);
  const source = body && argumentIn(body);
  const spot = source && whereWritten(draft, source)[0]!.spot;
  if (!spot || isFunction(unwrapped(spot).node)) return undefined;
  const [pinned] = id ? [] : writeId(draft, task, task.name);
  const [open, close] = is(spot, "Identifier", "MemberExpression", "CallExpression") ? ["", ""] : "()";
  const edits = [
    insertAt(spot.file, spot.node.start!, `() => ${open}`),
    insertAt(spot.file, spot.node.end!, `${close}()`),
  ];
  if (!pinned || isUnchanged(draft, pinned)) return preparation(edits);
  return preparation(pinned.edits);
}

function isUnchanged(draft: ScriptDraft, { edits }: Rewrite): boolean {
  return edits.every(({ file, start, end, insert }) => draft.file(file).text.slice(start, end) === insert);
}

/** An operator gets inputs by making its subject a function. */
function takeInSubject(draft: ScriptDraft, task: Task, input: NewInput): Attempt | undefined {
  const { spec } = declarationOf(draft, task);
  const subject = (spec ? holdersOf(draft, spec, "subject") : [])
    .map(({ spot }) => valueOfProperty(spot, "subject"))
    .find(Boolean);
  if (!subject) return undefined;
  const { text, edits } = newParameter(subject, input);
  return { edits: [...edits, replace(subject, `(${text}) => ${textOf(subject)}`)] };
}

/** The edits that make a task's functions take a new input, when its call is edited at `site`. */
export function declareInput(
  draft: ScriptDraft,
  task: Task,
  input: NewInput,
  site?: number,
): Attempt | undefined {
  const signatures = signaturesOf(draft, task);
  if (task.operator && signatures.length === 0) return takeInSubject(draft, task, input);
  const isOwn = isOwnHandler(draft, task, site);
  const takesNothing = task.inputs.length === 0 && signatures.every(({ parameter }) => !parameter);
  const isFixed = signatures.length === 0 || signatures.some(({ fn, type }) => !type && contextOf(fn));
  if (takesNothing && (!isOwn || isFixed)) return wrapHandler(draft, task);
  const edits = signatures.flatMap((signature) =>
    addParameter(draft, signature, { ...input, optional: !isOwn }),
  );
  return {
    edits,
    notes: isOwn
      ? []
      : [`The handler of "${task.id}" serves other code too, so "${input.name}" is optional in its type.`],
  };
}
