import type { Attempt, Rewrite } from "../../edits/writer.ts";
import type { DeclaredEdge } from "../../graph/graph.ts";
import { insertAt } from "../../source/text-edit.ts";
import { isDecorated } from "./calls.ts";
import { linksOfEdge } from "./chains.ts";
import { isChoice } from "./guards.ts";
import { bindingsOf, denotes, lift } from "./naming.ts";
import { remainder } from "./remove-edge.ts";
import { isPure, type PyNode, type PythonDraft, textOf } from "./syntax.ts";
import { turnOfDag } from "./turns.ts";
import { freshName, indented, quoted, replaceStatement } from "./writing.ts";

/** The test that what `code` holds is not this task or group. */
function isNot({ draft }: PythonDraft, code: string, id: string, { file }: PyNode): string {
  const task = draft.task(id);
  const field = !task ? "group_id" : isDecorated(task) ? "operator.task_id" : "task_id";
  return `${code}.${field} != ${quoted(file, id)}`;
}

function nameFor(source: PythonDraft, end: PyNode): string {
  const [id, other] = source.declaredBy(end);
  if (end.node.endsWith("Comp")) return "tasks";
  return id === undefined || other !== undefined ? "each_task" : id.split(".").at(-1)!;
}

/** Ways to leave one edge out of the many that a loop, or a list in a variable, draws with one `>>`. */
export function* skipEdge(source: PythonDraft, edge: DeclaredEdge): Iterable<Attempt> {
  for (const { chain, cut, ends } of linksOfEdge(source, edge)) {
    const { whole, operands, print } = chain;
    const statement = whole.parent!;
    if (statement.node !== "Expr" || ends.some(isChoice)) return;
    const declaring = ends.find((end) => !isPure(end));
    if (declaring)
      return yield* [lift(declaring, nameFor(source, declaring), "task")].filter(
        (each) => each !== undefined,
      );
    const sides = [edge.from, edge.to].map((id, at) => ({ id, end: ends[at]! }));
    const varying = sides.filter(
      ({ id, end }) =>
        !denotes(source, end, id) ||
        bindingsOf(source, id).some(({ name, call }) => name === textOf(end) && source.runsOf(call) > 1),
    );
    const rest = remainder(chain, cut, false);
    if (!Array.isArray(rest)) return yield* rest ? [rest] : [];
    const link = (left: string, right: string): string =>
      print(
        operands
          .slice(cut.before, cut.after + 1)
          .map((_, at, { length }) => [
            cut.before + at,
            at === 0 ? left : at === length - 1 ? right : undefined,
          ]),
      );
    const withLines = (lines: string[]): Rewrite => ({
      edits: [replaceStatement(statement, [...rest, ...lines])],
    });
    // Two tasks of one turn go together, so either tells the turn.
    const tested = varying.every(({ id }) =>
      bindingsOf(source, id).some((each) => each.statement.block === statement.block),
    )
      ? varying.slice(-1)
      : varying;
    const test = tested.map(({ id, end }) => isNot(source, textOf(end), id, end)).join(" or ");
    const otherDags = turnOfDag(source, true);
    const { test: earlier, body, orelse } = statement.parent!;
    const isGuarded =
      (earlier?.node === "Compare" || earlier?.op === "And") &&
      statement.block === body &&
      body!.length + orelse!.length === 1;
    if (isGuarded && tested.length === 1 && rest.length === 0)
      yield { edits: [insertAt(whole.file, earlier.end, ` and ${test}`)] };
    // The other Dags of a factory may have tasks of the same ids.
    for (const each of [test, otherDags, otherDags && `${otherDags} or ${test}`].filter(Boolean))
      yield withLines([`if ${each}:`, ...indented(whole.file, [link(textOf(cut.left), textOf(cut.right))])]);
    for (const { id, end } of varying.length === 1 ? varying : []) {
      const each = freshName(whole.file, "each", "task");
      const others = `[${each} for ${each} in ${textOf(end)} if ${isNot(source, each, id, end)}]`;
      yield withLines([
        link(
          ...([cut.left, cut.right].map((one) => (one === end ? others : textOf(one))) as [string, string]),
        ),
      ]);
    }
  }
}
