// Cuts one edge, or one task, out of a chain.

import { isRefusal } from "../../edits/outcome.ts";
import { type Attempt, preparation, type Rewrite } from "../../edits/writer.ts";
import type { DeclaredEdge } from "../../graph/graph.ts";
import { applySplices, type TextEdit } from "../../source/text-edit.ts";
import { type Chain, type Cut, chainAt, cutsOf, isLabel, isShift, itemsOf, MAX_CHOICES } from "./chains.ts";
import { isChoice, refuseAt } from "./guards.ts";
import { removeItem } from "./items.ts";
import { denotes, lift } from "./naming.ts";
import { assignedValue, bindersOf, readsOf } from "./scopes.ts";
import {
  ancestry,
  calleeName,
  isPure,
  type PyNode,
  type PythonDraft,
  replace,
  statementOf,
  textOf,
} from "./syntax.ts";
import { commentsWithin, insertBefore, removeStatement, separatorAt } from "./writing.ts";

function without(list: PyNode, item: PyNode): string | undefined {
  if (itemsOf(list).length === 1) return undefined;
  const { start, end } = removeItem(item);
  return applySplices(textOf(list), [{ start: start - list.start, end: end - list.start, insert: "" }]);
}

/** The statements that draw all of the chain but the cut. The last one gives the chain's value. */
export function remainder(
  chain: Chain,
  { before, after, left, right }: Cut,
  keepsValue: boolean,
): string[] | Rewrite | undefined {
  const { operands, print } = chain;
  const range = (first: number, last: number): [number][] =>
    operands.slice(first, last + 1).map((_, at) => [first + at]);
  const part = (first: number, last: number): string[] =>
    first === last && isPure(operands[first]!) && !(keepsValue && last === operands.length - 1)
      ? []
      : [print(range(first, last))];
  const alone = (item: PyNode): string[] => (isPure(item) ? [] : [textOf(item)]);
  const [lefts, rights, end] = [operands[before]!, operands[after]!, operands.length - 1];
  const [otherLefts, otherRights] = [without(lefts, left), without(rights, right)];
  if (!otherLefts && !otherRights) return [...part(0, before), ...part(after, end)];
  if (!otherLefts && after === end && !keepsValue)
    return [print([...range(0, after - 1), [after, otherRights]]), ...alone(right)];
  if (!otherRights && before === 0) return [...alone(left), print([[0, otherLefts], ...range(1, end)])];

  // A list is about to be written twice, so what declares a task in it needs a name first.
  const twice = [...(otherLefts ? itemsOf(lefts) : []), ...(otherRights ? itemsOf(rights) : [])];
  const declaring = twice.find((item) => !isPure(item));
  if (declaring) return lift(declaring, calleeName(declaring) ?? "next", "task");
  if (!otherLefts) return [print([...range(0, after - 1), [after, otherRights]]), ...part(after, end)];
  if (!otherRights) return [...part(0, before), print([[before, otherLefts], ...range(before + 1, end)])];
  const others = lefts.elts!.flatMap((item, at) => {
    if (!chain.isPairwise) return `${textOf(item)} >> ${item === left ? otherRights : textOf(rights)}`;
    return item === left
      ? []
      : range(before, after)
          .map(([index]) => textOf(itemsOf(operands[index]!)[at] ?? operands[index]!))
          .join(" >> ");
  });
  return [...part(0, before), ...others, ...part(after, end)];
}

function rewrite(chain: Chain, cut: Cut): Rewrite | undefined {
  const codes = remainder(chain, cut, chain.whole.parent!.node !== "Expr");
  return Array.isArray(codes) ? inPlaceOf(chain.whole, codes) : codes;
}

/** Writes statements in the place of a chain. The last one gives its value, if that is used. */
function inPlaceOf(whole: PyNode, codes: string[]): Rewrite {
  const statement = statementOf(whole);
  const isStatement = whole.parent!.node === "Expr";
  const replaced = isStatement ? statement : whole;
  const comments = whole.file.comments
    .filter(
      ({ start, text }) =>
        start > replaced.start && start < replaced.end && !codes.some((code) => code.includes(text)),
    )
    .map(({ text }) => text);
  // A directive is about every part of its line.
  const directive =
    /^\s*#\s*(?:noqa|type:|pyright:|pylint:).*/.exec(
      whole.file.text.slice(statement.end, whole.file.endOfLineAt(statement.end)),
    )?.[0] ?? "";
  const lines = [...comments, ...codes.map((code, at) => (at < codes.length - 1 ? code + directive : code))];
  if (!isStatement)
    return {
      edits: [
        ...lines.slice(0, -1).map((code) => insertBefore(statement, code)),
        replace(whole, lines.at(-1)!),
      ],
    };
  return {
    edits: [
      lines.length ? replace(statement, lines.join(separatorAt(statement))) : removeStatement(statement),
    ],
  };
}

/** An operand's chain, and the indexes of the operands on each side of it, less the labels beside it. */
function around(operand: PyNode): { chain: Chain; sides: [number[], number[]] } | undefined {
  const parent = operand.parent!;
  const chain = chainAt(parent.attr ? parent.parent! : parent);
  const at = chain?.operands.indexOf(operand) ?? -1;
  if (!chain || at < 0) return undefined;
  const { operands } = chain;
  const indexes = [...operands.keys()];
  const isLabelAt = (index: number): number => Number(Boolean(operands[index] && isLabel(operands[index])));
  return {
    chain,
    sides: [indexes.slice(0, at - isLabelAt(at - 1)), indexes.slice(at + 1 + isLabelAt(at + 1))],
  };
}

