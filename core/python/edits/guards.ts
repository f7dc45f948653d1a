// What a trial run cannot see: code that it did not evaluate, and values that differ between environments.

import { type Refusal, refuse } from "../../edits/outcome.ts";
import type { Step } from "../../edits/step.ts";
import { isPython } from "../../project/paths.ts";
import type { TextEdit } from "../../source/text-edit.ts";
import { assignedValue, bindersOf, boundName } from "./scopes.ts";
import {
  ancestry,
  descendants,
  encloses,
  isFunction,
  type PyNode,
  type PythonDraft,
  textOf,
} from "./syntax.ts";

/** By the names that `originalName` gives. */
export const READS_ENVIRONMENT = /^(?:environ|getenv|Variable|conf\.get)$/;
const READS_OUTSIDE = new RegExp(
  `${READS_ENVIRONMENT.source}|^(?:open|read_text|read_bytes|[ir]?glob|listdir|iterdir|scandir)$`,
);

export const isChoice = ({ node }: PyNode): boolean => node === "IfExp" || node === "BoolOp";
/** `{…} if test else {}`. Nothing is lost with its second side. */
export const isOptionalDict = ({ node, children }: PyNode): boolean =>
  node === "IfExp" && children[1]!.node === "Dict" && children[2]!.keys?.length === 0;
export const isLoop = ({ node }: PyNode): boolean => node === "For" || node === "While";

export function refuseAt({ file, start, end }: PyNode, code: Refusal["code"], message: string): Refusal {
  return refuse(code, message, file.placeOf(start, end));
}

/** The statements round a node, itself included, that run only on a condition or in a loop. Innermost first. */
export function armsAround(node: PyNode): PyNode[] {
  return ancestry(node).filter(
    ({ block, parent }) =>
      block && (isLoop(parent!) || /^(?:If|ExceptHandler|match_case)$/.test(parent!.node)),
  );
}

/** Those of `armsAround` that the code at `user` is not in. */
export function armsBetween(node: PyNode, user: PyNode): PyNode[] {
  const blocks = new Set(ancestry(user).map(({ block }) => block));
  return armsAround(node).filter(({ block }) => !blocks.has(block));
}

/** Whether both sides of an `if` set the variable. */
export function isSetEitherWay({ parent }: PyNode, name: string): boolean {
  const sets = (block: PyNode[]): boolean =>
    block.some((each) =>
      each.node === "If"
        ? sets(each.body!) && sets(each.orelse!)
        : !isLoop(each) && descendants(each).some((node) => boundName(node) === name),
    );
  return parent!.node === "If" && sets(parent!.body!) && sets(parent!.orelse!);
}

/** What a library calls an attribute or a name, however it was imported. Empty for a variable of the code's own. */
function originalName(node: PyNode): string {
  if (node.attr)
    return node.attr.startsWith("get") && originalName(node.value!) === "conf" ? "conf.get" : node.attr;
  if (!node.id) return "";
  const binders = bindersOf(node);
  return binders.length === 0 ? node.id : (binders.find((each) => each.node === "alias")?.name ?? "");
}

/** Whether a value rests on the environment, a Variable or a file, as far as its names can be followed. */
export function comesFromOutside(
  source: PythonDraft,
  value: PyNode,
  reads = READS_OUTSIDE,
  seen = new Set<PyNode>(),
): boolean {
  if (seen.has(value)) return false;
  seen.add(value);
  // A variable that holds a task stands for that task, whatever its function and options read.
  if (value.node === "Call" && source.declaredBy(value).length > 0) return false;
  const parts = descendants(value);
  if (parts.some((each) => reads.test(originalName(each)))) return true;
  return parts
    .flatMap((each) => (each.ctx === "Load" && each.id ? bindersOf(each) : []))
    .flatMap((binder) => (binder.node === "alias" ? source.imported(binder) : binder))
    .flatMap((binder) => [
      isFunction(binder) && binder.decorator_list!.length === 0 ? binder : assignedValue(binder),
      ...armsAround(binder).map(({ parent }) => parent!.test),
    ])
    .some((each) => each && comesFromOutside(source, each, reads, seen));
}

