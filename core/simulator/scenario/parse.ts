import {
  findNodeAtLocation,
  getNodeValue,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import * as v from "valibot";
import type { DagGraph, Task } from "../../graph/graph.ts";
import { lookUp } from "./look-up.ts";
import { suggest } from "./pieces.ts";
import { type Action, type DagScenario, type Scenario, type Script, scenarioSchema } from "./schema.ts";
import { stoppable } from "./settings.ts";

export type Path = (string | number)[];

export interface ScenarioIssue {
  path: Path;
  /** A whole sentence that starts with the path. */
  message: string;
  /** Where the text stops being JSON. */
  offset?: number;
}

export class ScenarioError extends Error {
  readonly issues: ScenarioIssue[];

  constructor(issues: ScenarioIssue[]) {
    super(issues.map((issue) => issue.message).join("\n"));
    this.issues = issues;
  }
}

function issueAt(path: Path, complaint: string): ScenarioIssue {
  const place = path.map((key) => (/^[A-Za-z_]\w*$/.test(`${key}`) ? `.${key}` : `[${JSON.stringify(key)}]`));
  return {
    path,
    message: `${place.join("").replace(/^\./, "") || "The scenario"} ${complaint}`
      .trim()
      .replace(/([^.?…])$/, "$1."),
  };
}

const BOM = /^\uFEFF/;
const LENIENT = { allowTrailingComma: true };

/** The line of a scenario's text on which an issue lies. For a missing key, that of its object. */
export function lineOfIssue(text: string, { path, offset }: ScenarioIssue): number {
  const tree = offset === undefined ? parseTree(text.replace(BOM, " "), [], LENIENT) : undefined;
  const node = tree && (findNodeAtLocation(tree, path) ?? findNodeAtLocation(tree, path.slice(0, -1)));
  return text.slice(0, node?.offset ?? offset ?? 0).split("\n").length;
}

/** Reads JSON, with or without comments. Without `dags`, its names go unchecked. Throws a `ScenarioError`. */
export function parseScenario(text: string, dags?: readonly DagGraph[]): Scenario {
  const errors: ParseError[] = [];
  let json: string | undefined;
  try {
    const tree = parseTree(text.replace(BOM, " "), errors, LENIENT);
    // Written out and read again, since the tree's own objects have no prototype.
    json = tree && JSON.stringify(getNodeValue(tree));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new ScenarioError([{ ...issueAt([], "is nested too deeply to read"), offset: 0 }]);
  }
  if (errors[0]) {
    const { error, offset } = errors[0];
    const words = printParseErrorCode(error)
      .replace(/(?<=.)[A-Z]/g, " $&")
      .toLowerCase();
    const found = text.slice(offset, offset + 20).split(/\s/)[0];
    const complaint = `is not JSON: ${words} at ${found ? JSON.stringify(found) : "its end"}`;
    throw new ScenarioError([{ ...issueAt([], complaint), offset }]);
  }
  return checkScenario(JSON.parse(json!), dags);
}

/** Checks the shape, and that every Dag and task that it names exists. Throws a `ScenarioError`. */
export function checkScenario(input: unknown, dags?: readonly DagGraph[]): Scenario {
  const { issues: shapeIssues = [] } = v.safeParse(scenarioSchema, input);
  const scenario = input as Scenario;
  const issues = shapeIssues.length
    ? shapeIssues.map((issue) =>
        issueAt(issue.path?.map(({ key }) => key as string | number) ?? [], issue.message),
      )
    : Object.entries(scenario.dags ?? {}).flatMap(([id, part]) => {
        if (!dags) return [];
        const dag = dags.find((candidate) => candidate.id === id);
        if (dag) return dag.loads ? namingIssues(part, dag) : [];
        const ids = dags.map((candidate) => candidate.id);
        return [issueAt(["dags", id], `is not a Dag. ${suggest(id, ids)}`)];
      });
  if (shapeIssues.length === 0) issues.push(...deploymentIssues(scenario));
  if (issues.length > 0) throw new ScenarioError(issues);
  return scenario;
}

function deploymentIssues(scenario: Scenario): ScenarioIssue[] {
  const known = stoppable(scenario);
  const named = (scenario.stopped ?? []).map((name, index): [Path, string] => [["stopped", index], name]);
  for (const [id, { actions = [] }] of Object.entries(scenario.dags ?? {})) {
    for (const [index, action] of actions.entries()) {
      if ("component" in action) named.push([["dags", id, "actions", index, "component"], action.component]);
    }
  }
  return named
    .filter(([, name]) => !known.includes(name))
    .map(([path, name]) =>
      issueAt(path, `names "${name}", which this deployment does not have. ${suggest(name, known)}`),
    );
}

function namingIssues(part: DagScenario, dag: DagGraph): ScenarioIssue[] {
  const issues: ScenarioIssue[] = [];
  const tasks = new Map(dag.tasks.map((task) => [task.id, task]));
  const complain = (path: Path, complaint: string): void => {
    if (issues.length < 20) issues.push(issueAt(["dags", dag.id, ...path], complaint));
  };
  const taskNamed = (id: string, path: Path): Task | undefined => {
    if (!tasks.has(id) && issues.length < 20) {
      complain(path, `names "${id}", which is not a task of this Dag. ${suggest(id, [...tasks.keys()])}`);
    }
    return tasks.get(id);
  };
  const checkScripts = (scripts: Record<string, Script> = {}, path: Path): void => {
    for (const [id, script] of Object.entries(scripts)) {
      const task = taskNamed(id, [...path, id]);
      for (const [index, skipped] of (script.skips ?? []).entries())
        taskNamed(skipped, [...path, id, "skips", index]);
      const wrong = task && scriptComplaint(script, task, dag);
      if (wrong) complain([...path, id, wrong[0]], wrong[1]);
    }
  };

  checkScripts(part.tasks, ["tasks"]);
  for (const [index, action] of (part.actions ?? ([] as Action[])).entries()) {
    if ("task" in action) taskNamed(action.task, ["actions", index, "task"]);
    if ("tasks" in action) checkScripts(action.tasks, ["actions", index, "tasks"]);
  }
  for (const key of ["tasks", "returns"] as const)
    for (const id of Object.keys(part.expect?.[key] ?? {})) taskNamed(id, ["expect", key, id]);

  const selected = new Set(part.only);
  for (const [index, id] of (part.only ?? []).entries()) {
    for (const input of taskNamed(id, ["only", index])?.inputs ?? []) {
      if (input.kind !== "task" || selected.has(input.from)) continue;
      if (lookUp(part.tasks, input.from)?.returns !== undefined) continue;
      complain(
        ["only", index],
        `selects "${id}", which reads "${input.from}". Select that too, or pin its "returns"`,
      );
    }
  }
  return issues;
}

function scriptComplaint(
  script: Script,
  task: Task,
  dag: DagGraph,
): [key: string, complaint: string] | undefined {
  const { returns, expandOver, response } = script;
  if (task.branching?.by === "condition" && returns !== undefined && typeof returns !== "boolean") {
    return ["returns", "must be true or false, since the task is a condition"];
  }
  if (task.branching?.by === "case" && returns !== undefined) {
    const cases = dag.edges.filter((edge) => edge.from === task.id && edge.side).map((edge) => edge.to);
    if (!cases.includes(returns as string))
      return ["returns", `must be one of its cases. ${suggest(returns, cases)}`];
  }
  if (response && task.kind !== "approval" && task.kind !== "hitl") {
    return ["response", "is only for approval and hitl tasks"];
  }
  if (
    expandOver !== undefined &&
    !dag.edges.some((edge) => edge.from === expandOver && edge.to === task.id)
  ) {
    return ["expandOver", "must name a task directly upstream"];
  }
  return undefined;
}
