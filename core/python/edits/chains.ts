// A `>>` chain, or a call that is a chain by another spelling, and where an edge lies in it.

import { cached } from "../../cached.ts";
import type { DeclaredEdge } from "../../graph/graph.ts";
import { denotes } from "./naming.ts";
import { calleeName, type PyNode, type PythonDraft, statementOf, textOf } from "./syntax.ts";

/** How many ways to cut at an edge's sites are worth a trial. */
export const MAX_CHOICES = 12;

export interface Chain {
  whole: PyNode;
  operands: PyNode[];
  /** Whether two lists are joined item by item, and not each to each. */
  isPairwise: boolean;
  /** Writes a part of the chain. A text stands in for the operand at its index. */
  print(part: [index: number, text?: string][]): string;
}

/** The edge from `left` to `right`, which are items of the operands at `before` and `after`. */
export interface Cut {
  before: number;
  after: number;
  left: PyNode;
  right: PyNode;
}

export const isShift = (node: PyNode | undefined): boolean => node?.op === "RShift" || node?.op === "LShift";
export const isLabel = (node: PyNode): boolean => itemsOf(node).every((item) => calleeName(item) === "Label");
export const itemsOf = (node: PyNode): PyNode[] => node.elts ?? [node];

function operandText(operand: PyNode): string {
  const isLoose = /^(?:BinOp|IfExp|BoolOp|NamedExpr)$/.test(operand.node) && operand.op !== "Add";
  return isLoose ? `(${textOf(operand)})` : textOf(operand);
}

function shiftChain(link: PyNode): Chain {
  let whole = link;
  while (isShift(whole.parent) && whole.parent!.left === whole) whole = whole.parent!;
  const links = [whole];
  while (isShift(links[0]!.left)) links.unshift(links[0]!.left!);
  const operands = [links[0]!.left!, ...links.map(({ right }) => right!)];
  const { file } = whole;
  const gapBefore = (index: number): string => {
    const [start, end] = [operands[index - 1]!.end, operands[index]!.start];
    if (!/[()]/.test(file.code.slice(start, end))) return file.text.slice(start, end);
    return links[index - 1]!.op === "RShift" ? " >> " : " << ";
  };
  return {
    whole,
    operands,
    isPairwise: false,
    print(part) {
      const gaps = part.slice(1).map(([index]) => gapBefore(index));
      const code = part
        .map(([index, text], at) => (gaps[at - 1] ?? "") + (text ?? operandText(operands[index]!)))
        .join("");
      if (!gaps.some((gap) => /(?<!\\|\\\r)\n/.test(gap))) return code;
      const [inner, outer] = [operands[part[0]![0]]!, statementOf(whole)].map(
        ({ start }) => file.lineEnd + file.indentAt(start),
      );
      return inner === outer ? `(${code})` : `(${inner}${code}${outer})`;
    },
  };
}

function callChain(call: PyNode): Chain | undefined {
  const name = calleeName(call) ?? "";
  const given = [...call.args!, ...call.keywords!.map(({ value }) => value!)];
  const isMethod = name === "set_downstream" || name === "set_upstream";
  if (!isMethod && !/^(?:chain|chain_linear|cross_downstream)$/.test(name)) return undefined;
  const operands = isMethod ? [call.func!.value!, given[0]!] : given;
  return {
    whole: call,
    operands,
    isPairwise: name === "chain",
    print(part) {
      const [first, ...rest] = part.map(([index, text]) => text ?? textOf(operands[index]!));
      if (rest.length === 0 && !first!.startsWith("*")) return first!;
      const callee = isMethod ? `${first}.${name}` : textOf(call.func!);
      return `${callee}(${(isMethod ? [...rest, ...given.slice(1).map(textOf)] : [first, ...rest]).join(", ")})`;
    },
  };
}

/** The chain that a `>>` or a call belongs to. */
export function chainAt(node: PyNode): Chain | undefined {
  return isShift(node) ? shiftChain(node) : node.node === "Call" ? callChain(node) : undefined;
}

/** The cuts that a site could mean, the likeliest first. */
export function cutsOf(
  source: PythonDraft,
  { from, to }: DeclaredEdge,
  { operands, isPairwise }: Chain,
  site: PyNode,
): Cut[] {
  const fits = new Map<PyNode, number>();
  const fit = (item: PyNode): number =>
    cached(fits, item, () => Number(denotes(source, item, from) || denotes(source, item, to)));
  const cuts = operands.flatMap((operand, after): Cut[] => {
    if (after === 0 || isLabel(operand) || (isShift(site) && site.right !== operand)) return [];
    const before = after - (after > 1 && isLabel(operands[after - 1]!) ? 2 : 1);
    const isPaired = isPairwise && operand.elts && operands[before]!.elts;
    return itemsOf(operands[before]!).flatMap((left, at) =>
      (isPaired ? operand.elts!.slice(at, at + 1) : itemsOf(operand)).map((right) => ({
        before,
        after,
        left,
        right,
      })),
    );
  });
  return cuts.sort((a, b) => fit(b.left) + fit(b.right) - fit(a.left) - fit(a.right)).slice(0, MAX_CHOICES);
}

/** The places where an edge may lie in the one chain that draws it, the likeliest first. */
export function linksOfEdge(
  source: PythonDraft,
  edge: DeclaredEdge,
): { chain: Chain; cut: Cut; ends: [from: PyNode, to: PyNode] }[] {
  const [index, other] = new Set(edge.drawn.map(([site]) => site!));
  const site = index === undefined || other !== undefined ? undefined : source.at(index);
  const chain = site && chainAt(site);
  if (!chain) return [];
  const isBackwards = site.op === "LShift" || calleeName(site) === "set_upstream";
  return cutsOf(source, edge, chain, site).map((cut) => ({
    chain,
    cut,
    ends: isBackwards ? [cut.right, cut.left] : [cut.left, cut.right],
  }));
}
