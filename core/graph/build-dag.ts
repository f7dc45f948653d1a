import { renamingOf } from "../../sdk/arg-names.ts";
import { foldName } from "../../sdk/fold-name.ts";
import { OPERATOR_FUNCTIONS, Operator } from "../../sdk/operators.ts";
import { readFaults } from "../../sdk/read.ts";
import type { CallOrigin, DagRecord, Handler, TaskRecord } from "../../sdk/records.ts";
import { hasScheduleShape } from "../../sdk/schedule.ts";
import { nonJsonPart, type PlainObject } from "../../sdk/values.ts";
import { SourceError } from "../source/source-error.ts";
import { scheduleError } from "./cron.ts";
import { expandEdges, TooManyEdges } from "./expand-edges.ts";
import {
  type Branching,
  type DagGraph,
  type DeclaredEdge,
  type Edge,
  edgeKey,
  type Group,
  type Input,
  type JsonValue,
  type Options,
  type Site,
  type Task,
  type Trace,
} from "./graph.ts";
import type { Problem } from "./problem.ts";
import { describePath, findCycle } from "./topology.ts";
import { placeOfTrace } from "./trace.ts";
import { isUnknownWeightRule } from "./weight-rule.ts";

/** Leads from what ran back to the source. */
export interface SourceLocator {
  /** Grows as traces are asked for. */
  sites: Site[];
  traceOf(origin: CallOrigin): Trace;
  /** A function's site, and whether each input that it names is optional. */
  functionOf(fn: Handler): { site: number; inputs: ReadonlyMap<string, boolean> } | undefined;
}

function toJson(value: unknown): JsonValue {
  if (value instanceof Date) return value.toJSON();
  if (nonJsonPart(value)) return null;
  if (typeof value !== "object") return (value ?? null) as JsonValue;
  return JSON.parse(JSON.stringify(value, (_key, item) => item ?? null));
}

function toOptions(options: PlainObject): Options {
  const json: Options = {};
  for (const name in options) {
    if (name !== "taskId" && typeof options[name] !== "function") json[name] = toJson(options[name]);
  }
  return json;
}

function describeInputs(task: TaskRecord, locator: SourceLocator): Pick<Task, "inputs" | "handlers"> {
  const inputs = (task.inputs ?? []).map(
    (input): Input =>
      input.from
        ? { name: input.name, kind: "task", from: input.from.id }
        : { name: input.name, kind: "literal", value: toJson(input.value) },
  );
  const handlers: number[] = [];
  const { body } = task;
  for (const fn of body instanceof Operator ? [body.spec.subject, body.spec.body] : [body]) {
    if (typeof fn !== "function") continue;
    const renaming = renamingOf(fn as Handler);
    const found = locator.functionOf(renaming?.handler ?? (fn as Handler));
    if (!found) continue;
    handlers.push(found.site);
    const given = inputs.length;
    let folded: Set<string> | undefined;
    let at = 0;
    for (const [parameter, optional] of found.inputs) {
      const name = (task.decision ? undefined : renaming?.names.get(parameter)) ?? parameter;
      // Inputs mostly come in the handler's own order and spelling.
      if (at < given && inputs[at++]!.name === name) continue;
      folded ??= new Set(inputs.map((input) => foldName(input.name)));
      if (!folded.has(foldName(name))) inputs.push({ name, kind: "unwired", optional });
    }
  }
  return { inputs, handlers };
}

function branchingOf({ decision }: TaskRecord, operator: Operator | undefined): Branching | undefined {
  if (decision) return { by: decision.kind === "if" ? "condition" : "case" };
  if (operator?.kind !== "approval" || operator.spec.failOnReject) return undefined;
  return { by: "approval", skips: operator.spec.ignoreDownstreamTriggerRules ? "descendants" : "children" };
}

function buildTask(task: TaskRecord, locator: SourceLocator): Task {
  const operator = task.body instanceof Operator ? task.body : undefined;
  const { inputs, handlers } = describeInputs(task, locator);
  return {
    id: task.id,
    name: task.name,
    group: task.group?.id ?? null,
    kind: task.decision?.kind ?? operator?.kind ?? "handler",
    language: "typescript",
    operator: operator && { type: OPERATOR_FUNCTIONS[operator.kind], arguments: toOptions(operator.spec) },
    options: toOptions(task.options),
    inputs,
    declared: locator.traceOf(task.origin),
    called: task.inputs && locator.traceOf(task.callOrigin),
    handlers,
    branching: branchingOf(task, operator),
    selfSkip: operator?.spec.skipWhenAlreadyExists ? "existing-run" : undefined,
  };
}

