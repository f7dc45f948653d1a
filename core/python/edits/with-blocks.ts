// Moves statements into and out of the block of a `with`.

import type { Rewrite } from "../../edits/writer.ts";
import { armsAround } from "./guards.ts";
import { lift } from "./naming.ts";
import { namesRead, namesSet } from "./scopes.ts";
import { descendants, encloses, type PyNode, replace, scopeOf, startOf } from "./syntax.ts";
import {
  bodyLines,
  headerEnd,
  indented,
  insertAfter,
  insertLinesBefore,
  linesOf,
  removeStatements,
  replaceStatement,
  statementLines,
  topOf,
} from "./writing.ts";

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
export function* intoBlock(statements: PyNode[], opening: PyNode): Iterable<Rewrite> {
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
export function emptied(opening: PyNode): Rewrite {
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
export function* outOfBlock(statements: PyNode[], opening: PyNode): Iterable<Rewrite> {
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
