// New groups, and moves into and out of groups.

import { parentOf } from "../../edits/queries.ts";
import type { Step } from "../../edits/step.ts";
import { type Attempt, preparation, type Rewrite } from "../../edits/writer.ts";
import type { Group, Task } from "../../graph/graph.ts";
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
import { namesRead, namesSet } from "./scopes.ts";
import {
  ancestry,
  descendants,
  encloses,
  type PyNode,
  type PythonDraft,
  replace,
  scopeOf,
  startOf,
  statementOf,
  textOf,
} from "./syntax.ts";
import { placesIn } from "./tasks.ts";
import { turnOf } from "./turns.ts";
import {
  bodyLines,
  headerEnd,
  indented,
  insertAfter,
  insertBefore,
  insertLinesBefore,
  linesOf,
  quoted,
  removeStatements,
  replaceStatement,
  statementLines,
  topOf,
  underHeader,
} from "./writing.ts";

const nodeOf = ({ draft }: PythonDraft, id: string): Task | Group => draft.task(id) ?? draft.group(id)!;

/** The call that declares a node and no other: the outermost such, since a helper may serve several. */
function ownCall(source: PythonDraft, id: string): PyNode | undefined {
  const calls = callsOf(source, nodeOf(source, id));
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
  return lift(whole, nodeOf(source, id).name, source.draft.task(id) ? "task" : "group");
}

/** Whether statements can go to an offset in every environment: under the same conditions, and past nothing that they share a name with. */
function canMove(statements: PyNode[], target: PyNode, at: number): boolean {
  const blocksOf = (node: PyNode): unknown[] => [
    scopeOf(node),
    ...armsAround(node).map(({ block }) => block),
  ];
  const there = blocksOf(target);
  return statements.every((statement) => {
    const here = blocksOf(statement);
    if (here.length !== there.length || here.some((each, index) => each !== there[index])) return false;
    const [reads, sets] = [new Set(namesRead(statement)), new Set(namesSet(statement))];
    const passed = { start: Math.min(at, statement.end), end: Math.max(at, startOf(statement)) };
    return descendants(scopeOf(statement))
      .filter(
        (each) =>
          each.block && encloses(passed, each) && !statements.some((moving) => encloses(moving, each)),
      )
      .every(
        (each) =>
          !namesSet(each).some((name) => reads.has(name) || sets.has(name)) &&
          (at < statement.start || !namesRead(each).some((name) => sets.has(name))),
      );
  });
}

function linesOfAll(statements: PyNode[]): string[] {
  const each = statements.map((statement) => statementLines(statement));
  return each.flatMap((lines, at) =>
    at > 0 && (lines.length > 1 || each[at - 1]!.length > 1) ? ["", ...lines] : lines,
  );
}

/** Ways to move statements into the block of a `with`. */
function* intoBlock(statements: PyNode[], opening: PyNode): Iterable<Rewrite> {
  const { file, body } = opening;
  const lines = linesOfAll(statements);
  const isEmpty = body!.length === 1 && body![0]!.node === "Pass";
  const last = body!.findLast((each) => !statements.some((moving) => encloses(moving, each)))!;
  if (last && canMove(statements, last, last.end)) {
    const arrival = isEmpty
      ? replaceStatement(last, lines)
      : insertAfter(last, lines.length > 1 ? ["", ...lines] : lines);
    yield { edits: [arrival, ...removeStatements(statements)] };
  } else if (isEmpty && opening.block) {
    // The members need what lies between them, so the group goes down to the last of them.
    const end = statements.at(-1)!;
    if (!canMove([opening, ...statements.slice(0, -1)], end, end.start)) return;
    const header = file.text.slice(opening.start, file.endOfLineAt(opening.start));
    const arrival = replaceStatement(
      {
        ...end,
        start: topOf(end) + file.indentAt(startOf(end)).length,
        end: file.endOfLineAt(end.end),
        decorator_list: [],
      },
      [header, ...indented(file, lines)],
    );
    yield { edits: [arrival, ...removeStatements([opening, ...statements.slice(0, -1)])] };
  }
}

/** Leaves a `with` empty, and its block after it. */
function emptied(opening: PyNode): Rewrite {
  const { file, start } = opening;
  const header = linesOf({ ...opening, end: headerEnd(opening) });
  return {
    edits: [
      replaceStatement({ ...opening, start, end: file.endOfLineAt(opening.end) }, [
        ...header,
        ...indented(file, ["pass"]),
        ...bodyLines(opening),
      ]),
    ],
  };
}

/** Ways to move statements out of a `with`: to after it, to before it, or by opening it again after them. */
function* outOfBlock(statements: PyNode[], opening: PyNode): Iterable<Rewrite> {
  const { file, body } = opening;
  const lines = linesOfAll(statements);
  if (canMove(statements, opening, opening.end))
    yield { edits: [...removeStatements(statements), insertAfter(opening, ["", ...lines])] };
  if (canMove(statements, opening, opening.start))
    yield { edits: [insertLinesBefore(opening, [...lines, ""]), ...removeStatements(statements)] };
  const [item] = opening.items!;
  const at = body!.indexOf(statements[0]!);
  if (at < 0 || statements.some((each, index) => body![at + index] !== each)) return;
  const name = item!.optional_vars?.id ?? item!.context_expr!.id;
  if (!name) return yield* [lift(item!.context_expr!, "group", "group")].filter((each) => each !== undefined);
  const start = topOf(statements[0]!);
  const outer = file.indentAt(opening.start);
  const reopened = at + statements.length < body!.length ? ["", `with ${name}:`] : [];
  const text = [...(at === 0 ? indented(file, ["pass"]) : []), ...lines, ...reopened]
    .map((line) => line && outer + line)
    .join(file.lineEnd);
  yield { edits: [replace({ file, start, end: file.endOfLineAt(statements.at(-1)!.end) }, text)] };
}

/** Names the group in the node's own call, or with no name takes that argument out. */
function byKeyword(
  source: PythonDraft,
  id: string,
  name: string | undefined,
  ids: string[] = [],
): TextEdit | undefined {
  const node = nodeOf(source, id);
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
