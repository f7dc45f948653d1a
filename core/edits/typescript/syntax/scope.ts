import type { Node } from "@babel/types";
import { memoized } from "../../../cached.ts";
import { boundNames, unexported } from "../../../source/bindings.ts";
import type { ParsedFile } from "../../../source/parse.ts";
import { isFunction } from "../../../source/walk.ts";
import { ancestry, below, holdsStatements, is, type Range, type Spot, spotAt, textOf } from "./spot.ts";

export interface Binding {
  name: string;
  /** The block, function or loop in which the name holds. */
  scope: Spot;
  /** A declarator, a parameter, an import specifier, or the declaration of a function, class or type. */
  declaration: Spot;
}

/** Each name that a statement declares, with the node that does so. */
export function declaredBy(statement: Node | null | undefined): [name: string, Node][] {
  const node = statement && unexported(statement);
  if (!node) return [];
  if (node.type === "ImportDeclaration") return node.specifiers.map((each) => [each.local.name, each]);
  if (node.type === "VariableDeclaration") return node.declarations.flatMap((each) => namesIn(each.id, each));
  return node.type.endsWith("Declaration") ? namesIn(node) : [];
}

function namesIn(pattern: Node | null | undefined, declaration = pattern): [string, Node][] {
  return boundNames(pattern).map((name) => [name, declaration!]);
}

function findDeclarations(node: Node): [string, Node][] {
  if (holdsStatements(node)) return node.body.flatMap(declaredBy);
  if (node.type === "ForStatement") return declaredBy(node.init);
  if (node.type === "ForOfStatement" || node.type === "ForInStatement") return declaredBy(node.left);
  if (node.type === "CatchClause") return namesIn(node.param);
  if (node.type === "SwitchStatement")
    return node.cases.flatMap((each) => each.consequent.flatMap(declaredBy));
  if (!isFunction(node)) return [];
  const types = node.typeParameters?.type === "TSTypeParameterDeclaration" ? node.typeParameters.params : [];
  return [
    ...types.map((each): [string, Node] => [each.name, each]),
    ...node.params.flatMap((each) => namesIn(each)),
  ];
}

export const declarationsIn = memoized((scope: Node): Map<string, Node> => new Map(findDeclarations(scope)));

export function bindingOf(name: string, at: Spot): Binding | undefined {
  for (const scope of ancestry(at)) {
    const declaration = declarationsIn(scope.node).get(name);
    if (declaration) return { name, scope, declaration: below(scope, declaration) };
  }
  return undefined;
}

/** The binding that an expression names, if it is a plain name. */
export function bindingNamedBy(spot: Spot | undefined): Binding | undefined {
  return is(spot, "Identifier") ? bindingOf(spot.node.name, spot) : undefined;
}

/** False for an identifier that is only a key, a property or the outside name of an import or export. */
export function isVariable({ node, parent }: Spot): boolean {
  const owner = parent!.node as Node & Record<string, unknown>;
  if (owner.key === node || owner.property === node) return owner.computed === true;
  return ![
    owner.label,
    owner.imported,
    owner.exported,
    owner.type === "TSQualifiedName" && owner.right,
  ].includes(node);
}

/** The nodes at each place where `word` is written. Searching the text is far cheaper than a walk. */
export function spotsOfText(file: ParsedFile, word: string, within: Range = file.program): Spot[] {
  const spots: Spot[] = [];
  const { text } = file;
  let start = text.indexOf(word, within.start!);
  for (; start >= 0 && start < within.end!; start = text.indexOf(word, start + word.length)) {
    const end = start + word.length;
    if (!/[\w$]/.test(text.charAt(start - 1) + text.charAt(end))) spots.push(spotAt(file, { start, end }));
  }
  return spots;
}

/** Each identifier below a spot that reads or binds `name`. */
export function mentionsOf(name: string, within: Spot): Spot[] {
  return spotsOfText(within.file, name, within.node).filter(
    (spot) => is(spot, "Identifier") && spot.node.name === name && isVariable(spot),
  );
}

/** Where a binding is written, its declaration first. */
export function occurrencesOf({ name, scope, declaration }: Binding): Spot[] {
  const spots = mentionsOf(name, scope).filter((spot) => bindingOf(name, spot)?.scope.node === scope.node);
  const own = spots.filter((spot) => spot.node.start! >= declaration.node.start!).slice(0, 1);
  return [...own, ...spots.filter((spot) => spot !== own[0])];
}

/** The uses of a binding within its file. */
export function referencesTo(binding: Binding): Spot[] {
  return occurrencesOf(binding).slice(1);
}

/** What is declared outside a spot and used in it, in its functions and types too. */
export function outerBindingsOf(spot: Spot): Binding[] {
  const words = new Set(textOf(spot).match(/[\p{ID_Start}$_][\p{ID_Continue}$]*/gu));
  return [...words].flatMap((word) => {
    const binding = bindingOf(word, spot.parent!);
    return binding &&
      mentionsOf(word, spot).some((use) => bindingOf(word, use)?.scope.node === binding.scope.node)
      ? [binding]
      : [];
  });
}

/** What a `const name = value` holds. */
export function initialValueOf(binding: Binding | undefined): Spot | undefined {
  const declarator = binding?.declaration;
  if (!is(declarator, "VariableDeclarator") || declarator.node.id.type !== "Identifier") return undefined;
  return declarator.node.init ? below(declarator, declarator.node.init) : undefined;
}

export function isReassigned(binding: Binding): boolean {
  const declaration = binding.declaration.parent;
  if (is(declaration, "VariableDeclaration") && declaration.node.kind === "const") return false;
  return referencesTo(binding).some(
    ({ node, parent }) => is(parent, "AssignmentExpression") && parent.node.left === node,
  );
}
