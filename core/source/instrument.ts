import type {
  AssignmentExpression,
  CallExpression,
  Class,
  ClassMethod,
  ClassProperty,
  Function as FunctionNode,
  Loop,
  NewExpression,
  Node,
  OptionalCallExpression,
  RegExpLiteral,
  TSModuleDeclaration,
  UpdateExpression,
} from "@babel/types";
import { boundNames, isRequire } from "./bindings.ts";
import { type EnumScope, earlyConstEnums, lowerEnum } from "./enums.ts";
import {
  classKeywordOf,
  declareParameterProperties,
  erase,
  eraseAnnotation,
  eraseClassHead,
  eraseMemberHead,
  eraseSignature,
  isTypeOnly,
  lowerParameterProperties,
} from "./erase-types.ts";
import { HOOKS } from "./hooks.ts";
import { isLoweredClass, lowerClass } from "./lowering/classes.ts";
import { lowerJsx } from "./lowering/jsx.ts";
import { lowerNamespace, type NamespaceScope } from "./lowering/namespaces.ts";
import { aroundLoop, aroundStatements, aroundTurn, isUsing, lowerUsing } from "./lowering/resources.ts";
import { notifierOf } from "./module-links.ts";
import type { Rewrite } from "./rewrite.ts";
import { type Place, SourceError } from "./source-error.ts";
import { forEachChild, keyName } from "./walk.ts";

export type CallNode = CallExpression | OptionalCallExpression | NewExpression;

/** `traced` code tells where each call is made. `guarded` code can only be stopped, and runs faster. */
export type Mode = "traced" | "guarded";

/** Where a call begins once its receiver is left out. */
export function headOf({ callee, start, type }: CallNode): number {
  if (type === "NewExpression" || callee.type === "Identifier") return start!;
  return "property" in callee ? callee.property.start! : callee.end!;
}

function isTested(parent: Node, key: string): boolean {
  if (key === "test" || key === "discriminant") return true;
  if (parent.type === "BinaryExpression") return /^[=!]=/.test(parent.operator);
  if (parent.type === "UnaryExpression") return parent.operator === "!";
  return parent.type === "LogicalExpression" && key === "left";
}

const TOP_LEVEL = { type: "Program" } as Node;
const ALWAYS_PRIMITIVE = /Literal$|^(?:Binary|Unary|Update)Expression$/;

/** What a block needs to know of its module. */
export interface ModuleContext {
  reassignableExports: ReadonlySet<string>;
  placeOf(node: Node): Place;
  /** Those of the top level, each with its own block's offsets. */
  statements(): Node[];
}

/** One walk over a block, which plans the changes that drop types, trace calls and guard loops. */
export class Instrumenter {
  /** In `traced` mode only. */
  readonly calls: CallNode[] = [];
  readonly functions: FunctionNode[] = [];
  /** Every name that is read or bound as a value, in any scope. */
  readonly names = new Set<string>();
  /** Those of `names` that it declares, in any scope. */
  readonly bound = new Set<string>();
  readonly assigned = new Set<string>();
  readonly dynamicImports: string[] = [];
  /** There may be a top-level `await`. */
  waits = false;
  readonly #rewrite: Rewrite;
  readonly #blockId: number;
  readonly #isTraced: boolean;
  readonly #module: ModuleContext;
  #namespaceScope: NamespaceScope | undefined;
  #functionDepth = 0;
  /** Where the type that was last dropped from an expression ended. */
  #typeEnd = -1;
  #parent = TOP_LEVEL;

  constructor(rewrite: Rewrite, blockId: number, mode: Mode, module: ModuleContext) {
    this.#rewrite = rewrite;
    this.#blockId = blockId;
    this.#isTraced = mode === "traced";
    this.#module = module;
  }

  statement(node: Node): void {
    this.#visit(node, TOP_LEVEL, "body");
  }

