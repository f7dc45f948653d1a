import type { Rewrite } from "../../edits/writer.ts";
import { insertAt } from "../../source/text-edit.ts";
import { callsOf } from "./calls.ts";
import { forksOnOutside, isChoice, isLoop } from "./guards.ts";
import { variableOf, withSuffixes } from "./naming.ts";
import { splitAtOperand } from "./remove-edge.ts";
import { readsOf } from "./scopes.ts";
import { ancestry, encloses, type PythonDraft, statementOf } from "./syntax.ts";
import { turnOf } from "./turns.ts";
import { indented, insertLinesBefore, replaceStatement, underHeader } from "./writing.ts";

/** Ways to have a loop leave out some of the tasks that one call makes. */
export function* skipTasks(source: PythonDraft, ids: string[]): Iterable<Rewrite> {
  const tasks = ids.flatMap((id) => source.draft.task(id) ?? []);
  const [call] = tasks.length === ids.length ? callsOf(source, tasks[0]!) : [];
  const turn = call && source.runsOf(call) > ids.length && turnOf(source, tasks, call);
  if (!turn) return;
  const { file } = call;
  const otherTurns = turnOf(source, tasks, call, true);
  const comprehension = ancestry(call).find(({ node }) => node.endsWith("Comp"));
  if (comprehension) {
    const last = comprehension.children.at(-1)!.children.at(-1)!;
    if (!isChoice(last)) yield { edits: [insertAt(file, last.end, ` if ${otherTurns}`)] };
    return;
  }
  const statement = statementOf(call);
  const later = statement.block!.filter(({ start }) => start > statement.start);
  // What is left out here must be all that is left out anywhere.
  if (later.some((each) => forksOnOutside(source, each))) return;
  if (isLoop(statement.parent!))
    yield { edits: [insertLinesBefore(statement, [`if ${turn}:`, ...indented(file, ["continue"])])] };
  // The turn makes more, so only what needs the task is left out.
  const variable = variableOf(withSuffixes(call));
  const reads = variable?.id ? readsOf(variable) : [];
  const header = `if ${otherTurns}:`;
  const edits = [statement, ...later].flatMap((each) => {
    const read = reads.find((one) => encloses(each, one));
    const split = read && statementOf(read) === each ? splitAtOperand(read) : undefined;
    if (split?.others.length)
      return replaceStatement(each, [...split.others, header, ...indented(file, [split.own])]);
    return read || each === statement ? underHeader(each, header) : [];
  });
  yield { edits };
}
