import type { Attempt } from "../../edits/writer.ts";
import type { Task } from "../../graph/graph.ts";
import { callsOf, keyword, linksOf } from "./calls.ts";
import { comesFromOutside, READS_ENVIRONMENT } from "./guards.ts";
import { withSuffixes } from "./naming.ts";
import { ancestry, descendants, type PythonDraft, replace, statementOf, stringOf } from "./syntax.ts";
import { turnOf } from "./turns.ts";
import { indented, linesOf, quoted, replaceStatement } from "./writing.ts";

/** Puts a copy of a call that makes several tasks ahead of it, for the turn with this task's id. */
export function* singleOut(source: PythonDraft, task: Task): Iterable<Attempt> {
  const [call] = callsOf(source, task);
  const turn = call && turnOf(source, [task], call);
  const id = call && linksOf(call).links.flatMap((link) => keyword(link, "task_id")?.value ?? [])[0];
  if (!turn || !id) return;
  const { file } = call;
  const whole = withSuffixes(call);
  const statement = statementOf(call);
  const named = [replace(id, quoted(file, task.name))];
  if (whole.parent === statement) {
    const [own, others] = [named, []].map((edits) => indented(file, linesOf(statement, edits)));
    yield {
      edits: [replaceStatement(statement, [`if ${turn}:`, ...own!, "else:", ...others!])],
    };
    return;
  }
  const [own, others] = [named, []].map((edits) => linesOf(whole, edits, call));
  const choice = [...own!, `if ${turn}`, `else ${others![0]}`, ...others!.slice(1)];
  const lines = ["(", ...indented(file, choice), ")"];
  yield { edits: [replace(whole, lines.join(file.lineEnd + file.indentAt(call.start)))] };
}

export function hasUnseenSiblings(source: PythonDraft, task: Task): boolean {
  const calls = callsOf(source, task);
  if (calls.flatMap(descendants).some((each) => stringOf(each) === task.name)) return false;
  return calls
    .flatMap(ancestry)
    .flatMap((each) => (each.node.endsWith("Comp") ? each.children : each))
    .some(({ iter }) => iter && comesFromOutside(source, iter, READS_ENVIRONMENT));
}
