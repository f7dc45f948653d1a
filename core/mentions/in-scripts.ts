// Finds `getXCom` and `setXCom` in a handler, and in the project's functions that it calls.

import type { CallExpression, Function as FunctionNode, Node } from "@babel/types";
import { cached, memoized } from "../cached.ts";
import type { Files } from "../project/project.ts";
import type { Block } from "../source/blocks.ts";
import type { ParsedFile } from "../source/parse.ts";
import type { Span } from "../source/text-edit.ts";
import { calledName, forEachChild, isFunction, keyName } from "../source/walk.ts";
import { COMPUTED, type Mention, mentionsOfCall, type Named, spellingsIn } from "./mention.ts";
import { type Expression, globalPath, ScriptValues } from "./script-values.ts";

const ROLES = new Map<string | undefined, Mention["role"]>([
  ["getXCom", "read"],
  ["setXCom", "other"],
]);

/** Helpers are followed this many calls deep, and this many calls are looked at for one handler. */
const MOST = { depth: 6, calls: 2_000 };

const usesXComs = memoized(({ source, from, to }: Block): boolean =>
  /[gs]etXCom/.test(source.slice(from, to)),
);

function hasXComs({ blocks }: ParsedFile): boolean {
  return blocks.some(({ block }) => usesXComs(block));
}

/** Those of the functions within it too, which may be callbacks. */
const callsIn = memoized((fn: FunctionNode): CallExpression[] => {
  const found: CallExpression[] = [];
  const visit = (node: Node): void => {
    if (node.type === "CallExpression" || node.type === "OptionalCallExpression")
      found.push(node as CallExpression);
    forEachChild(node, visit);
  };
  visit(fn);
  return found;
});

const spanOf = ({ file, shift, node }: Expression): Span => ({
  file: file.path,
  start: node.start! + shift,
  end: node.end! + shift,
});

type Found = (by: Mention["by"]) => Mention[];

/** Reads the handlers of one run. What it learns of a function's text outlasts it. */
export class ScriptMentions {
  readonly #values: ScriptValues;
  /** False if no file of the run has such a call, so that no handler need be looked at. */
  readonly isNeeded: boolean;
  readonly #found = new Map<Node, Found[]>();
  readonly #reaches = new Map<Node, boolean>();
  /** By file, the `globalPath`s of callees that lead to no XCom. Most handlers call only these. */
  readonly #idle = new Map<ParsedFile, Set<string | undefined>>();
  #callsLeft = 0;

  /** `loaded` are the files that the run loaded. */
  constructor(files: Files, loaded: Iterable<ParsedFile>) {
    this.#values = new ScriptValues(files);
    this.isNeeded = [...loaded].some(hasXComs);
  }

  of(handler: Expression<FunctionNode>, by: Mention["by"]): Mention[] {
    let found = this.#found.get(handler.node);
    if (!found) {
      this.#callsLeft = MOST.calls;
      found = this.#search(handler, 0);
      this.#found.set(handler.node, found);
    }
    return found.length === 1 ? found[0]!(by) : found.flatMap((each) => each(by));
  }

  #search(fn: Expression<FunctionNode>, depth: number): Found[] {
    const found: Found[] = [];
    const idle = cached(this.#idle, fn.file, () => new Set());
    for (const call of callsIn(fn.node)) {
      if (this.#callsLeft-- < 0) break;
      const { callee, arguments: given } = call;
      const role = ROLES.get(calledName(call));
      if (role) {
        if (given[0]) found.push(this.#ofLocator({ ...fn, node: given[0] }, role));
        continue;
      }
      const path = globalPath(fn, callee);
      if (depth === MOST.depth || idle.has(path)) continue;
      const before = found.length;
      for (const helper of this.#values.of({ ...fn, node: callee })) {
        if (!isFunction(helper.node) || this.#reaches.get(helper.node) === false) continue;
        const bound = new Map(helper.given).set(
          helper.node,
          given.map((node) => ({ ...fn, node })),
        );
        const inside = this.#search(
          { ...helper, node: helper.node, given: bound, through: undefined },
          depth + 1,
        );
        if (depth === 0 || inside.length > 0) this.#reaches.set(helper.node, inside.length > 0);
        found.push(...inside);
      }
      if (path !== undefined && depth === 0 && found.length === before) idle.add(path);
    }
    return found;
  }

  #ofLocator(locator: Expression, role: Mention["role"]): Found {
    const [tasks, dags] = ["taskId", "dagId"].map((key) =>
      this.#values.property(locator, key).flatMap((value) => this.#named(value)),
    ) as [Named[], Named[]];
    const dag = dags.length > 1 ? { ...dags[0]!, name: COMPUTED } : dags[0];
    return (by) => mentionsOfCall({ by, role }, tasks, dag);
  }

  #named(use: Expression): Named[] {
    const values = this.#values.of(use);
    return values.map((value) => {
      const name = this.#values.textOf(value);
      const written = () => {
        const { file, start, end } = spanOf(value);
        const own = spellingsIn({ file, start: start + 1, end: end - 1 }, value.file.text, name);
        const through = value.through?.map(({ use, scope }) => ({
          use: spanOf(use),
          scope: scope ? spanOf({ ...use, node: scope }) : { file: use.file.path, start: 0, end: Infinity },
        }));
        const reference = values.length === 1 ? value.namedBy : undefined;
        if (!reference) return { at: spanOf(value), spellings: own, through };
        const quote = value.file.text[start] === "'" ? "'" : '"';
        const at = spanOf(reference);
        // In `{ taskId }` the variable is the key too.
        const isKey = /^(?:task|dag)Id$/.test(keyName(reference.node) ?? "");
        return { at, spellings: isKey ? own : [...own, { ...at, quote }], through };
      };
      return { name, written };
    });
  }
}
