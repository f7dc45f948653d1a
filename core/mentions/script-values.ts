// What an expression holds, as far as constants, imports and a helper's arguments tell. It reads blocks as they
// were parsed, so that a keystroke copies no tree.

import type { Node } from "@babel/types";
import { cached } from "../cached.ts";
import { importedFile } from "../project/declared-inputs.ts";
import type { Files } from "../project/project.ts";
import { isPackageFile } from "../project/resolve.ts";
import { boundNames, unexported } from "../source/bindings.ts";
import { importedName } from "../source/module-links.ts";
import type { ParsedFile } from "../source/parse.ts";
import { forEachChild, isFunction, keyName } from "../source/walk.ts";
import { COMPUTED } from "./mention.ts";

export interface Expression<N extends Node = Node> {
  file: ParsedFile;
  /** The top-level statements of its block, and what makes their offsets the file's. */
  statements: Node[];
  shift: number;
  node: N;
  /** The arguments of the calls that led here, by function. */
  given?: ReadonlyMap<Node, Expression[]>;
  /** The use of a constant through which it was reached. */
  namedBy?: Expression;
  /** Each variable on the way to it, with its scope unless that is the file. */
  through?: { use: Expression; scope?: Node }[];
}

/** What declares a name: the nodes from a statement, a parameter's function or a loop down to the name's own. */
interface Declaration {
  owner: Node;
  pattern?: Node;
  scope?: Node;
}

/** Ends a search through constants that are defined by each other. */
const MAX_STEPS = 24;

function declarationIn(statement: Node | null | undefined, name: string): Declaration | undefined {
  const node = statement && unexported(statement);
  if (!node || /^TS(?:Interface|TypeAlias|DeclareFunction)/.test(node.type)) return undefined;
  if (node.type === "ImportDeclaration") {
    const pattern = node.specifiers.find(({ local }) => local.name === name);
    return pattern && { owner: node, pattern };
  }
  if (node.type !== "VariableDeclaration")
    return boundNames(node).includes(name) ? { owner: node } : undefined;
  const declarator = node.declarations.find(({ id }) => boundNames(id).includes(name));
  // What a `let` holds may change.
  return (
    declarator && (node.kind === "const" ? { owner: declarator, pattern: declarator.id } : { owner: node })
  );
}

function declarationInScope(scope: Node, name: string): Declaration | undefined {
  if (scope.type === "ForOfStatement") {
    const found = declarationIn(scope.left, name);
    return found && { ...found, owner: scope };
  }
  if (isFunction(scope) || scope.type === "CatchClause") {
    const params: (Node | null | undefined)[] = isFunction(scope) ? scope.params : [scope.param];
    const pattern = params.find((each) => boundNames(each).includes(name));
    return pattern ? { owner: scope, pattern } : undefined;
  }
  let statements: (Node | null | undefined)[] = [];
  if (scope.type === "BlockStatement") statements = scope.body;
  else if (scope.type === "SwitchCase") statements = scope.consequent;
  else if (scope.type === "ForStatement") statements = [scope.init];
  else if (scope.type === "ForInStatement") statements = [scope.left];
  return statements.map((each) => declarationIn(each, name)).find(Boolean);
}

const localDeclarations = new WeakMap<Node, Declaration | undefined>();

/** The declaration of an identifier within its own top-level statement. */
function localDeclaration({ statements, node }: Expression, name: string): Declaration | undefined {
  return cached(localDeclarations, node, () => {
    let found: Declaration | undefined;
    const descend = (scope: Node): void => {
      if (scope.start! > node.start! || scope.end! < node.end!) return;
      const own = declarationInScope(scope, name);
      if (own) found = { ...own, scope };
      forEachChild(scope, descend);
    };
    statements.forEach(descend);
    return found;
  });
}

const globalPaths = new WeakMap<Node, string | undefined>();