  /** The arguments that tell a hook where a node starts. */
  #at(node: Node): string {
    return `${this.#blockId},${node.start}`;
  }

  #children(node: Node): void {
    const outer = this.#parent;
    this.#parent = node;
    forEachChild(node, this.#child);
    this.#parent = outer;
  }

  readonly #child = (child: Node, key: string): void => {
    const parent = this.#parent;
    // Its class sees to a decorator.
    if (key === "decorators") return;
    if ((key === "property" || key === "key") && !(parent as { computed?: boolean }).computed) return;
    if (!isTested(parent, key) || ALWAYS_PRIMITIVE.test(child.type)) {
      this.#visit(child, parent, key);
      return;
    }
    this.#rewrite.insert(child.start!, ` ${HOOKS}.reads((`);
    this.#visit(child, parent, key);
    this.#rewrite.insert(child.end!, "))");
  };

  #wrap(node: Node, start: number, before: string, end: number, after: string): void {
    this.#rewrite.insert(start, before);
    this.#children(node);
    this.#rewrite.insert(end, after);
  }

  #call(call: CallNode, parent: Node, key: string): void {
    const rewrite = this.#rewrite;
    const { callee, typeParameters } = call;
    erase(rewrite, typeParameters);
    if (
      callee.type === "Identifier" &&
      callee.name === "require" &&
      call.arguments[0]?.type === "StringLiteral"
    )
      this.dynamicImports.push(call.arguments[0].value);
    const isBare =
      call.type === "NewExpression" && rewrite.tokenAfter((typeParameters ?? callee).end!, ")") >= call.end!;
    if (!this.#isTraced || callee.type === "Super" || isBare) {
      this.#children(call);
      return;
    }
    const index = this.calls.push(call) - 1;
    const isDeferred = this.#functionDepth > 0;
    // Wrapping a link of an optional chain would stop the rest from being skipped.
    const isLink = key === "object" || key === "callee" || key === "expression";
    const inChain =
      isLink && call.type === "OptionalCallExpression" && /^(Optional|TSNonNull)/.test(parent.type);
    const wraps = isDeferred && !inChain && !(isLink && parent.type === "NewExpression");
    if (wraps) rewrite.insert(call.start!, ` ${HOOKS}.leave(${HOOKS}.frame(), `);
    this.#children(call);
    const last = call.arguments.at(-1);
    const comma = last && !rewrite.hasComma(last.end!, call.end!) ? "," : "";
    rewrite.insert(
      call.end! - 1,
      `${comma}...${HOOKS}.${isDeferred ? "enter" : "root"}(${this.#blockId},${index})`,
    );
    if (wraps) rewrite.insert(call.end!, ")");
  }

  #loop(loop: Loop): void {
    if ("left" in loop && loop.left.type !== "VariableDeclaration") this.#assign(loop.left);
    if (loop.type === "ForOfStatement" && loop.await && this.#functionDepth === 0) this.waits = true;
    const [before, after] = aroundTurn(loop);
    this.#wrap(
      loop,
      loop.body.start!,
      `{${HOOKS}.loop(${this.#at(loop)});${before}`,
      loop.body.end!,
      `${after}}`,
    );
  }

  #class(node: Class, parent: Node): void {
    const rewrite = this.#rewrite;
    eraseClassHead(rewrite, node);
    declareParameterProperties(rewrite, node);
    if (isLoweredClass(node)) {
      lowerClass(rewrite, node, parent, {
        visit: (part, owner, key) => this.#visit(part, owner, key),
        visitValue: (value, field) => {
          this.#functionDepth++;
          this.#visit(value, field, "value");
          this.#functionDepth--;
        },
      });
      return;
    }
    if (node.type === "ClassDeclaration" && node.abstract)
      rewrite.replace(node.start!, classKeywordOf(rewrite, node));
    this.#children(node);
  }

  #namespace(node: TSModuleDeclaration): void {
    const outer = this.#namespaceScope;
    const module = outer ? [] : this.#module.statements();
    this.names.add(keyName(node.id)!);
    lowerNamespace(
      this.#rewrite,
      node,
      outer ?? { statements: module, merged: module, depth: 0 },
      (statement, scope) => {
        this.#namespaceScope = scope;
        this.#visit(statement, node, "body");
      },
    );
    this.#namespaceScope = outer;
  }

  #enumScope(parent: Node): EnumScope {
    if (parent.type === "BlockStatement" || parent.type === "StaticBlock")
      return { kind: "block", statements: () => parent.body };
    if (parent !== TOP_LEVEL && !/^(?:ExportNamed|TSModule)Declaration$/.test(parent.type))
      return { kind: "other", statements: () => [] };
    return { kind: "module", statements: () => this.#namespaceScope?.merged ?? this.#module.statements() };
  }

  #function(fn: FunctionNode): void {
    const rewrite = this.#rewrite;
    const { body } = fn;
    const isBlock = body.type === "BlockStatement";
    const start = body.start! + (isBlock ? 1 : 0);
    if (this.#isTraced)
      rewrite.insert(start, `/*$dagwright:${this.#blockId}:${this.functions.push(fn) - 1}*/`);
    else rewrite.insert(start, `${isBlock ? "" : "("}${HOOKS}.loop(${this.#at(fn)})${isBlock ? ";" : ","}`);
    if ("key" in fn && fn.computed) this.#visit(fn.key, fn, "key");
    if (fn.type === "ClassMethod" && fn.kind === "constructor") lowerParameterProperties(rewrite, fn);
    this.#functionDepth++;
    for (const param of eraseSignature(rewrite, fn)) this.#visit(param, fn, "params");
    this.#visit(body, fn, "body");
    this.#functionDepth--;
    if (!this.#isTraced && !isBlock) rewrite.insert(body.end!, ")");
  }

  #assign(target: Node): string[] {
    const names = boundNames(target);
    for (const name of names) this.assigned.add(name);
    return names;
  }

  /** Importers hold copies, so each change to an exported variable is announced. */
  #assignment(node: AssignmentExpression | UpdateExpression): void {
    const target = node.type === "AssignmentExpression" ? node.left : node.argument;
    const names = this.#assign(target).filter((name) => this.#module.reassignableExports.has(name));
    if (names.length === 0) this.#children(node);
    else
      this.#wrap(
        node,
        node.start!,
        names.map((name) => ` ${notifierOf(name)}(`).join(""),
        node.end!,
        ")".repeat(names.length),
      );
  }

  #refuse(node: Node, message: string): never {
    throw new SourceError("syntax-error", `${message}.`, this.#module.placeOf(node));
  }

  /** The parser leaves patterns to the engine, which would not say where the fault is. */
  #checkPattern(node: RegExpLiteral): void {
    try {
      new RegExp(node.pattern, node.flags);
    } catch (error) {
      this.#refuse(node, (error as Error).message);
    }
  }

  /** A statement that ended in a type could run on into the next line without it. */
  #endStatement(node: Node): void {
    if (node.end === this.#typeEnd) this.#rewrite.insert(node.end, ";");
  }

  #visit(node: Node, parent: Node, key: string): void {
    const rewrite = this.#rewrite;
    switch (node.type) {
      case "Identifier":
        // The parser takes `this` for any parameter, and `eraseSignature` has dropped the one that may be.
        if (node.name === "this")
          this.#refuse(node, 'A "this" parameter must come first, and have no default');
        this.names.add(node.name);
        if (key === "id" || key === "params" || key === "param" || key === "parameter")
          this.bound.add(node.name);
        eraseAnnotation(rewrite, node, parent.type === "VariableDeclarator" && parent.definite === true);
        return;
      case "StringLiteral":
      case "NumericLiteral":
      case "TemplateElement":
      case "ImportDeclaration":
      case "ExportSpecifier":
      case "ExportNamespaceSpecifier":
        return;
      case "MemberExpression":
      case "ObjectProperty":
      case "ObjectExpression":
      case "BinaryExpression":
      case "VariableDeclarator":
        this.#children(node);
        return;
      case "CallExpression":
      case "OptionalCallExpression":
      case "NewExpression":
        this.#call(node, parent, key);
        return;
      case "ArrowFunctionExpression":
      case "FunctionExpression":
      case "FunctionDeclaration":
      case "ObjectMethod":
        this.#function(node);
        return;
      case "ExpressionStatement":
      case "ReturnStatement":
        this.#children(node);
        this.#endStatement(node);
        return;
      default:
        if (isTypeOnly(node)) rewrite.replace(node.start!, node.end!, ";");
        else this.#visitRarer(node, parent, key);
    }
  }

  #visitRarer(node: Node, parent: Node, key: string): void {
    const rewrite = this.#rewrite;
    switch (node.type) {
      case "VariableDeclaration":
        if (node.kind === "await using" && this.#functionDepth === 0) this.waits = true;
        if (isUsing(node))
          lowerUsing(rewrite, node, parent === TOP_LEVEL, (each) => this.#visit(each, node, "declarations"));
        else this.#children(node);
        if (key !== "init" && key !== "left") this.#endStatement(node);
        return;
      case "RegExpLiteral":
        this.#checkPattern(node);
        return;
      case "ObjectPattern":
      case "ArrayPattern":
      case "RestElement":
      case "AssignmentPattern":
        for (const name of boundNames(node)) this.bound.add(name);
        if (node.type !== "AssignmentPattern") eraseAnnotation(rewrite, node);
        break;
      case "BlockStatement":
      case "StaticBlock": {
        const early = earlyConstEnums(node.body, "let");
        if (early) rewrite.insert(node.body[0]!.start!, `;${early}`);
        const around = aroundStatements(node.body);
        if (!around) break;
        this.#wrap(node, node.body[0]!.start!, `;${around[0]}`, node.end! - 1, around[1]);
        return;
      }
      case "LabeledStatement":
      case "ForStatement": {
        const around = parent.type === "LabeledStatement" ? undefined : aroundLoop(node);
        if (around) rewrite.insert(node.start!, around[0]);
        if (node.type === "ForStatement") this.#loop(node);
        else this.#children(node);
        if (around) rewrite.insert(node.end!, around[1]);
        return;
      }
      case "ForInStatement":
      case "ForOfStatement":
      case "WhileStatement":
      case "DoWhileStatement":
        this.#loop(node);
        return;
      case "AssignmentExpression":
      case "UpdateExpression":
        this.#assignment(node);
        return;
      case "ThrowStatement":
        this.#wrap(
          node,
          node.argument.start!,
          ` ${HOOKS}.throws(${this.#at(node)},(`,
          node.argument.end!,
          "))",
        );
        this.#endStatement(node);
        return;
      case "AwaitExpression":
        if (this.#functionDepth > 0) break;
        this.waits = true;
        this.#wrap(node, node.start! + "await".length, ` ${HOOKS}.waits(${this.#at(node)},`, node.end!, ")");
        return;
      case "ImportExpression":
        if (node.source.type === "StringLiteral") this.dynamicImports.push(node.source.value);
        rewrite.replace(node.start!, node.start! + "import".length, `${HOOKS}.import`);
        break;
      case "MetaProperty":
        if (node.meta.name === "import") rewrite.replace(node.start!, node.end!, `${HOOKS}.meta()`);
        return;
      case "ClassDeclaration":
      case "ClassExpression":
        this.#class(node, parent);
        return;
      case "ClassMethod":
      case "ClassPrivateMethod":
        eraseMemberHead(rewrite, node as ClassMethod);
        this.#function(node);
        return;
      case "ClassProperty":
      case "ClassPrivateProperty":
        eraseMemberHead(rewrite, node as ClassProperty);
        // Unlike its value, its key is not deferred.
        if (this.#functionDepth === 0 && (node as ClassProperty).computed) this.waits = true;
        this.#functionDepth++;
        this.#children(node);
        this.#functionDepth--;
        rewrite.insert(node.end!, ";");
        return;
      case "TSAsExpression":
      case "TSSatisfiesExpression": {
        const regroups =
          parent.type === "BinaryExpression" && /^(?:Binary|Logical)/.test(node.expression.type);
        if (regroups) rewrite.insert(node.start!, "(");
        this.#children(node);
        rewrite.replace(rewrite.tokenAfter(node.expression.end!, ")"), node.end!, regroups ? ")" : "");
        this.#typeEnd = node.end!;
        return;
      }
      case "TSNonNullExpression":
        rewrite.replace(node.end! - 1, node.end!);
        break;
      case "TSTypeAssertion":
        rewrite.replace(node.start!, rewrite.tokenAfter(node.typeAnnotation.end!, ")") + 1, "(");
        this.#children(node);
        rewrite.insert(node.end!, ")");
        return;
      case "TSInstantiationExpression":
      case "TaggedTemplateExpression":
        erase(rewrite, node.typeParameters);
        break;
      case "TSEnumDeclaration":
        lowerEnum(rewrite, node, this.#enumScope(parent), (value) => this.#visit(value, node, "initializer"));
        return;
      case "JSXElement":
      case "JSXFragment":
        lowerJsx(rewrite, node, this.names, (part) => this.#visit(part, node, "children"));
        return;
      case "TSImportEqualsDeclaration":
        if (isRequire(node)) return;
        // It may name a type, which is not there when the code runs.
        rewrite.replace(node.start!, node.moduleReference.start!, `var ${node.id.name};try{${node.id.name}=`);
        this.#children(node);
        rewrite.replace(node.moduleReference.end!, node.end!, "}catch{}");
        return;
      case "TSQualifiedName":
        this.#visit(node.left, node, "left");
        return;
      case "TSModuleDeclaration":
        this.#namespace(node);
        return;
    }
    this.#children(node);
  }
}
