import type { Node } from "@babel/types";
import type { Version } from "../../../code/pieces.ts";
import type { Surveyor } from "../../../code/survey.ts";
import { unlessUnreadable } from "../../../project/project.ts";
import { mayImport } from "../../../project/resolve.ts";
import { type ParsedFile, parseFile } from "../../../source/parse.ts";
import { isFunction } from "../../../source/walk.ts";
import { declaredBy } from "../syntax/scope.ts";
import { methodOf, rootOf, type Spot, visit } from "../syntax/spot.ts";
import { childOf, tokensOf } from "./tokens.ts";

const CHANGES_RECEIVER = /^(?:push|unshift|pop|shift|splice|sort|reverse|set|add|delete|clear)$/;
/** Which Dags a bundle serves is among their facts. */
const onlyServes = (tokens: string[]): boolean =>
  tokens.some((token) => /^(?:Bundle|serve|register)$/.test(token)) &&
  !tokens.some((token) => /^\w*Function/.test(token));

function statementTokens(file: ParsedFile, node: Node): string[] {
  const tokens = tokensOf(childOf(rootOf(file), node), () => undefined) as string[];
  return tokens.length > 0 && "id" in node ? [...declaredBy(node).map(([name]) => name), ...tokens] : tokens;
}

function firstName(node: Node): string[] {
  if (node.type === "Identifier") return [node.name];
  return node.type === "MemberExpression" ? firstName(node.object) : [];
}

function namesSetBy(statement: Spot): string[] {
  const names = declaredBy(statement.node).map(([name]) => name);
  // It is imported under any name, by a file that has this word.
  if (statement.node.type === "ExportDefaultDeclaration") names.push("import");
  visit(statement, (spot) => {
    const { node } = spot;
    if (node.type === "AssignmentExpression") names.push(...firstName(node.left));
    if (node.type === "CallExpression" && CHANGES_RECEIVER.test(methodOf(spot) ?? ""))
      names.push(...firstName(node.callee));
    return !isFunction(node);
  });
  return names;
}

/** The SDK takes only JSON beside a task's functions, so no argument has code of its own. */
export function typescriptSurveyor({ files }: Version): Surveyor {
  const parsed = (path: string): ParsedFile | undefined =>
    mayImport(path) ? unlessUnreadable(() => parseFile(path, files.get(path)!)) : undefined;
  return {
    tokensOf(path) {
      const file = parsed(path);
      if (!file) return undefined;
      const { body } = file.program;
      const own = body.filter(({ type }) => type === "VariableDeclaration");
      return {
        statements: body.map((node) => statementTokens(file, node)).filter((tokens) => tokens.length > 0),
        variables: new Set(own.flatMap((node) => declaredBy(node).map(([name]) => name))),
      };
    },
    statementsOf(path) {
      const file = parsed(path);
      return file?.program.body.flatMap((node) => {
        const tokens = statementTokens(file, node);
        const onlyNames = "specifiers" in node && Boolean(node.specifiers?.length);
        if (tokens.length === 0 || onlyNames || onlyServes(tokens)) return [];
        return { start: node.start!, end: node.end!, tokens, sets: namesSetBy(childOf(rootOf(file), node)) };
      });
    },
  };
}
