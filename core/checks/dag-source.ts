import type { Function as FunctionNode, Node, ObjectProperty } from "@babel/types";
import { cached, memoized } from "../cached.ts";
import type { DagGraph, Site, Task, Trace } from "../graph/graph.ts";
import { placeOfTrace } from "../graph/trace.ts";
import { LIMITS } from "../limits.ts";
import { inputParameter } from "../project/declared-inputs.ts";
import type { Files } from "../project/project.ts";
import { isOutsideProject, isScript } from "../project/resolve.ts";
import { moved } from "../source/blocks.ts";
import { type CompiledBlock, type CompiledModule, compileModule } from "../source/compile.ts";
import type { CallNode } from "../source/instrument.ts";
import { type ParsedFile, parseFile, placeOf } from "../source/parse.ts";
import type { Place } from "../source/source-error.ts";
import { forEachChild, isFunction, keyName } from "../source/walk.ts";

const nodesBySpan = memoized(
  ({ calls, functions }: CompiledBlock): Map<number, Node> =>
    new Map([...calls, ...functions].map((node) => [spanKey(node.start!, node.end!), node])),
);

const spanKey = (start: number, end: number): number => start * (LIMITS.fileBytes + 1) + end;

function isProperty(node: Node, name: string): node is ObjectProperty {
  return node.type === "ObjectProperty" && !node.computed && keyName(node.key) === name;
}

/** A script that has this text in it. One that cannot be read or parsed is not one that ran. */
function scriptWith(text: string, files: Files, path: string): ParsedFile | undefined {
  try {
    const source = isScript(path) && !isOutsideProject(path) ? files.get(path) : undefined;
    return source?.includes(text) ? parseFile(path, source) : undefined;
  } catch {
    return undefined;
  }
}

function namesInput(fn: FunctionNode, name: string): boolean {
  const parameter = inputParameter(fn);
  const properties: Node[] = parameter?.type === "ObjectPattern" ? parameter.properties : [];
  const value = properties.find((each) => isProperty(each, name))?.value;
  const word = value ? keyName(value.type === "AssignmentPattern" ? value.left : value) : name;
  const nodes: Node[] = [fn.body];
  for (const node of nodes) forEachChild(node, (child) => nodes.push(child));
  return word === undefined || nodes.some((node) => node.type === "Identifier" && node.name === word);
}

function isNothing(value: Node | null | undefined): boolean {
  if (value?.type === "UnaryExpression") return value.operator === "void";
  return !value || (value.type === "Identifier" && value.name === "undefined");
}

/** What each `return` of the function itself gives. */
function returnedBy({ body }: FunctionNode): (Node | null | undefined)[] {
  if (body.type !== "BlockStatement") return [body];
  const values: (Node | null | undefined)[] = [];
  const nodes: Node[] = [body];
  for (const node of nodes) {
    if (node.type === "ReturnStatement") values.push(node.argument);
    else if (!isFunction(node) && !node.type.endsWith("Expression"))
      forEachChild(node, (child) => nodes.push(child));
  }
  return values;
}

/** What the checks read from the text behind one Dag. */
export class DagSource {
  readonly #entry: string;
  readonly #sites: Site[];
  readonly #files: Files;
  readonly #modules = new Map<string, CompiledModule | undefined>();
  readonly #endings = new Map<number, ReturnType<DagSource["endingOf"]>>();

  constructor({ entry }: Pick<DagGraph, "entry">, sites: Site[], files: Files) {
    this.#entry = entry;
    this.#sites = sites;
    this.#files = files;
  }

