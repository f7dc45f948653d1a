// Python's own syntax tree, as `dagwright/host/syntax.py` hands it over, with offsets and parents added.

import { cached } from "../../cached.ts";
import type { Draft } from "../../edits/draft.ts";
import { parentOf } from "../../graph/graph.ts";
import { addUnder } from "../../lists-by-key.ts";
import { isPython } from "../../project/paths.ts";
import { unlessUnreadable } from "../../project/project.ts";
import type { TextEdit } from "../../source/text-edit.ts";
import type { Position } from "../records.ts";
import { type PythonText, pythonText } from "../text.ts";

/** The fields are those of Python's `ast` module that the editor reads. */
export interface PyNode {
  node: string;
  file: PythonText;
  start: number;
  end: number;
  parent: PyNode | undefined;
  children: PyNode[];
  /** For a statement: the statements of its block. */
  block?: PyNode[];
  id?: string;
  name?: string;
  arg?: string;
  attr?: string;
  ctx?: string;
  op?: string;
  module?: string;
  asname?: string;
  annotation?: PyNode;
  bases?: PyNode[];
  test?: PyNode;
  iter?: PyNode;
  elt?: PyNode;
  slice?: PyNode;
  context_expr?: PyNode;
  items?: PyNode[];
  names?: PyNode[];
  orelse?: PyNode[];
  kw_defaults?: (PyNode | null)[];
  value?: PyNode;
  func?: PyNode;
  left?: PyNode;
  right?: PyNode;
  target?: PyNode;
  optional_vars?: PyNode;
  targets?: PyNode[];
  elts?: PyNode[];
  keys?: (PyNode | null)[];
  values?: PyNode[];
  keywords?: PyNode[];
  decorator_list?: PyNode[];
  defaults?: PyNode[];
  type_params?: PyNode[];
  posonlyargs?: PyNode[];
  kwonlyargs?: PyNode[];
  vararg?: PyNode;
  kwarg?: PyNode;
  body?: PyNode[];
  /** A call's arguments, or those of an `arguments` node. For a function, see `parametersOf`. */
  args?: PyNode[];
}

export type Extent = Pick<PyNode, "file" | "start" | "end">;

export type ParsePython = (text: string) => unknown;

const BLOCKS = new Set(["body", "orelse", "finalbody"]);

function adopt(
  raw: Record<string, unknown>,
  file: PythonText,
  parent: PyNode | undefined,
  all: PyNode[],
): void {
  const span = raw.at
    ? file.spanOf(raw.at as Position)
    : { start: parent?.start ?? 0, end: parent?.end ?? file.text.length };
  const fields = Object.entries(raw);
  const node = Object.assign(raw, span, { file, parent, children: [] }) as unknown as PyNode;
  parent?.children.push(node);
  all.push(node);
  for (const [name, value] of fields) {
    for (const child of [value].flat() as Record<string, unknown>[]) {
      if (!child?.node) continue;
      adopt(child, file, node, all);
      if (BLOCKS.has(name) && Array.isArray(value)) child.block = value;
    }
  }
}

/** The Python files of a draft. */
export class PythonDraft {
  readonly draft: Draft;
  readonly #parse: ParsePython;
  readonly #texts = new Map<string, PythonText>();
  #declared: Map<string, string[]> | undefined;
  static readonly #nodes = new WeakMap<PythonText, PyNode[]>();

  constructor(draft: Draft, parse: ParsePython) {
    this.draft = draft;
    this.#parse = parse;
  }

