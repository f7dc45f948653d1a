// Follows a name to the syntax that gives its value, as far as that can be told without running it.

import { dirname, join } from "pathe";
import type { Found, Lookup } from "../../code/pieces.ts";
import { type Files, unlessUnreadable } from "../../project/project.ts";
import { searchedFolders } from "../../project/python-imports.ts";
import type { Span } from "../../source/text-edit.ts";
import { calleeName, descendants, type PyNode, parametersOf, textOf } from "../edits/syntax.ts";
import { bindersIn, isSelf, scopeOfName, scopesAround, takesArguments } from "./scopes.ts";

/** More names than this in a row are a circle. */
const MOST_HOPS = 500;

export interface Sources {
  files: Files;
  /** Undefined if it does not parse. */
  module(path: string): PyNode | undefined;
  call(site: number): PyNode | undefined;
}

/** Syntax or the end of the way, and the attributes of it that are meant and could not be picked out. */
export interface Reached {
  value: PyNode | Found;
  members: string[];
}

export const isNode = (value: Reached["value"]): value is PyNode => "node" in value;

export const spanOf = ({ file, start, end }: PyNode): Span => ({ file: file.path, start, end });

/** The following of one reference. */
export class Follower {
  readonly #sources: Sources;
  readonly #lookup: Lookup;
  /** The names under way. `x = x + 1` and modules that import each other come back to one. */
  readonly #open = new Set<PyNode>();
  #hops = 0;

  constructor(sources: Sources, lookup: Lookup) {
    this.#sources = sources;
    this.#lookup = lookup;
  }

  /** All that gives an expression, or some attributes of it, its value. */
  follow(node: PyNode, members: string[] = []): Reached[] {
    if (++this.#hops > MOST_HOPS) return this.#gap("a long chain of names", node);
    if (node.node === "Attribute") return this.follow(node.value!, [node.attr!, ...members]);
    if (node.node === "Name") {
      this.#lookup.via.push(spanOf(node));
      const scope = scopeOfName(node) ?? scopesAround(node).at(-1)!;
      return this.#named(scope, [node.id!, ...members], node) ?? [{ value: { token: node.id! }, members }];
    }
    const narrowed = members.length > 0 ? this.#member(node, members) : undefined;
    return narrowed ?? [{ value: node, members }];
  }

  #gap(what: string, at: PyNode, unlessRead?: PyNode): Reached[] {
    const unfollowed = `${what} at ${at.file.path}:${at.file.lines.lineAt(at.start)}`;
    return [{ value: { unfollowed, unlessRead: unlessRead && spanOf(unlessRead) }, members: [] }];
  }

  #each(binders: PyNode[], follow: (binder: PyNode) => Reached[]): Reached[] {
    return binders.flatMap((binder) => {
      if (this.#open.has(binder)) return [];
      this.#open.add(binder);
      const reached = follow(binder);
      this.#open.delete(binder);
      return reached;
    });
  }