  placeOf(trace: Trace): Place {
    return placeOfTrace(this.#sites, trace, this.#entry);
  }

  /** Where an option or an input is written in the call, else the call. */
  placeOfKey(trace: Trace, name: string): Place {
    const found = this.#propertyAt(trace, name);
    return found ? placeOf(found.file, found.property) : this.placeOf(trace);
  }

  /** Whether the call itself holds the text of an option. */
  spellsOut(trace: Trace, name: string): boolean {
    return this.#propertyAt(trace, name)?.property.value.type === "StringLiteral";
  }

  /**
   * The strings outside the tasks' own calls that give an option this text: those under its name, or else the
   * project's only one with that text.
   */
  sharedStrings({ tasks }: DagGraph, name: string, text: string): Place[] {
    const own = new Set(
      tasks
        .map(({ declared }) => this.#propertyAt(declared, name))
        .map((found) => found && `${found.property.value.start} ${found.file.path}`),
    );
    const [named, all]: [Place[], Place[]] = [[], []];
    for (const path of this.#files.keys()) {
      const file = scriptWith(text, this.#files, path);
      const nodes: Node[] = file ? [file.program] : [];
      for (const parent of nodes) {
        forEachChild(parent, (node) => {
          nodes.push(node);
          if (node.type !== "StringLiteral" || node.value !== text || own.has(`${node.start} ${path}`))
            return;
          all.push(placeOf(file!, node));
          if (isProperty(parent, name)) named.push(all.at(-1)!);
        });
      }
    }
    return all.length === 1 ? all : named;
  }

  #propertyAt(trace: Trace, name: string): { file: ParsedFile; property: ObjectProperty } | undefined {
    const call = this.callAt(trace);
    const property = call?.node.arguments
      .flatMap((argument): Node[] => (argument.type === "ObjectExpression" ? argument.properties : []))
      .findLast((each) => isProperty(each, name));
    return property && { file: call!.file, property };
  }

  callAt(trace: Trace): { file: ParsedFile; node: CallNode } | undefined {
    const found = this.#nodeAt<CallNode>(trace[0]);
    return found && { file: found.file, node: moved(found.node, found.shift) };
  }

  /** Whether the body of one of a task's functions names an input. */
  namesInput({ handlers }: Task, name: string): boolean {
    return handlers.some((site) => {
      const found = this.#nodeAt<FunctionNode>(site);
      return found && namesInput(found.node, name);
    });
  }

  /** The text of a task's own function, in any language. */
  textOf({ handlers: [index] }: Task): string {
    const site = this.#sites[index ?? -1];
    return site ? (this.#files.get(site.file)?.slice(site.start, site.end) ?? "") : "";
  }

  /** How a task's body ends, where its syntax leaves no doubt. */
  endingOf({ kind, handlers: [site] }: Task): "returns-nothing" | "throws" | undefined {
    if (kind === "trigger") return "returns-nothing";
    if (kind !== "handler" || site === undefined) return undefined;
    return cached(this.#endings, site, () => this.#readEnding(site));
  }

  #readEnding(site: number): ReturnType<DagSource["endingOf"]> {
    const found = this.#nodeAt<FunctionNode>(site);
    if (!found) return undefined;
    const { node, file, shift } = found;
    const values = returnedBy(node);
    if (node.body.type === "BlockStatement" && node.body.body.at(-1)?.type === "ThrowStatement")
      if (values.length === 0) return "throws";
    if (!values.every(isNothing)) return undefined;
    // It may push its result by hand.
    const text = file.text.slice(node.start! + shift, node.end! + shift);
    return text.includes("return_value") ? undefined : "returns-nothing";
  }

  #moduleAt(path: string): CompiledModule | undefined {
    return cached(this.#modules, path, () => {
      const text = isScript(path) ? this.#files.get(path) : undefined;
      return text === undefined ? undefined : compileModule(path, text);
    });
  }

  /** The node has its block's offsets. */
  #nodeAt<N extends Node>(
    index: number | undefined,
  ): { file: ParsedFile; node: N; shift: number } | undefined {
    const site = this.#sites[index ?? -1];
    const module = site && this.#moduleAt(site.file);
    if (!site || !module) return undefined;
    const { file } = module;
    const at = file.blockAt(site.start);
    const [block, { shift }] = [module.blocks[at]!, file.blocks[at]!];
    const node = nodesBySpan(block).get(spanKey(site.start - shift, site.end - shift)) as N | undefined;
    return node && { file, node, shift };
  }
}
