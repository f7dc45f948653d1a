import type { TextEdit } from "../../../source/text-edit.ts";
import { insertAt } from "../../../source/text-edit.ts";
import { type Attempt, preparation } from "../../writer.ts";
import { directivesAbove } from "../directives.ts";
import { refuseAt } from "../refusals.ts";
import { isTaken, variableName } from "../syntax/identifiers.ts";
import { ancestry, blockOf, callOn, is, isBlock, type Spot, statementOf, textOf } from "../syntax/spot.ts";
import { indentOf, insertAfter, insertBefore } from "../syntax/statements.ts";
import { styleOf } from "../syntax/style.ts";
import {
  commentsIn,
  indentAt,
  newLineAt,
  outerRange,
  reindent,
  replace,
  replaceRange,
  skipTrivia,
  spaceBefore,
  textAt,
} from "../syntax/text.ts";

/** Gives braces to the body of a loop, an `if` or an arrow function, so that a statement fits in. */
function addBraces(body: Spot): TextEdit[] {
  const { file, node, parent } = body;
  const { indent, lineEnd, semicolon } = styleOf(file);
  const outer = indentAt(file, parent!.node.start!);
  const isArrow = is(parent, "ArrowFunctionExpression");
  const { start, end } = outerRange(file, node);
  const opening = ` {${lineEnd}${outer}${indent}${isArrow ? "return " : ""}`;
  return [
    replaceRange(file, { start: spaceBefore(file, start), end: start }, opening),
    ...reindent(body, outer + indent),
    insertAt(file, end, `${isArrow ? semicolon : ""}${lineEnd}${outer}}`),
  ];
}

/** `const a = 1, b = 2` as a statement for each. */
export function splitDeclarators(statement: Spot): TextEdit[] | undefined {
  const node = is(statement, "ExportNamedDeclaration") ? statement.node.declaration : statement.node;
  if (node?.type !== "VariableDeclaration" || node.declarations.length < 2) return undefined;
  const { file } = statement;
  const keywords = `${node === statement.node ? "" : "export "}${node.kind} `;
  return node.declarations.slice(1).flatMap(({ start }, index) => {
    const comma = skipTrivia(file, node.declarations[index]!.end!);
    const gap = { start: Math.max(spaceBefore(file, start!), comma + 1), end: start! };
    return [
      replaceRange(file, { start: comma, end: comma + 1 }, styleOf(file).semicolon),
      replaceRange(
        file,
        gap,
        (gap.start < gap.end || file.text[start! - 1] === "," ? newLineAt(file, node.start!) : "") + keywords,
      ),
    ];
  });
}

function isConditional({ node, parent }: Spot): boolean {
  if (is(parent, "ConditionalExpression")) return parent.node.test !== node;
  if (is(parent, "LogicalExpression", "AssignmentPattern")) return parent.node.right === node;
  return is(parent, "SwitchCase", "WhileStatement", "DoWhileStatement", "ForStatement");
}

function isBareBody({ node, parent }: Spot): boolean {
  if (isBlock(parent) || node.type === "BlockStatement") return false;
  if (is(parent, "IfStatement")) return parent.node.test !== node;
  return (parent!.node as { body?: unknown }).body === node;
}

/** What has to happen before a statement can go in front of an expression, if anything. */
export function clearTheWay(spot: Spot): Attempt | undefined {
  const statement = statementOf(spot);
  const way = ancestry(spot);
  for (const each of way.slice(0, way.indexOf(statement))) {
    if (isBareBody(each)) return preparation(addBraces(each));
    if (is(each.parent, "ClassProperty", "ClassPrivateProperty")) {
      return refuseAt(
        "conditional",
        "This call is the value of a class field, so it cannot move to a statement of its own. Make it in a method in the code.",
        spot,
      );
    }
    // The proof sees one run only, and could not tell that the call had become unconditional.
    if (isConditional(each)) {
      return refuseAt(
        "conditional",
        "This call runs only at certain times, so it cannot move to a statement of its own. Put it in a const in the code.",
        spot,
      );
    }
    if (is(each.parent, "VariableDeclaration") && each.parent.node.declarations[0] !== each.node) {
      return preparation(splitDeclarators(statement) ?? []);
    }
  }
  return undefined;
}

/** A chain's only link needs no line of its own once its receiver is a name. */
function joinLoneLink(receiver: Spot): TextEdit[] {
  const { file, node } = receiver;
  const link = callOn(receiver);
  const gap = { start: node.end!, end: skipTrivia(file, node.end!) };
  const isLone = link && !callOn(link) && !/[\r\n]/.test(file.text.slice(gap.end, link.node.end!));
  return isLone && commentsIn(file, gap).length === 0 ? [replaceRange(file, gap, "")] : [];
}

export interface Lifted {
  spot: Spot;
  /** What the name is made from, and what sets it apart if that is taken. */
  text: string;
  noun: string;
}

/** Moves each expression into a `const` of its own, just before its statement. */
export function lift(lifted: Lifted[]): Attempt {
  const edits: TextEdit[] = [];
  const used = new Set<string>();
  for (const { spot, text, noun } of lifted) {
    const first = clearTheWay(spot);
    if (first) return first;
    const statement = statementOf(spot);
    const name = variableName(text, noun, (each) => used.has(each) || isTaken(each, blockOf(spot)));
    used.add(name);
    const { file, node } = spot;
    if (is(spot.parent, "ExpressionStatement"))
      edits.push(insertAt(file, statement.node.start!, `const ${name} = `));
    else {
      const code = `const ${name} = ${textAt(spot, indentOf(statement))}${styleOf(file).semicolon}`;
      // The comments inside the expression go along with it.
      const edit =
        commentsIn(file, node).length > 0
          ? { file: file.path, start: node.start!, end: node.end!, insert: name }
          : replace(spot, name);
      // A directive may be about either part of its line, so both stay on it.
      const { start } = statement.node;
      const sharesLine =
        file.lines.lineAt(node.start!) === file.lines.lineAt(start!) &&
        directivesAbove(file, start!).some(({ value }) => !/prettier|fmt|format/.test(value));
      const declaration = sharesLine
        ? insertAt(file, start!, `${code.replace(/;?$/, ";")} `)
        : insertBefore(statement, code, true);
      edits.push(declaration, edit, ...joinLoneLink(spot));
    }
  }
  return preparation(edits);
}

/** `const a = make().before(b)` as `const a = make()` and then `a.before(b)`. */
export function splitChain(root: Spot, top: Spot, name: string): TextEdit[] {
  const { file } = root;
  const { end } = outerRange(file, root.node);
  const links = textOf(top).slice(end - top.node.start!);
  return [
    { file: file.path, start: end, end: top.node.end!, insert: "" },
    insertAfter(statementOf(top), `${name}${links}${styleOf(file).semicolon}`),
  ];
}
