// A Python file as the statements that `diff` accounts for one by one.

import { declaredAt } from "../../code/pieces.ts";
import type { Statement } from "../../code/survey.ts";
import type { Evaluation } from "../../graph/graph.ts";
import { descendants, type PyNode, startOf } from "../edits/syntax.ts";
import { isDefinition } from "./scopes.ts";
import { statementTokens } from "./tokens.ts";

const isInner = ({ block, node }: PyNode): boolean => block !== undefined || node === "ExceptHandler";
const firstName = (node: PyNode): string[] =>
  node.node === "Name" ? [node.id!] : node.value || node.func ? firstName((node.value ?? node.func)!) : [];

/** What is assigned to, and what has a method called for its effect. */
function namesSetBy(node: PyNode): string[] {
  if (isDefinition(node)) return [node.name!];
  const isMethodCall = node.node === "Expr" && node.value!.func?.node === "Attribute";
  return node.ctx === "Store" || node.ctx === "Del" || isMethodCall
    ? firstName(node)
    : node.children.flatMap(namesSetBy);
}

export function statementsIn(module: PyNode, evaluation: Evaluation): Statement[] {
  const declares = ({ node, file, end }: PyNode): boolean =>
    (node === "Call" || node === "BinOp") && declaredAt(evaluation, file.path, end) !== undefined;

  function read(node: PyNode, steers: string[]): Statement[] {
    if (/^Import/.test(node.node) || statementTokens(node).length === 0) return [];
    const span = { start: isDefinition(node) ? startOf(node) : node.start, end: node.end };
    const inner = node.children.filter(isInner);
    if (!inner.some((each) => descendants(each).some(declares))) {
      // A jump changes what the block around it does.
      const jumps =
        !isDefinition(node) &&
        descendants(node).some((each) => /^(?:Return|Continue|Break)$/.test(each.node));
      return [
        { ...span, tokens: statementTokens(node), sets: [...namesSetBy(node), ...(jumps ? steers : [])] },
      ];
    }
    const head = { ...node, children: node.children.filter((each) => !isInner(each)) };
    const tokens = statementTokens({ ...head, body: [], orelse: [], handlers: [], finalbody: [] } as PyNode);
    const sets = namesSetBy(head);
    return [{ ...span, tokens, sets }, ...inner.flatMap((each) => read(each, [...steers, ...sets]))];
  }
  return module.body!.flatMap((node) => read(node, []));
}
