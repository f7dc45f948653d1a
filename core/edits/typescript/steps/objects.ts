import type { Trace } from "../../../graph/graph.ts";
import { typeMembers } from "../../../project/declared-inputs.ts";
import type { TextEdit } from "../../../source/text-edit.ts";
import { insertAt } from "../../../source/text-edit.ts";
import { keyName } from "../../../source/walk.ts";
import {
  argumentIn,
  propertyOf,
  type Slot,
  slotBehind,
  valueOfProperty,
  whereWritten,
} from "../naming/follow-values.ts";
import type { TracedSpot } from "../naming/names.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { append, lengthOf, removeItem, removeItems } from "../syntax/lists.ts";
import { printBraces, printProperty } from "../syntax/print.ts";
import { argumentsOf, below, is, isCall, type Spot, textOf, unwrapped } from "../syntax/spot.ts";
import { styleOf } from "../syntax/style.ts";
import { commentsIn, outerRange, replace } from "../syntax/text.ts";

/** A place for an object of inputs or options: an expression, or a call's argument that was left out. */
export type Holder = TracedSpot & { missing?: Slot };

function accepts(draft: ScriptDraft, { parameter }: Slot, name: string): boolean {
  const pattern = is(parameter, "AssignmentPattern") ? parameter.node.left : parameter?.node;
  const type = pattern?.type === "Identifier" && pattern.typeAnnotation;
  const members = type ? typeMembers(draft.files, { file: parameter!.file, node: type }) : [];
  return members.length === 0 || members.some(({ node }) => keyName(node.key) === name);
}

function holdersBehind(draft: ScriptDraft, source: TracedSpot, name: string): Holder[] {
  const slot = slotBehind(draft, source);
  if (slot) return accepts(draft, slot, name) ? holdersOf(draft, slot, name) : [];
  const written = whereWritten(draft, source).slice(0, -1);
  const spot = unwrapped(source.spot);
  const spreads = is(spot, "ObjectExpression")
    ? spot.node.properties.filter((each) => each.type === "SpreadElement")
    : [];
  const passed = spreads
    .map(({ argument }) => ({ ...source, spot: below(spot, argument) }))
    .filter((spread) => slotBehind(draft, spread) || propertyOf(whereWritten(draft, spread)[0]!.spot, name));
  return [...written, ...passed.flatMap((spread) => holdersBehind(draft, spread, name))];
}

/** Where a property of an argument could be written, from the most specific place inwards. */
export function holdersOf(draft: ScriptDraft, slot: Slot, name: string): Holder[] {
  const source = argumentIn(slot);
  return source
    ? [...holdersBehind(draft, source, name), source]
    : [{ spot: slot.call, outer: slot.outer, missing: slot }];
}

/** Where a property's present value is written, outermost first, leaving out the holder's own. */
export function passedValues(
  draft: ScriptDraft,
  { spot, outer, missing }: Holder,
  name: string,
): TracedSpot[] {
  const value = missing ? undefined : valueOfProperty(spot, name);
  return value ? whereWritten(draft, { spot: value, outer }).slice(0, -1) : [];
}

export function fillSlot({ call, index }: Slot, text: string): TextEdit[] {
  return append(call, "undefined, ".repeat(Math.max(index - lengthOf(call), 0)) + text);
}

export function setProperty({ spot, missing }: Holder, name: string, value: string): TextEdit[] {
  const { file } = spot;
  const property = printProperty(file, name, value);
  if (missing) return fillSlot(missing, printBraces(file, [property]));
  const object = unwrapped(spot);
  if (is(object, "ObjectExpression")) {
    const old = valueOfProperty(object, name);
    return old ? [replace(old, value)] : append(object, property);
  }
  if (textOf(object) === "undefined") return [replace(object, printBraces(file, [property]))];
  const { padding } = styleOf(file);
  const { start, end } = outerRange(file, spot.node);
  return [insertAt(file, start, `{${padding}...`), insertAt(file, end, `, ${property}${padding}}`)];
}

export function removeArgument(argument: Spot): TextEdit[] {
  const call = argument.parent;
  if (!isCall(call) || call.node.arguments.at(-1) !== argument.node) return [replace(argument, "undefined")];
  const kept = argumentsOf(call).findLastIndex(
    (each) => each.node !== argument.node && textOf(each) !== "undefined",
  );
  return removeItems(call, new Set(call.node.arguments.slice(kept + 1)));
}

/** Removes a property that is written out. The object goes with its last one, unless it is `needed`. */
export function removeProperty(
  { spot, missing }: Holder,
  name: string,
  needed = false,
): TextEdit[] | undefined {
  const object = unwrapped(spot);
  const property = missing ? undefined : propertyOf(object, name);
  if (!property || !is(object, "ObjectExpression")) return undefined;
  const [other, ...more] = object.node.properties.filter((each) => each !== property.node);
  if (commentsIn(spot.file, object.node).length > 0 || more.length > 0) return removeItem(property);
  if (other?.type === "SpreadElement")
    return [replace(object, textOf({ file: spot.file, node: other.argument }))];
  return !other && !needed && isCall(spot.parent) ? removeArgument(spot) : removeItem(property);
}

/** The call of a trace that a holder is written in. */
export function siteOf({ outer }: TracedSpot, trace: Trace): number {
  return trace[trace.length - 1 - outer.length]!;
}
