// New groups, and moves into and out of groups.

import { parentOf } from "../../edits/queries.ts";
import type { Step } from "../../edits/step.ts";
import { type Attempt, preparation, type Rewrite } from "../../edits/writer.ts";
import type { TextEdit } from "../../source/text-edit.ts";
import {
  callsFactory,
  callsOf,
  keyword,
  linkNamed,
  linksOf,
  override,
  setKeyword,
  withoutKeyword,
} from "./calls.ts";
import { writeOutGroup } from "./group-function.ts";
import { armsAround, isLoop } from "./guards.ts";
import { imported } from "./imports.ts";
import { bindingsOf, isVisible, lift, liftNested, variableOf, withSuffixes } from "./naming.ts";
import {
  ancestry,
  descendants,
  type PyNode,
  type PythonDraft,
  replace,
  scopeOf,
  statementOf,
  textOf,
} from "./syntax.ts";
import { placesIn } from "./tasks.ts";
import { turnOf } from "./turns.ts";
import { emptied, intoBlock, outOfBlock } from "./with-blocks.ts";
import {
  indented,
  insertAfter,
  insertBefore,
  insertLinesBefore,
  quoted,
  removeStatements,
  underHeader,
} from "./writing.ts";

/** The call that declares a node and no other: the outermost such, since a helper may serve several. */
function ownCall(source: PythonDraft, id: string): PyNode | undefined {
  const calls = callsOf(source, source.draft.node(id));
  return (
    calls.findLast((call) => source.runsOf(call) === 1 && source.declaredBy(call).length === 1) ??
    calls.findLast((call) => source.declaredBy(call).length === source.runsOf(call)) ??
    calls[0]
  );
}

/** The `with` statement that opens a group. */
function openingOf(source: PythonDraft, id: string | null): PyNode | undefined {
  const call = id === null ? undefined : callsOf(source, source.draft.group(id)!)[0];
  return call?.parent?.node === "withitem" ? statementOf(call) : undefined;
}

export function* addGroup(
  source: PythonDraft,
  { name, parent, members }: Step<"add-group">,
): Iterable<Attempt> {
  const dagName = bindingsOf(source, null).find((each) => each.name)?.name;
  const parentName = parent === null ? undefined : bindingsOf(source, parent).find((each) => each.name)?.name;
  const calls = members.flatMap((id) => ownCall(source, id) ?? []);
  const first = calls.filter(({ file }) => file === calls[0]!.file).sort((a, b) => a.start - b.start)[0];
  const top =
    first &&
    (armsAround(first).findLast((arm) => scopeOf(arm) === scopeOf(statementOf(first)))?.parent ??
      statementOf(first));
  const spots = [
    ...(top ? [{ place: top, isBefore: true }] : []),
    ...placesIn(source, parent).map((place) => ({ place, isBefore: false })),
  ];
  for (const { place, isBefore } of spots) {
    const { file } = place;
    const { code, edits } = imported(place, "TaskGroup");
    for (const extra of ["", dagName && `, dag=${dagName}`, parentName && `, parent_group=${parentName}`]) {
      if (extra === undefined) continue;
      const lines = [`with ${code}(${quoted(file, name)}${extra}):`, ...indented(file, ["pass"])];
      yield {
        edits: [
          ...edits,
          isBefore ? insertLinesBefore(place, [...lines, ""]) : insertAfter(place, ["", ...lines]),
        ],
      };
    }
  }
}

/** The statement that declares a node, or the preparation that gives it one of its own. */
function statementFor(source: PythonDraft, id: string, ids: string[]): PyNode | Rewrite | undefined {
  const call = ownCall(source, id);
  if (!call) return undefined;
  const whole = withSuffixes(call);
  const isInside = (other: string | null): boolean =>
    other !== null && (ids.includes(other) || isInside(parentOf(source.draft, other)));
  const holdsOnlyMoved = (node: PyNode): boolean =>
    descendants(node).every((each) => each.node !== "Call" || source.declaredBy(each).every(isInside));
  const statement = statementOf(call);
  const loop = ancestry(call).findLast((each) => isLoop(each) && scopeOf(each) === scopeOf(statement));
  if (loop && holdsOnlyMoved(loop)) return loop;
  const isAlone = whole.parent === statement || whole.parent!.node === "withitem";
  if (statement.node !== "Return" && holdsOnlyMoved(statement) && (isAlone || source.runsOf(call) > 1))
    return statement;
  if (isAlone && statement.node !== "Return") return liftNested(source, call) ?? statement;
  return lift(whole, source.draft.node(id).name, source.draft.task(id) ? "task" : "group");
}