/** The text of `a` or `a.b.c` where `a` is the module's own, and so means the same all over its file. */
export function globalPath(around: Expression, node: Node): string | undefined {
  return cached(globalPaths, node, () => {
    let path: string | undefined;
    if (node.type === "Identifier")
      path = localDeclaration({ ...around, node }, node.name) ? undefined : node.name;
    else if (node.type === "MemberExpression" && !node.computed) {
      const owner = globalPath(around, node.object);
      path = owner && `${owner}.${keyName(node.property)}`;
    }
    return path;
  });
}

export class ScriptValues {
  readonly #files: Files;
  readonly #globals = new Map<string, Expression[]>();

  constructor(files: Files) {
    this.#files = files;
  }

  /** Each thing that an expression may be. One that cannot be followed is given back as it is. */
  of(expression: Expression, steps = 0): Expression[] {
    const { node } = expression;
    const part = (child: Node): Expression[] => this.of({ ...expression, node: child }, steps + 1);
    if (steps > MAX_STEPS) return [expression];
    let found: Expression[];
    switch (node.type) {
      case "TSAsExpression":
      case "TSSatisfiesExpression":
      case "TSNonNullExpression":
        return part(node.expression);
      case "ConditionalExpression":
        return [...part(node.consequent), ...part(node.alternate)];
      case "Identifier": {
        const local = localDeclaration(expression, node.name);
        const values = local
          ? this.#declared(expression, local, node.name, steps + 1)
          : this.#global(expression.file, node.name, steps + 1);
        const step = { use: expression, scope: local?.scope };
        found = (values ?? []).map((value) => ({ ...value, through: [...(value.through ?? []), step] }));
        // An argument is marked and mended where it is given.
        if (found.length > 0 && local?.pattern && isFunction(local.owner)) return found;
        break;
      }
      case "MemberExpression": {
        const key = node.computed && node.property.type === "Identifier" ? undefined : keyName(node.property);
        const values =
          key === undefined ? [] : this.property({ ...expression, node: node.object }, key, steps);
        found = values.flatMap((value) => this.of({ ...value, through: [{ use: expression }] }, steps + 1));
        break;
      }
      default:
        return [expression];
    }
    return found.length > 0 ? found.map((value) => ({ ...value, namedBy: expression })) : [expression];
  }

  /** What is written for a key of an object, an enum or an imported module. */
  property(owner: Expression, key: string, steps = 0): Expression[] {
    return this.of(owner, steps + 1).flatMap((each): Expression[] => {
      const at = (node: Node): Expression => ({ ...each, node, namedBy: undefined });
      const { node } = each;
      if (node.type === "Program") return this.#exported(each.file, key, steps + 1);
      if (node.type === "TSEnumDeclaration")
        return node.members.flatMap(({ id, initializer }) =>
          keyName(id) === key && initializer ? [at(initializer)] : [],
        );
      for (const member of node.type === "ObjectExpression" ? node.properties.toReversed() : []) {
        if (member.type === "SpreadElement") {
          const spread = steps > MAX_STEPS ? [] : this.property(at(member.argument), key, steps + 1);
          if (spread.length > 0) return spread;
        } else if (!member.computed && keyName(member.key) === key)
          return [at(member.type === "ObjectProperty" ? member.value : member)];
      }
      return [];
    });
  }

  /** The string that a value of `of` is, with `COMPUTED` for each part that is not known. */
  textOf(value: Expression, steps = 0): string {
    const { node } = value;
    const partOf = (child: Node): string => {
      const [first, second] = this.of({ ...value, node: child }, steps + 1);
      return second || steps > MAX_STEPS ? COMPUTED : this.textOf(first!, steps + 4);
    };
    if (node.type === "StringLiteral") return node.value;
    if (node.type === "BinaryExpression" && node.operator === "+")
      return partOf(node.left) + partOf(node.right);
    if (node.type !== "TemplateLiteral") return COMPUTED;
    return node.quasis
      .map(({ value }, at) => (at > 0 ? partOf(node.expressions[at - 1]!) : "") + value.cooked)
      .join("");
  }

