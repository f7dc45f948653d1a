// Reads the code of TypeScript tasks.

import type { Node } from "@babel/types";
import { cached } from "../../../cached.ts";
import {
  type CodeReader,
  declaredAt,
  type Found,
  type Lookup,
  type Piece,
  type Token,
  type Version,
} from "../../../code/pieces.ts";
import type { Task } from "../../../graph/graph.ts";
import { isScript } from "../../../project/resolve.ts";
import { type ParsedFile, parseFile } from "../../../source/parse.ts";
import { isFunction, keyName } from "../../../source/walk.ts";
import {
  argumentsOf,
  type Call,
  encloses,
  functionAround,
  is,
  isCall,
  type Spot,
  spotAt,
  textOf,
  unwrapped,
} from "../syntax/spot.ts";
import { Follower, type Reached, type Sources, spanOf } from "./follow.ts";
import { exported, exportsOf, imported, isSpot, passedOnBy } from "./modules.ts";
import { childOf, constantToken, headOf, tokensOf } from "./tokens.ts";

function nameOf({ node, parent, file }: Spot): string {
  const names = [node, parent?.node].flatMap((each) => {
    const { id, key } = (each ?? {}) as { id?: Node; key?: Node };
    const name = id ?? key;
    return (name && keyName(name)) ?? [];
  });
  if (node.type === "Program") return `the exports of ${file.path}`;
  return names[0] ?? (isFunction(node) ? "the function" : "the value");
}

class ScriptCode implements Sources {
  readonly files: Version["files"];
  readonly #evaluation: Version["evaluation"];
  readonly #parsed = new Map<string, ParsedFile>();
  readonly #sites = new Map<number, Spot>();
  readonly #pieces = new Map<Node, Piece>();

  constructor({ files, evaluation }: Version) {
    this.files = files;
    this.#evaluation = evaluation;
  }

  file(path: string): ParsedFile {
    return cached(this.#parsed, path, () => parseFile(path, this.files.get(path) ?? ""));
  }

  call(index: number): Call {
    const site = this.#evaluation.sites[index]!;
    return cached(this.#sites, index, () => spotAt(this.file(site.file), site)) as Call;
  }

  bodiesOf(task: Task, lookup: Lookup): Found[] {
    const isOurs = (site: number): boolean => isScript(this.#evaluation.sites[site]!.file);
    const handlers: Spot[] = task.handlers.filter(isOurs).map((site) => this.call(site));
    const pieces = handlers.map((handler) => this.#piece(handler));
    if (task.operator || task.declared.length === 0 || !isOurs(task.declared[0]!)) return pieces;
    const given = this.#givenBody(task, lookup);
    const isMadeElsewhere = (handler: Spot): boolean => {
      const maker = functionAround(handler);
      return maker !== undefined && !task.declared.some((site) => encloses(maker, this.call(site)));
    };
    // A wrapper, a factory or `bind` makes the function, out of what the declaring call gives it.
    const isMade = handlers.length === 0 || isCall(given) || handlers.some(isMadeElsewhere);
    return given && isMade ? [...pieces, ...this.#follow(given, lookup)] : pieces;
  }

  /** The `f` of `task("id", f)`, `task(f, options)` and `if(f, inputs)`. */
  #givenBody(task: Task, lookup: Lookup): Spot | undefined {
    const call: Spot = this.call(task.declared[0]!);
    const [first, second] = isCall(call) ? argumentsOf(call).map(unwrapped) : [];
    if (!second || task.kind !== "handler") return first;
    if (isFunction(second.node) || constantToken(first!) !== undefined) return second;
    const reached = new Follower(this, lookup).follow(second);
    const isOptions = ({ value, members }: Reached): boolean =>
      isSpot(value) && is(value, "ObjectExpression") && members.length === 0;
    return reached.some(isOptions) ? first : second;
  }

  #follow(spot: Spot, lookup: Lookup): Found[] {
    return new Follower(this, lookup).follow(spot).flatMap(({ value, members }): Found[] => {
      const rest = members.map((name) => ({ token: `.${name}` }));
      if (!isSpot(value)) return [value, ...rest];
      const constant = constantToken(value);
      if (constant !== undefined) lookup.via.push(spanOf(value));
      const token = constant ?? this.#declared(value);
      return [token === undefined ? this.#piece(value) : { token }, ...rest];
    });
  }

  #declared(spot: Spot): string | undefined {
    return isCall(spot) ? declaredAt(this.#evaluation, spot.file.path, spot.node.end!) : undefined;
  }

  #outside(spot: Spot): Token | undefined {
    if (isCall(spot)) return this.#declared(spot);
    if (is(spot, "ImportExpression") && spot.node.source.type !== "StringLiteral") return undefined;
    const { parent } = spot;
    return {
      name: textOf(headOf(spot)),
      isTaskId: is(parent, "ObjectProperty") && /^(?:task|dag)Id$/.test(keyName(parent.node.key) ?? ""),
      follow: (lookup) => this.#follow(spot, lookup),
    };
  }

  /** A module that is used as a whole stands for all that it exports. */
  #exportTokens(file: ParsedFile): Token[] {
    const values = [
      ...Array.from(exportsOf(file).keys(), (name) => exported(this, file, name)!),
      ...passedOnBy(file).map((specifier) => imported(this, file, specifier, "*")),
    ];
    return values.map((value) => ({
      name: "",
      follow: (lookup) => (isSpot(value) ? this.#follow(value, lookup) : [value]),
    }));
  }

  #piece(spot: Spot): Piece {
    return cached(this.#pieces, spot.node, () => {
      const tokens = is(spot, "Program")
        ? this.#exportTokens(spot.file)
        : tokensOf(spot, (each) => this.#outside(each));
      const piece: Piece = { name: nameOf(spot), ...spanOf(spot), tokens };
      const rows = is(spot, "ArrayExpression")
        ? spot.node.elements
        : is(spot, "ObjectExpression") && spot.node.properties;
      if (rows) piece.rows = () => rows.flatMap((row) => (row ? [this.#piece(childOf(spot, row))] : []));
      return piece;
    });
  }
}

export function typescriptCodeReader(version: Version): CodeReader {
  const code = new ScriptCode(version);
  return (task, lookup) => code.bodiesOf(task, lookup);
}