function buildGroups(dag: DagRecord, locator: SourceLocator): Group[] {
  const groups = new Map<string, Group>();
  for (const { id, name, parent, prefixGroupId, origin } of dag.groups.values()) {
    groups.set(id, {
      id,
      name,
      parent: parent?.id ?? null,
      prefixGroupId,
      tasks: [],
      declared: locator.traceOf(origin),
    });
  }
  for (const task of dag.tasks.values()) if (task.group) groups.get(task.group.id)!.tasks.push(task.id);
  return [...groups.values()];
}

function buildDeclaredEdges(dag: DagRecord, tasks: Task[], locator: SourceLocator): DeclaredEdge[] {
  const edges: DeclaredEdge[] = [];
  for (const { id, inputs, called } of tasks) {
    for (const input of inputs) {
      if (input.kind === "task")
        edges.push({ from: input.from, to: id, kind: "data", input: input.name, drawn: [called!] });
    }
  }
  const drawnBefore = new Map<string, DeclaredEdge>();
  for (const { from, to, side, label, origin } of dag.edges) {
    const kind = side ? "branch" : "order";
    const drawing: DeclaredEdge = { from: from.id, to: to.id, kind, side, label, drawn: [] };
    const key = edgeKey(drawing);
    const edge = drawnBefore.get(key) ?? drawing;
    if (edge === drawing) {
      drawnBefore.set(key, edge);
      edges.push(edge);
    }
    edge.label = label ?? edge.label;
    edge.drawn.push(locator.traceOf(origin));
  }
  return edges;
}

export function cycleProblem(dag: DagGraph, cycle: Edge[], sites: Site[]): Problem {
  // Declared edges are listed as they were drawn, so the last one closed the cycle.
  const closing = cycle.reduce((a, b) => (b.sources[0]! > a.sources[0]! ? b : a));
  const at = cycle.indexOf(closing) + 1;
  const ids = [
    closing.to,
    ...cycle
      .slice(at)
      .concat(cycle.slice(0, at))
      .map((edge) => edge.to),
  ];
  return {
    code: "cycle",
    severity: "error",
    message: `This edge makes a cycle: ${describePath(ids)}.`,
    ...placeOfTrace(sites, dag.declaredEdges[closing.sources[0]!]!.drawn[0]!, dag.entry),
    dag: dag.id,
    task: closing.to,
  };
}

/** Reads a Dag as Airflow would. The problems are its reasons for refusing it. */
export function buildDag(
  record: DagRecord,
  { entry, served }: Pick<DagGraph, "entry" | "served">,
  locator: SourceLocator,
): { dag: DagGraph; problems: Problem[] } {
  const declared = locator.traceOf(record.origin);
  const tasks = Array.from(record.tasks.values(), (task) => buildTask(task, locator));
  const groups = buildGroups(record, locator);
  const declaredEdges = buildDeclaredEdges(record, tasks, locator);
  let edges: Edge[];
  try {
    edges = expandEdges(tasks, groups, declaredEdges);
  } catch (error) {
    if (!(error instanceof TooManyEdges)) throw error;
    const place = placeOfTrace(locator.sites, declaredEdges[error.source]!.drawn[0]!, entry);
    throw new SourceError("limit", error.message, place);
  }
  const faults = readFaults(record);
  const { schedule } = record.options;
  // The SDK looks only at the shape of cron text. Airflow reads the values too.
  const refusal = typeof schedule === "string" && hasScheduleShape(schedule) && scheduleError(schedule);
  if (refusal) faults.push({ code: "invalid-schedule", message: refusal, origin: record.origin });
  const problems = faults.map(({ code, message, origin, task }): Problem => {
    const place = placeOfTrace(locator.sites, locator.traceOf(origin), entry);
    return { code, severity: "error", message, ...place, dag: record.id, task };
  });
  const cycle = findCycle({ tasks, edges });
  const dag: DagGraph = {
    id: record.id,
    entry,
    language: "typescript",
    options: toOptions(record.options),
    tasks,
    groups,
    declaredEdges,
    edges,
    declared,
    served,
    loads:
      problems.length === 0 &&
      !cycle &&
      !tasks.some(({ options }) => isUnknownWeightRule(options.weightRule)),
    cyclic: cycle !== undefined,
  };
  if (cycle) problems.push(cycleProblem(dag, cycle, locator.sites));
  return { dag, problems };
}