  #declared(from: Expression, { owner, pattern }: Declaration, name: string, steps: number) {
    const at = (node: Node): Expression => ({ ...from, node, namedBy: undefined });
    if (!pattern) return owner.type === "VariableDeclaration" ? undefined : [at(owner)];
    if (owner.type === "ImportDeclaration") {
      const file = this.#imported(from.file, owner.source.value);
      if (file && pattern.type === "ImportNamespaceSpecifier")
        return [{ file, statements: [], shift: 0, node: { type: "Program" } as Node }];
      return file && this.#exported(file, importedName(pattern as never), steps);
    }
    let wholes: Expression[] = [];
    if (owner.type === "VariableDeclarator" && owner.init) wholes = [at(owner.init)];
    else if (owner.type === "ForOfStatement")
      wholes = this.of(at(owner.right), steps).flatMap((list) =>
        list.node.type === "ArrayExpression"
          ? list.node.elements.flatMap((node) => (node ? [{ ...list, node, namedBy: undefined }] : []))
          : [],
      );
    else if (isFunction(owner)) {
      const given = from.given?.get(owner);
      const argument = given?.[owner.params.indexOf(pattern as never)];
      if (argument) wholes = [argument];
      else if (given && pattern.type === "AssignmentPattern") wholes = [at(pattern.right)];
    }
    const target = pattern.type === "AssignmentPattern" ? pattern.left : pattern;
    const member = (target.type === "ObjectPattern" ? target.properties : []).find(
      (each) => each.type === "ObjectProperty" && !each.computed && keyName(each.value) === name,
    );
    const values =
      member?.type === "ObjectProperty"
        ? wholes.flatMap((whole) => this.property(whole, keyName(member.key)!, steps))
        : wholes.filter(() => target.type === "Identifier");
    return values.length > 0 ? values.flatMap((value) => this.of(value, steps)) : undefined;
  }

  #global(file: ParsedFile, name: string, steps: number): Expression[] {
    const key = `${name} ${file.path}`;
    if (!this.#globals.has(key)) {
      this.#globals.set(key, []);
      for (const { block, shift } of file.blocks) {
        if (!block.claims.has(name)) continue;
        const { statements } = block;
        const declaration = statements.map((each) => declarationIn(each, name)).find(Boolean);
        const from = declaration && { file, statements, shift, node: declaration.owner };
        if (from) this.#globals.set(key, this.#declared(from, declaration, name, steps) ?? []);
      }
    }
    return this.#globals.get(key)!;
  }

  #imported(from: ParsedFile, specifier: string): ParsedFile | undefined {
    return importedFile(
      this.#files,
      from,
      specifier,
      (path) => !isPackageFile(path) && !path.endsWith(".json"),
    );
  }

  #exported(file: ParsedFile | undefined, name: string, steps: number): Expression[] {
    if (!file || steps > MAX_STEPS) return [];
    const own = this.#global(file, name, steps + 1);
    if (own.length > 0) return own;
    for (const { block, shift } of file.blocks) {
      const { statements } = block;
      for (const node of statements) {
        const from = (source: string, exported: string): Expression[] =>
          this.#exported(this.#imported(file, source), exported, steps + 4);
        let found: Expression[] = [];
        if (node.type === "ExportAllDeclaration") found = from(node.source.value, name);
        else if (node.type === "ExportDefaultDeclaration" && name === "default")
          found = this.of({ file, statements, shift, node: node.declaration }, steps + 1);
        else if (node.type === "ExportNamedDeclaration") {
          const specifier = node.specifiers.find(({ exported }) => keyName(exported) === name);
          const local = specifier?.type === "ExportSpecifier" ? keyName(specifier.local) : undefined;
          if (local)
            found = node.source ? from(node.source.value, local) : this.#global(file, local, steps + 1);
        }
        if (found.length > 0) return found;
      }
    }
    return [];
  }
}