  of(draft: Draft): PythonDraft {
    return new PythonDraft(draft, this.#parse);
  }

  textOf(path: string): PythonText {
    return cached(this.#texts, path, () => pythonText(path, this.draft.files.get(path)));
  }

  /** Parents first. */
  nodesOf(path: string): PyNode[] {
    const file = this.textOf(path);
    return cached(PythonDraft.#nodes, file, () => {
      const all: PyNode[] = [];
      adopt(this.#parse(file.text) as Record<string, unknown>, file, undefined, all);
      return all;
    });
  }

  /** Those at the top of a file. One that does not parse has none. */
  statementsOf(path: string): PyNode[] {
    try {
      return this.nodesOf(path)[0]!.body!;
    } catch {
      return [];
    }
  }

  /** The call or `>>` of a site. Python starts a method call that spans lines at the method's name. */
  at(index: number): PyNode | undefined {
    const { file, start, end } = this.draft.evaluation.sites[index]!;
    return this.nodesOf(file).findLast(
      (each) => each.end === end && each.start <= start && (each.node === "Call" || each.node === "BinOp"),
    );
  }

  /** A decorator with no brackets is a site that is no call. */
  decoratorAt(index: number): PyNode | undefined {
    const { file, end } = this.draft.evaluation.sites[index]!;
    return this.nodesOf(file).find((each) => each.end === end && each.parent?.decorator_list?.includes(each));
  }

  runsOf({ file, end }: PyNode): number {
    return (
      this.draft.evaluation.sites.find((site) => site.file === file.path && site.end === end && site.runs > 0)
        ?.runs ?? 0
    );
  }

  /** Whether something in it reached Airflow in this run. */
  holdsSite(node: PyNode): boolean {
    return this.draft.evaluation.sites.some(
      (site) => site.file === node.file.path && site.runs > 0 && encloses(node, site),
    );
  }

  /** The tasks and groups that a call declares, but for those inside such a group. */
  declaredBy({ file, end }: PyNode): string[] {
    const { dag, evaluation } = this.draft;
    if (!this.#declared) {
      this.#declared = new Map();
      const traces = new Map(dag.groups.map(({ id, declared }) => [id as string | null, declared]));
      for (const node of [...dag.groups, ...dag.tasks]) {
        const outer = traces.get(parentOf(node)) ?? [];
        for (const index of node.declared.filter((site) => !outer.includes(site))) {
          const site = evaluation.sites[index]!;
          addUnder(this.#declared, `${site.end} ${site.file}`, node.id);
        }
      }
    }
    return this.#declared.get(`${end} ${file.path}`) ?? [];
  }

  /** What sets the name that `from module import name` takes from a file of the project. */
  imported({ name, parent }: PyNode): PyNode[] {
    const ending = `/${parent!.module?.replaceAll(".", "/")}.py`;
    const path = [...this.draft.files.keys()].find((each) => `/${each}`.endsWith(ending));
    const isBinder = (each: PyNode): boolean =>
      (each.ctx === "Store" ? each.id : isFunction(each) && each.name) === name;
    return path
      ? this.nodesOf(path).filter((each) => isBinder(each) && !scopeOf(statementOf(each)).parent)
      : [];
  }

  /** Whether another file may import a function or a name from the top of this one. */
  isImportedElsewhere(node: PyNode): boolean {
    if (scopeOf(statementOf(node)).parent) return false;
    const { files } = this.draft;
    const stem = /([^/]*?)(?:\/__init__)?\.py$/.exec(node.file.path)![1]!;
    return [...files.keys()].some((path) => {
      const text =
        (isPython(path) && path !== node.file.path && unlessUnreadable(() => files.get(path))) || "";
      const imports = text.includes(stem) ? (text.match(/^[ \t]*(?:from|import) .*/gm) ?? []) : [];
      return (
        imports.some((line) => line.split(/[\s.,]+/).includes(stem)) &&
        text.includes(node.asname ?? node.name!)
      );
    });
  }

  functionAt(index: number | undefined): PyNode | undefined {
    const site = this.draft.evaluation.sites[index ?? -1];
    if (!site?.file.endsWith(".py")) return undefined;
    return this.nodesOf(site.file).find((each) => isFunction(each) && startOf(each) === site.start);
  }
}

export function encloses(
  outer: { start: number; end: number },
  inner: { start: number; end: number },
): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** The value of a string literal. */
export function stringOf({ node, value }: PyNode): string | undefined {
  return node === "Constant" && typeof value === "string" ? value : undefined;
}

export function isFunction({ node }: PyNode): boolean {
  return node === "FunctionDef" || node === "AsyncFunctionDef";
}

export function parametersOf(definition: PyNode): PyNode {
  return definition.args as unknown as PyNode;
}

/** Where a statement begins, with its decorators. */
export function startOf({ start, decorator_list: [first] = [], file }: PyNode): number {
  return first ? file.code.lastIndexOf("@", first.start) : start;
}

export function textOf({ file, start, end }: PyNode): string {
  return file.text.slice(start, end);
}

/** The node, then what is round it. */
export function ancestry(node: PyNode): PyNode[] {
  const chain = [node];
  for (const { parent } of chain) if (parent) chain.push(parent);
  return chain;
}

export function descendants(node: PyNode): PyNode[] {
  const all = [node];
  for (const { children } of all) all.push(...children);
  return all;
}

export function statementOf(node: PyNode): PyNode {
  return ancestry(node).find(({ block }) => block)!;
}

/** The function or module whose variables a statement sets. */
export function scopeOf(statement: PyNode): PyNode {
  return ancestry(statement.parent!).find((each) => isFunction(each) || !each.parent)!;
}

export function calleeName({ func }: PyNode): string | undefined {
  return func?.id ?? func?.attr;
}

/** Whether evaluating it twice, or not at all, changes nothing. */
export function isPure(node: PyNode): boolean {
  return descendants(node).every(
    (each) =>
      (each.node !== "Call" || /^(?:Label|get_task)$/.test(calleeName(each) ?? "")) &&
      each.node !== "BinOp" &&
      each.node !== "NamedExpr",
  );
}

export function replace({ file, start, end }: Extent, insert: string): TextEdit {
  return { file: file.path, start, end, insert };
}