/** Whether what some code does may differ between environments. */
export function forksOnOutside(source: PythonDraft, code: PyNode): boolean {
  return descendants(code).some((each) => {
    const decider = each.test ?? each.iter ?? (each.node === "BoolOp" ? each : undefined);
    return decider && comesFromOutside(source, decider);
  });
}

/**
 * The expressions that may be overwritten to change a value. Of a choice, each side is offered, and only the
 * one that was evaluated passes the trial.
 */
export function overwritable(source: PythonDraft, value: PyNode): (PyNode | Refusal)[] {
  const sides = value.node === "IfExp" ? value.children.slice(1) : isChoice(value) && value.values!.slice(-1);
  if (sides) return sides.flatMap((side) => overwritable(source, side));
  if (!comesFromOutside(source, value)) return [value];
  const message = `${textOf(value).split(/[\r\n]/)[0]} depends on the environment, a Variable or a file, and a fixed value would lose that. Change it in the code.`;
  return [refuseAt(value, "conditional", message)];
}

/** Whether the trial run surely went through every `if` round a node. */
export function wasEvaluated(source: PythonDraft, node: PyNode): boolean {
  return armsAround(node).every(({ block }) => block!.some((each) => source.holdsSite(each)));
}

const squeezed = (text: string): string => text.replace(/\s+/g, "");

function lostChoice(source: PythonDraft, edits: TextEdit[], steps: Step[]): Refusal | undefined {
  const written = squeezed(edits.map(({ insert }) => insert).join(""));
  // What a task or an input is made of goes with it, in every environment.
  const takesParts = steps.every(({ type }) => /^(?:remove-nodes|bypass-task|remove-input)$/.test(type));
  for (const edit of edits.filter(({ start, end }) => start < end)) {
    const gone = source.nodesOf(edit.file).filter((node) => node.parent && encloses(edit, node));
    const isPart = ({ parent }: PyNode): boolean =>
      ancestry(parent!).some((each) => each.node === "Call" || (isFunction(each) && gone.includes(each)));
    const lost = gone.find(
      (node) =>
        (isChoice(node) || node.node === "If") &&
        !written.includes(squeezed(textOf(node))) &&
        !(isOptionalDict(node) && steps.every(({ type }) => type === "remove-data-edge")) &&
        !(takesParts && isPart(node)),
    );
    if (lost)
      return refuseAt(
        lost,
        "conditional",
        "That would also remove the side of this condition that did not run. Change it in the code.",
      );
  }
  return undefined;
}

function lostVariable(source: PythonDraft, next: PythonDraft, path: string): Refusal | undefined {
  const reads = (of: PythonDraft, isSet: boolean): PyNode[] =>
    of.nodesOf(path).filter((each) => each.id && each.ctx === "Load" && bindersOf(each).length > 0 === isSet);
  const known = new Set(reads(source, false).map(({ id }) => id));
  const unset = new Set(reads(next, false).flatMap(({ id }) => (known.has(id) ? [] : id)));
  const lost = reads(source, true).filter(({ id }) => unset.has(id));
  const read = lost.find((each) => !wasEvaluated(source, each)) ?? lost[0];
  return (
    read &&
    refuseAt(
      read,
      "conditional",
      `Code that did not run here still needs ${read.id}. Change that in the code first.`,
    )
  );
}

/** The harm in edits whose trial run gave the right graph. */
export function whyUnsafe(
  source: PythonDraft,
  all: TextEdit[],
  next: PythonDraft,
  steps: Step[],
): Refusal | undefined {
  const edits = all.filter(({ file }) => isPython(file));
  return (
    lostChoice(source, edits, steps) ??
    [...new Set(edits.map(({ file }) => file))].map((path) => lostVariable(source, next, path)).find(Boolean)
  );
}