/** Those parts of a chain that draw an edge, declare a task, or give the chain's value. */
function printParts({ operands, whole, print }: Chain, parts: number[][]): string[] {
  const isNeeded = (part: number[], side: number): boolean =>
    part.length > 1 ||
    (part.length === 1 && (!isPure(operands[part[0]!]!) || (side === 1 && whole.parent!.node !== "Expr")));
  return parts.filter(isNeeded).map((part) => print(part.map((index) => [index])));
}

/**
 * Takes an operand out of its chain, with the labels beside it, and keeps both ends: apart, unless it `joins` them.
 * Undefined if it is in no chain.
 */
export function withoutOperand(operand: PyNode, joins = false): TextEdit[] | undefined {
  const found = around(operand);
  if (!found) return undefined;
  const { chain, sides } = found;
  const { whole, operands } = chain;
  // A comment would come to stand beside another task.
  const closesUp = joins && commentsWithin(whole.file, whole).length === 0;
  const rest = sides.flat();
  if (closesUp && whole.args && rest.length > 1 && rest.length === operands.length - 1)
    return [removeItem(operand)];
  const codes = printParts(chain, closesUp ? [rest] : sides);
  return codes.length > 0 || whole.parent!.node === "Expr" ? inPlaceOf(whole, codes).edits : undefined;
}

/** A chain that is a statement, split into the part that draws an operand's edges and the `others`. */
export function splitAtOperand(operand: PyNode): { own: string; others: string[] } | undefined {
  const found = around(operand);
  if (found?.chain.whole.parent?.node !== "Expr" || !found.chain.operands.every(isPure)) return undefined;
  const { chain, sides } = found;
  const own = [...chain.operands.keys()].slice(sides[0].at(-1) ?? 0, (sides[1][0] ?? Infinity) + 1);
  return { own: printParts(chain, [own])[0]!, others: printParts(chain, sides) };
}

/** The sites that draw an edge as `a >> b`, with the operands up to its end. */
export function shiftsOf(source: PythonDraft, { drawn }: DeclaredEdge): PyNode[] {
  return [...new Set(drawn.map(([site]) => source.at(site!)))].filter((site): site is PyNode =>
    isShift(site),
  );
}

/** Writes a list in the place of the variable that holds it, so that one of its edges can be cut. */
function listWrittenOut({ operands }: Chain): Rewrite[] {
  return operands.flatMap((operand) => {
    const name = operand.node === "Starred" ? operand.value! : operand;
    const [binder, ...others] = name.id ? bindersOf(name) : [];
    const list = binder?.parent?.targets && others.length === 0 ? assignedValue(binder) : undefined;
    if (!list?.elts || !isPure(list) || readsOf(binder!).some(({ parent }) => parent!.attr)) return [];
    const items = list.elts.map(textOf).join(", ");
    return preparation([replace(operand, name === operand ? `[${items}]` : items)]);
  });
}

function waysAt(source: PythonDraft, edge: DeclaredEdge, index: number): Attempt[] {
  const site = source.at(index);
  const chain = site && chainAt(site);
  const isPlain = chain && !ancestry(site).some(({ node }) => node.endsWith("Comp"));
  const lists = isPlain ? listWrittenOut(chain) : [];
  if (lists.length > 0) return lists;
  const choice = chain?.operands
    .flatMap(itemsOf)
    .find(
      (item) =>
        isChoice(item) &&
        item.children.some((side) => [edge.from, edge.to].some((id) => denotes(source, side, id))),
    );
  if (choice)
    return [
      refuseAt(
        choice,
        "conditional",
        "This code also draws the edge for the side that did not run. Change it in the code.",
      ),
    ];
  const ways = isPlain ? cutsOf(source, edge, chain, site).flatMap((cut) => rewrite(chain, cut) ?? []) : [];
  if (ways.length > 0) return ways;
  const { file, line, start, end } = source.draft.evaluation.sites[index]!;
  const message = `The edge is drawn at ${file}:${line}, by code that does not list its two ends. Change it there.`;
  return [{ ok: false, code: "not-allowed", message, at: { file, line, start, end } }];
}

/** Ways to remove an edge at every site that draws it. */
export function eraseEdge(source: PythonDraft, edge: DeclaredEdge): Attempt[] {
  const sites = [...new Set(edge.drawn.map(([site]) => site!))];
  const ways = sites.map((site) => waysAt(source, edge, site));
  const first = ways.flatMap((each) => each.slice(0, 1)).find((way) => isRefusal(way) || way.prepares);
  if (first) return [first];
  const combined = ways.reduce<TextEdit[][]>(
    (found, own) =>
      (own as Rewrite[])
        .filter(({ prepares }) => !prepares)
        .flatMap(({ edits }) => found.map((others) => [...others, ...edits]))
        .slice(0, MAX_CHOICES),
    [[]],
  );
  // A helper that draws other edges too stays as it is, and loses this call.
  const calls = [...new Set(edge.drawn.map((trace) => trace.find((site) => source.draft.runs(site) === 1)))]
    .map((site) => (site === undefined || sites.includes(site) ? undefined : source.at(site)))
    .map((call) => (call?.parent?.node === "Expr" && call.args?.every(isPure) ? call.parent : undefined));
  const uncalled = calls.every(Boolean) ? [calls.map((call) => removeStatement(call!))] : [];
  return [...combined, ...uncalled].map((edits) => ({ edits }));
}
