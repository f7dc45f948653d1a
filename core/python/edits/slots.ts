// Finds the argument that gives a task's input its value.

import type { Task } from "../../graph/graph.ts";
import { decoratorOf, isDecorated, keyword, linkNamed, positionalParameters } from "./calls.ts";
import { isOptionalDict } from "./guards.ts";
import { withBrackets } from "./items.ts";
import { onlyValueOf } from "./scopes.ts";
import { type Extent, type PyNode, stringOf } from "./syntax.ts";

/** Where an input's value is written. `item` is what goes with it: the keyword, or the key of a dict. */
export interface Slot {
  value: PyNode;
  item: Extent;
  /** For a positional argument, those that follow it. */
  later?: PyNode[];
}

export const positionalNames = (definition: PyNode | undefined): string[] =>
  positionalParameters(definition).map(({ arg }) => arg!);

function slotIn(container: PyNode | undefined, key: string): Slot | undefined {
  const element = container?.elts?.[Number(key)];
  if (element) return { value: element, item: element };
  const at = container?.keys?.findIndex((each) => each && stringOf(each) === key) ?? -1;
  const value = container?.values?.[at];
  return value && { value, item: { ...value, start: container!.keys![at]!.start } };
}

/** An argument that only some turns get: `**({"name": value} if turn else {})`, or the same as `op_kwargs`. */
export function slotForTurn(call: PyNode, name: string): Slot | undefined {
  const holders = [...call.keywords!, ...(keyword(call, "op_kwargs")?.value?.values ?? [])];
  for (const holder of holders) {
    const choice = holder.node === "keyword" ? holder.value! : holder;
    const slot = isOptionalDict(choice) ? slotIn(choice.children[1], name) : undefined;
    if (!slot || choice.children[1]!.keys!.length > 1) continue;
    const start = holder === choice ? call.file.code.lastIndexOf("**", choice.start) : holder.start;
    return { ...slot, item: withBrackets({ ...holder, start }) };
  }
  return undefined;
}

export function slotOf(
  call: PyNode,
  task: Task,
  definition: PyNode | undefined,
  input: string,
): Slot | undefined {
  const [, name = input, key] = /^(\w+)\[(.*)\]$/.exec(input) ?? [];
  // `.partial(…).expand(…)` holds arguments in two calls, and a decorator those of its operator.
  const holders = [call, linkNamed(call, "partial"), decoratorOf(definition)];
  const named = holders.map((holder) => keyword(holder, name)).find(Boolean);
  const positional = (isDecorated(task) ? call.args : keyword(call, "op_args")?.value?.elts) ?? [];
  const at = positionalNames(definition).indexOf(name);
  const dict = keyword(linkNamed(call, "partial") ?? call, "op_kwargs")?.value;
  let slot = slotIn(dict && (onlyValueOf(dict) ?? dict), name) ?? slotForTurn(call, name);
  if (named) slot = { value: named.value!, item: named };
  else if (positional[at])
    slot = { value: positional[at], item: positional[at], later: positional.slice(at + 1) };
  return key === undefined ? slot : slotIn(slot?.value, key);
}