/** Names the group in the node's own call, or with no name takes that argument out. */
function byKeyword(
  source: PythonDraft,
  id: string,
  name: string | undefined,
  ids: string[] = [],
): TextEdit | undefined {
  const node = source.draft.node(id);
  const call = ownCall(source, id);
  if (!call) return undefined;
  const key = "parent" in node ? "parent_group" : "task_group";
  if (name === undefined) {
    const written = linksOf(call)
      .links.map((link) => keyword(link, key))
      .find(Boolean);
    return written && withoutKeyword(written);
  }
  const made = source.declaredBy(call);
  const moving = made.filter((each) => ids.includes(each)).flatMap((each) => source.draft.task(each) ?? []);
  const turn = moving.length > 0 && moving.length < made.length ? turnOf(source, moving, call) : undefined;
  const old = keyword(call, key)?.value;
  const value = turn ? `${name} if ${turn} else ${old ? textOf(old) : "None"}` : name;
  if (call === callsOf(source, node)[0] && callsFactory(call, node)) return override(call, key, value);
  return setKeyword(linkNamed(call, "partial") ?? call, key, value);
}

/** Declares a group above a statement, and leaves its block where it is. */
function declareAbove(call: PyNode, name: string, user: PyNode): Rewrite | undefined {
  const statement = statementOf(call);
  const target = ancestry(user).find(({ block }) => block === statement.block);
  if (!target) return undefined;
  const variable = variableOf(call)!;
  const rest = statement.body
    ? [replace({ ...call, end: variable.end }, name)]
    : removeStatements([statement]);
  return preparation([insertBefore(target, `${name} = ${textOf(call)}`), ...rest]);
}

/** Ways to name the group where each member stands. */
function* byName(source: PythonDraft, ids: string[], statements: PyNode[], group: string): Iterable<Attempt> {
  for (const binding of bindingsOf(source, group).slice(-1)) {
    if (binding.lift) return yield binding.lift;
    const name = binding.name!;
    const early = statements.find(
      (each) =>
        each.file === binding.call.file &&
        each.start < binding.call.start &&
        scopeOf(each) === scopeOf(binding.statement),
    );
    const first = early && declareAbove(binding.call, name, early);
    if (first) return yield first;
    if (!statements.every((each) => isVisible(binding, each))) return;
    yield { edits: ids.flatMap((id) => byKeyword(source, id, name, ids) ?? []) };
    yield { edits: statements.map((each) => underHeader(each, `with ${name}:`)) };
  }
}

export function* moveNodes(source: PythonDraft, ids: string[], group: string | null): Iterable<Attempt> {
  const { draft } = source;
  const around = (id: string | null): string[] => (id === null ? [] : [id, ...around(parentOf(draft, id))]);
  const left = around(parentOf(draft, ids[0]!)).filter((id) => !around(group).includes(id));
  const leftLast = left.at(-1);
  const isUpward = leftLast !== undefined && parentOf(draft, leftLast) === group;
  const membersOf = (id: string): string[] => [
    ...draft.group(id)!.tasks,
    ...draft.dag.groups.filter(({ parent }) => parent === id).map((each) => each.id),
  ];
  const isEmptied = isUpward && membersOf(leftLast).every((id) => ids.includes(id));
  const exit = isUpward ? openingOf(source, leftLast) : undefined;
  if (exit && isEmptied) yield emptied(exit);

  const found = ids.map((id) => statementFor(source, id, ids));
  const lifting = found.find((each) => each && "edits" in each) as Rewrite | undefined;
  const statements = [...new Set(found as PyNode[])].filter(Boolean).sort((a, b) => a.start - b.start);
  const writingOut = [...left, ...around(group).slice(0, 1)]
    .map((id) => writeOutGroup(source, draft.group(id)!))
    .find(Boolean);
  if (writingOut) return yield writingOut;
  if (lifting) return yield lifting;
  const opening = openingOf(source, group);
  if (exit) yield* outOfBlock(statements, exit);
  else if (opening && statements.length > 0) yield* intoBlock(statements, opening);
  yield { edits: ids.flatMap((id) => byKeyword(source, id, undefined) ?? []) };
  if (group !== null) yield* byName(source, ids, statements, group);
  const reopened =
    statements[0] &&
    ancestry(statements[0].parent!).findLast(
      (each) =>
        each.items &&
        each !== exit &&
        left.some((id) =>
          bindingsOf(source, id).some(({ name }) => name === textOf(each.items![0]!.context_expr!)),
        ),
    );
  if (reopened) yield* outOfBlock(statements, reopened);
}
