import type { DagGraph, Edge, JsonValue, Task } from "../../core/graph/graph.ts";
import { LANGUAGE_NAMES } from "../../core/graph/language.ts";
import { linksOf } from "../../core/graph/links.ts";
import { topologyOf } from "../../core/graph/topology.ts";
import type { Direction } from "../../core/layout/types.ts";
import { addUnder } from "../../core/lists-by-key.ts";
import type { SecretFilter } from "../../core/share/secrets.ts";
import { plural } from "../../core/words.ts";
import { type Command, DAG_OPTION } from "../command.ts";
import { printable, printProblems } from "../print.ts";
import { type DiskProject, loadDags, locateProject } from "../project.ts";
import { secretsOf } from "../secrets.ts";

function kindText({ kind, operator, language, stub, mapped, opaque }: Task): string {
  if (opaque) return `unseen: built by ${opaque}`;
  if (kind !== "handler") return kind;
  return [operator?.type, stub && LANGUAGE_NAMES[language], mapped && "mapped"].filter(Boolean).join(", ");
}

/** With `***` for each secret. */
function masked<Value extends object | undefined>(value: Value, filter: SecretFilter): Value {
  return value && (filter.json(value as JsonValue).kept as Value);
}

function taskJson(task: Task, filter: SecretFilter): object {
  const { id, kind, group, options, operator, inputs } = task;
  const listed = { id, kind, group, ...masked({ options, operator: operator?.arguments, inputs }, filter) };
  if (kind !== "handler" || !operator) return listed;
  const { language, branching, mapped, setup, teardown, outlets, empty, scripted, opaque, stub } = task;
  return {
    ...listed,
    type: operator.type,
    language,
    branching,
    mapped,
    setup,
    teardown,
    outlets: masked(outlets, filter),
    empty,
    scripted,
    opaque,
    stub,
  };
}

function dagJson({ id, options, tasks, groups, edges, reads = [] }: DagGraph, filter: SecretFilter): object {
  return {
    id,
    options: masked(options, filter),
    tasks: tasks.map((task) => taskJson(task, filter)),
    groups: groups.map(({ id, parent, tasks }) => ({ id, parent, tasks })),
    edges: edges.map(({ sources: _, ...edge }) => edge),
    reads,
  };
}

function edgeText({ from, input, side, label }: Edge): string {
  const text = input === undefined ? `${side ? `${side} of` : "after"} ${from}` : `${input} from ${from}`;
  return label === undefined ? text : `${text} "${label}"`;
}

function dagText(dag: DagGraph): string {
  const { order, incoming } = topologyOf(dag);
  const lines = [`${dag.id}: ${plural(dag.tasks.length, "task")}, ${plural(dag.edges.length, "edge")}`];
  const sources = new Map<string, string[]>();
  for (const { from, to } of dag.reads ?? []) addUnder(sources, to, from);
  for (const task of order) {
    const kind = kindText(task);
    lines.push(`  ${task.id}${kind && ` (${kind})`}`);
    for (const edge of incoming.get(task.id)!) lines.push(`    ${edgeText(edge)}`);
    for (const from of sources.get(task.id) ?? []) lines.push(`    reads ${from}`);
  }
  return lines.map(printable).join("\n");
}

/** Loaded on demand, since the layout is no part of a plain listing. */
const DRAWINGS: Record<
  string,
  (project: DiskProject) => Promise<(dags: DagGraph[], direction: Direction) => string>
> = {
  async svg(project) {
    const [{ toSvg }, filter] = await Promise.all([import("../../core/export/svg.ts"), secretsOf(project)]);
    return (dags, direction) => toSvg(dags, { direction }, filter);
  },
  mermaid: async () => (await import("../../core/export/mermaid.ts")).toMermaid,
  dot: async () => (await import("../../core/export/dot.ts")).toDot,
};

export const graph: Command = {
  name: "graph",
  args: "PATH",
  summary: "Print the tasks and edges of each Dag",
  formats: ["text", "json", "svg", "mermaid", "dot"],
  options: { ...DAG_OPTION, "top-down": { help: "Draw from top to bottom, not from left to right" } },
  async run({ args, option, flag, format }) {
    const project = locateProject(args[0]!);
    const { evaluation, dags, problems, ok } = await loadDags(project, option("dag"));
    const handlers = evaluation.handlers.map(({ dagId, taskId }) => ({ dagId, taskId }));
    const lone = handlers.filter(({ dagId }) => !dags.some(({ id }) => id === dagId));
    const handlerLines = lone.map(({ dagId, taskId }) => printable(`${dagId}: handler for ${taskId}`));
    const shown = new Set(dags.map(({ id }) => id));
    const links = linksOf(evaluation.dags).filter(({ from, to }) => shown.has(from.dag) || shown.has(to.dag));
    const draw = await DRAWINGS[format]?.(project);
    const filter = format === "json" ? await secretsOf(project) : undefined;
    const list = (): string => [...dags.map(dagText), handlerLines.join("\n")].filter(Boolean).join("\n\n");
    return {
      exitCode: ok ? 0 : 1,
      json: filter && {
        dags: dags.map((dag) => dagJson(dag, filter)),
        links: masked(links, filter),
        handlers,
        problems,
      },
      text: () => (draw && (ok || dags.length > 0) ? draw(dags, flag("top-down") ? "TB" : "LR") : list()),
      stderr: printProblems(problems),
    };
  },
};
