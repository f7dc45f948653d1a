import { DEFAULT_QUEUE } from "../../../sdk/package.ts";
import type { Rewrite } from "../../edits/writer.ts";
import type { DeclaredEdge, HandlerInfo, Task } from "../../graph/graph.ts";
import type { TextEdit } from "../../source/text-edit.ts";
import { insertAt } from "../../source/text-edit.ts";
import { snakeCase } from "../names.ts";
import { calledFunction, callsOf } from "./calls.ts";
import { linksOfEdge } from "./chains.ts";
import { armsAround } from "./guards.ts";
import { imported } from "./imports.ts";
import { bindingsOf, denotes, lastOfDag, ownSites } from "./naming.ts";
import { definitionOf } from "./parameters.ts";
import { type PyNode, type PythonDraft, replace, statementOf } from "./syntax.ts";
import { freshName, indented, indentUnit, insertAfter, insertLinesBefore, quoted, topOf } from "./writing.ts";

/** The statements after which a new member of a group, or of the Dag, may go. */
export function placesIn(source: PythonDraft, group: string | null): PyNode[] {
  const { draft } = source;
  const sibling = draft.dag.tasks.findLast((task) => task.group === group);
  const sites = sibling
    ? ownSites(source, sibling.declared, group).filter((site) => draft.runs(site) === 1)
    : [];
  const besideSibling = sites
    .toReversed()
    .flatMap((site) => source.at(site) ?? [])
    .map((call) => (armsAround(call).at(-1)?.parent ?? statementOf(call)).block!);
  const [site] = draft.traceOf(group);
  const opening = source.at(site!) ?? source.decoratorAt(site!);
  const own = opening && ((group !== null && calledFunction(source, opening)) || statementOf(opening));
  return [...besideSibling, ...(own ? [own.body ?? own.block!] : [])].flatMap(
    (block) => lastOfDag(source, block) ?? block.findLast(({ node }) => node !== "Return") ?? [],
  );
}

/** The arguments that may put a new task in a group, or in the Dag. Inside a `with` block it needs none. */
export function homesFor(source: PythonDraft, group: string | null): (string | undefined)[] {
  const nameOf = (target: string | null): string | undefined =>
    bindingsOf(source, target).find(({ name }) => name)?.name;
  const [dagName, groupName] = [nameOf(null), group === null ? undefined : nameOf(group)];
  return [
    undefined,
    ...[dagName && `dag=${dagName}`, groupName && `task_group=${groupName}`].filter(Boolean),
  ];
}

function parameterList({ params, optionalParams = [], renamed = [] }: HandlerInfo): string {
  const spelt = (name: string): string => (renamed.includes(name) ? name : snakeCase(name));
  const needed = params.filter((name) => !optionalParams.includes(name));
  return [...needed.map(spelt), ...optionalParams.map((name) => `${spelt(name)}=None`)].join(", ");
}

/** A new `@task`, or a `@task.stub` with the parameters of its handler. `home` names its Dag or its group. */
function newFunction(
  place: PyNode,
  id: string,
  handler: HandlerInfo | undefined,
  home?: string,
): { lines: string[]; call: string; edits: TextEdit[] } {
  const { file } = place;
  const name = freshName(file, id, "task");
  const given = [
    name !== id && `task_id=${quoted(file, id)}`,
    handler && `queue=${quoted(file, DEFAULT_QUEUE)}`,
    home,
  ].filter(Boolean);
  const { code, edits } = imported(place, "task");
  const decorator = `@${code}${handler ? ".stub" : ""}${given.length ? `(${given.join(", ")})` : ""}`;
  const lines = [decorator, `def ${name}(${handler ? parameterList(handler) : ""}): ...`, ""];
  return { lines, call: `${name}()`, edits };
}

/** Ways to declare and call a new task. With `turn`, only where that test passes. */
export function* declareTask(
  source: PythonDraft,
  id: string,
  group: string | null,
  handler?: HandlerInfo,
  beside?: Task,
  turn?: string,
): Iterable<Rewrite> {
  const homes = homesFor(source, group);
  // A task that is to feed another goes right above it, where the same values can be named.
  const fed =
    beside?.group === group && beside.inputs.some(({ kind }) => kind === "task")
      ? callsOf(source, beside)
          .filter((call) => source.runsOf(call) === 1)
          .slice(0, 1)
          .map(statementOf)
      : [];
  for (const [at, previous] of [...fed, ...placesIn(source, group)].entries()) {
    for (const home of homes) {
      const { lines, call, edits } = newFunction(previous, id, handler, home);
      const all = turn ? [`if ${turn}:`, ...indented(previous.file, [...lines, call])] : [...lines, call];
      yield {
        edits: [
          ...edits,
          at < fed.length ? insertLinesBefore(previous, all) : insertAfter(previous, ["", ...all]),
        ],
      };
    }
  }
}

/** Writes a new task's call into the chain that draws an edge, and its function above that. */
export function* spliceTask(
  source: PythonDraft,
  edge: DeclaredEdge,
  id: string,
  handler?: HandlerInfo,
): Iterable<Rewrite> {
  const [link] = linksOfEdge(source, edge);
  if (!link || ![edge.from, edge.to].every((end, at) => denotes(source, link.ends[at]!, end))) return;
  const { whole, operands } = link.chain;
  const { left, right } = link.cut;
  const statement = statementOf(whole);
  const isPlain = operands.includes(left) && operands.includes(right) && armsAround(whole).length === 0;
  if (!isPlain || source.runsOf(whole) !== 1) return;
  const { file } = whole;
  const { lines, call, edits } = newFunction(statement, id, handler);
  // What stands between the two ends, such as " >> " or a comma and a new line, is written once more.
  const gap = file.code
    .slice(operands[operands.indexOf(right) - 1]!.end, right.start)
    .replace(/[ \t]+(?=[\r\n])/g, "");
  const isApart =
    statement.block![0] === statement || /\n\s*\n$/.test(file.text.slice(0, topOf(statement)).slice(-200));
  if (!/[()]/.test(gap))
    yield {
      edits: [
        ...edits,
        insertLinesBefore(statement, isApart ? lines : ["", ...lines]),
        insertAt(file, right.start, call + gap),
      ],
    };
}

/** Makes a new task's function, whose body is `...`, return its input. */
export function returnInput(source: PythonDraft, task: Task, input: string): Rewrite[] {
  const definition = definitionOf(source, task);
  if (!definition || task.stub) return [];
  const { file, start, end, body } = definition;
  const colon = file.code.lastIndexOf(":", body![0]!.start) + 1;
  return [
    {
      edits: [
        replace(
          { file, start: colon, end },
          `${file.lineEnd}${file.indentAt(start)}${indentUnit(file)}return ${input}`,
        ),
      ],
    },
  ];
}
