// Reads the code of Python tasks.

import { cached } from "../../cached.ts";
import {
  type CodeReader,
  declaredAt,
  type Found,
  type Lookup,
  type Piece,
  type Token,
} from "../../code/pieces.ts";
import type { Task } from "../../graph/graph.ts";
import { isPython } from "../../project/paths.ts";
import { descendants, encloses, type PyNode, type PythonDraft, startOf } from "../edits/syntax.ts";
import { chainOf } from "./arguments.ts";
import { Follower, isNode, type Sources, spanOf } from "./follow.ts";
import { isDefinition } from "./scopes.ts";
import { constantToken, headOf, tokensOf } from "./tokens.ts";

/** The arguments of an operator that are functions. */
const FUNCTION_ARGUMENT = /(?:_callable|_callback|_check|_filter|_fn|_execute)$/;

interface FileIndex {
  module: PyNode;
  callsByEnd: Map<number, PyNode>;
  definitionsByStart: Map<number, PyNode>;
}

export class PythonCode implements Sources {
  readonly files: Sources["files"];
  readonly #source: PythonDraft;
  readonly #indexes = new Map<string, FileIndex | undefined>();
  readonly #pieces = new Map<PyNode, Piece>();

  constructor(source: PythonDraft) {
    this.#source = source;
    this.files = source.draft.files;
  }

  module(path: string): PyNode | undefined {
    return this.#index(path)?.module;
  }

  call(index: number): PyNode | undefined {
    const { file, end } = this.#source.draft.evaluation.sites[index]!;
    return this.#index(file)?.callsByEnd.get(end);
  }

  #index(path: string): FileIndex | undefined {
    return cached(this.#indexes, path, () => {
      let nodes: PyNode[] = [];
      try {
        if (isPython(path)) nodes = this.#source.nodesOf(path);
      } catch {
        // A module that only a task's body imports need not parse. It is reported as not followed.
      }
      const calls = nodes.filter(({ node }) => node === "Call");
      return (
        nodes[0] && {
          module: nodes[0],
          callsByEnd: new Map(calls.map((call) => [call.end, call])),
          definitionsByStart: new Map(nodes.filter(isDefinition).map((each) => [startOf(each), each])),
        }
      );
    });
  }

  bodiesOf(task: Task, lookup: Lookup): Found[] {
    const { sites } = this.#source.draft.evaluation;
    const functions = task.handlers.flatMap(
      (site) => this.#index(sites[site]!.file)?.definitionsByStart.get(sites[site]!.start) ?? [],
    );
    const { calls, callee } = chainOf(task.declared.length > 0 ? this.call(task.declared[0]!) : undefined);
    // The site of a lambda is its whole lines.
    const isOnLines = (node: PyNode) => (site: number) =>
      node.file.path === sites[site]!.file && encloses(sites[site]!, node);
    const lambdas = (functions.length > 0 ? [] : calls.flatMap(descendants)).filter(
      (node) => node.node === "Lambda" && node.parent!.node === "Call" && task.handlers.some(isOnLines(node)),
    );
    const given = calls
      .flatMap(({ keywords }) => keywords!)
      .flatMap(({ arg, value }) => (FUNCTION_ARGUMENT.test(arg ?? "") ? [value!] : []));
    // What is called is the task's function with its wrappers, or an operator class of the project's.
    const definitions = (callee ? new Follower(this, lookup).follow(callee) : []).flatMap(({ value }) =>
      isNode(value) && (value.node === "ClassDef" || value.decorator_list?.length) ? [value] : [],
    );
    return [
      ...[...functions, ...lambdas, ...definitions].map((node) => this.#piece(node)),
      ...given.flatMap((node) => this.follow(node, lookup)),
    ];
  }

  follow(node: PyNode, lookup: Lookup): Found[] {
    const found = new Follower(this, lookup).follow(node).flatMap(({ value, members }): Found[] => {
      const rest = members.map((name) => ({ token: `.${name}` }));
      if (!isNode(value)) return [value, ...rest];
      const constant = constantToken(value);
      if (constant !== undefined) lookup.via.push(spanOf(value));
      const token = constant ?? this.#declared(value);
      return [token === undefined ? this.#piece(value) : { token }, ...rest];
    });
    return found.length > 0 ? found : [{ token: headOf(node).id ?? "" }];
  }

  #declared({ node, file, end }: PyNode): string | undefined {
    return node === "Call" ? declaredAt(this.#source.draft.evaluation, file.path, end) : undefined;
  }

  #outside(node: PyNode): Token | undefined {
    if (node.node === "Call") return this.#declared(node);
    return {
      name: headOf(node).id!,
      isTaskId: /^(?:task|dag)_ids?$/.test(node.parent!.arg ?? ""),
      follow: (lookup) => this.follow(node, lookup),
    };
  }

  #piece(node: PyNode): Piece {
    return cached(this.#pieces, node, () => {
      const holder = node.parent?.targets?.[0] ?? node.parent?.target;
      const name = node.name ?? holder?.id ?? (node.parent ? "the value" : `the module ${node.file.path}`);
      const start = isDefinition(node) ? startOf(node) : node.start;
      const piece: Piece = {
        name,
        ...spanOf(node),
        start,
        tokens: tokensOf(node, (each) => this.#outside(each)),
      };
      if (node.elts) piece.rows = () => node.elts!.map((row) => this.#piece(row));
      else if (node.node === "Dict")
        piece.rows = () => node.values!.map((row, at) => this.#entry(node.keys![at], row));
      return piece;
    });
  }

  #entry(key: PyNode | null | undefined, value: PyNode): Piece {
    const piece = this.#piece(value);
    return { ...piece, tokens: [...(key ? this.#piece(key).tokens : []), "(", ...piece.tokens, ")"] };
  }
}

export function pythonCodeReader(source: PythonDraft): CodeReader {
  const code = new PythonCode(source);
  return (task, lookup) => code.bodiesOf(task, lookup);
}