  #named(scope: PyNode, [name, ...members]: string[], use?: PyNode): Reached[] | undefined {
    let binders = bindersIn(scope).get(name!) ?? [];
    // Code of the same scope sees only the last definition above it.
    const above =
      use && scopesAround(use)[0] === scope ? binders.findLast(({ end }) => end <= use.start) : undefined;
    if (above?.block) binders = [above];
    const reached = this.#each(binders, (binder) => this.#bound(binder, scope, members));
    if (reached.length > 0) return reached;
    const starred = this.#each(bindersIn(scope).get("*") ?? [], (star) =>
      this.#imported(star, [name!, ...members]),
    );
    const ours = starred.filter(({ value }) => isNode(value));
    return ours.length > 0 ? ours : undefined;
  }

  #bound(binder: PyNode, scope: PyNode, members: string[]): Reached[] {
    if (binder.node === "alias") {
      this.#lookup.via.push(spanOf(binder.parent!));
      return this.#imported(binder, members);
    }
    if (binder.node === "arg") return this.#argument(binder, scope, members);
    if (binder.node !== "Name") return this.follow(binder, members);
    let target = binder;
    while (/^(?:Tuple|List|Starred)$/.test(target.parent!.node)) target = target.parent!;
    const { iter, context_expr, value = context_expr, node } = target.parent!;
    if (iter) {
      this.#lookup.entersLoop();
      return this.follow(iter);
    }
    return value ? this.follow(value, target === binder && node !== "AugAssign" ? members : []) : [];
  }

  #imported(alias: PyNode, members: string[]): Reached[] {
    const statement = alias.parent!;
    const { path } = alias.file;
    const dots = /^from\s*(\.*)/.exec(textOf(statement))?.[1]?.length ?? 0;
    const own =
      statement.node === "Import" && !alias.asname
        ? alias.name!.split(".").slice(0, 1)
        : alias.name!.split(".");
    const names = [
      ...(statement.module?.split(".") ?? []),
      ...own.filter((name) => name !== "*"),
      ...members,
    ];
    const { files } = this.#sources;
    const folders = dots > 0 ? [join(dirname(path), "../".repeat(dots - 1))] : searchedFolders(files, path);
    let isOurs = dots > 0;
    for (const folder of folders) {
      for (let count = names.length; count >= (dots > 0 ? 0 : 1); count--) {
        const base = join(".", folder, ...names.slice(0, count));
        const file = [join(base, "__init__.py"), `${base}.py`].find(
          (each) => unlessUnreadable(() => files.get(each)) !== undefined,
        );
        if (file === undefined) continue;
        const module = this.#sources.module(file);
        const rest = names.slice(count);
        const reached =
          module && (rest.length > 0 ? this.#named(module, rest) : [{ value: module, members: [] }]);
        if (reached) return reached;
        // A file may have the name of its package, which is then found from a folder further up.
        isOurs = true;
        break;
      }
    }
    return isOurs ? this.#gap(names.join("."), alias) : [{ value: { token: names.join(".") }, members: [] }];
  }

  /** A closure holds what its function was given in the call that declared the task. */
  #argument(parameter: PyNode, fn: PyNode, members: string[]): Reached[] {
    const owner = fn.parent!.node === "ClassDef" ? fn.parent : undefined;
    if (owner && isSelf(parameter))
      return (
        (members.length > 0 && this.#member(owner, members)) ||
        this.#gap(["self", ...members].join("."), parameter, owner)
      );
    const calls = this.#lookup.trace().map((site) => this.#sources.call(site));
    const inner = calls.findLastIndex((call) => call && scopesAround(call).find(takesArguments) === fn);
    const call = inner < 0 ? undefined : calls[inner + 1];
    const isDirect = call?.node === "Call" && !/^(?:map|expand|expand_kwargs)$/.test(calleeName(call) ?? "");
    if (!isDirect) return this.#gap(parameter.arg!, parameter, fn);
    const { posonlyargs, args, defaults, kwonlyargs, kw_defaults, vararg, kwarg } = parametersOf(fn);
    const named = call.keywords!.find(({ arg }) => arg === parameter.arg)?.value;
    const spread = [
      ...call.args!.filter(({ node }) => node === "Starred"),
      ...call.keywords!.filter(({ arg }) => !arg),
    ];
    if (parameter === vararg || parameter === kwarg || (!named && spread.length > 0))
      return this.#gap(parameter.arg!, parameter);
    const positional = [...posonlyargs!, ...args!].filter((each) => !(owner && isSelf(each)));
    const at = positional.indexOf(parameter);
    const fallback =
      at < 0
        ? kw_defaults![kwonlyargs!.indexOf(parameter)]
        : defaults![at - positional.length + defaults!.length];
    const given = named ?? call.args![at] ?? fallback;
    return given ? this.follow(given, members) : this.#gap(parameter.arg!, parameter);
  }

  /** Undefined if the attribute cannot be told from the rest, so that the whole counts. */
  #member(owner: PyNode, members: string[]): Reached[] | undefined {
    if (owner.node !== "ClassDef") return undefined;
    const isSet = ({ node, attr, ctx, value, parent }: PyNode): boolean =>
      node === "Attribute" &&
      ctx === "Store" &&
      attr === members[0] &&
      isSelf(value!) &&
      parent!.value !== undefined;
    const reached = [
      ...(this.#named(owner, members) ?? []),
      ...this.#each(descendants(owner).filter(isSet), ({ parent }) =>
        this.follow(parent!.value!, members.slice(1)),
      ),
    ];
    if (reached.length > 0) return reached;
    const bases = this.#each(owner.bases!, (base) => this.follow(base, members));
    return bases.length > 0 ? bases : undefined;
  }
}
