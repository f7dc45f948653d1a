// Narrows a project to the Dag or the task that a test asks for.

import type { DagGraph, JsonValue, Task } from "../../core/graph/graph.ts";
import { handlerDag } from "../../core/graph/lone-handler.ts";
import { withDag, withScript } from "../../core/simulator/scenario/edit.ts";
import { lookUp } from "../../core/simulator/scenario/look-up.ts";
import { suggest } from "../../core/simulator/scenario/pieces.ts";
import type { Scenario } from "../../core/simulator/scenario/schema.ts";
import { printProblems } from "../print.ts";
import type { Loaded } from "../project.ts";
import type { SimulateOptions } from "./api.d.ts";

/** Each input is given by pinning the task that it comes from. */
function onlyTask(
  scenario: Scenario,
  dagId: string,
  task: Task,
  inputs: Record<string, JsonValue>,
): Scenario {
  const wired = task.inputs.filter((input) => input.kind === "task");
  let narrowed = withDag(scenario, dagId, ({ expect, ...part }) => ({ ...part, only: [task.id] }));
  for (const [name, value] of Object.entries(inputs)) {
    const input = wired.find((each) => each.name === name);
    const names = wired.map((each) => each.name);
    if (!input)
      throw new Error(`"${task.id}" has no input "${name}" that comes from a task. ${suggest(name, names)}`);
    const others = lookUp(narrowed.dags![dagId]!.tasks, input.from)?.returns as object | undefined;
    const returns = input.key === undefined ? value : { ...others, [input.key]: value };
    narrowed = withScript(narrowed, dagId, input.from, { returns });
  }
  const missing = wired.find(({ from }) => lookUp(narrowed.dags![dagId]!.tasks, from)?.returns === undefined);
  if (missing) throw new Error(`"${task.id}" needs its input "${missing.name}". Give it under inputs.`);
  // A scenario for the whole Dag may pin the very task that is to be tested.
  return withScript(narrowed, dagId, task.id, null);
}

function soleDag(dags: DagGraph[], scenario: Scenario): DagGraph {
  const named = dags.filter(({ id }) => lookUp(scenario.dags, id));
  const [dag, another] = named.length === 1 ? named : dags;
  if (!dag) throw new Error("There is no Dag here. To run a TaskHandler by itself, name it as task.");
  const ids = dags.map(({ id }) => id);
  if (another) throw new Error(`There are several Dags, so name one as dag. ${suggest(undefined, ids)}`);
  return dag;
}

export function choose(loaded: Loaded, scenario: Scenario, options: SimulateOptions): [Loaded, Scenario] {
  const { task: taskId, inputs = {} } = options;
  const { evaluation, dags, problems } = loaded;
  if (!loaded.ok) {
    const errors = problems.filter(({ severity }) => severity === "error");
    throw new Error(`The Dags do not load.\n${printProblems(errors.length > 0 ? errors : problems)}`);
  }
  if (taskId === undefined) {
    if (options.inputs) throw new Error("inputs are for one task. Name it as task.");
    return [{ ...loaded, dags: [soleDag(dags, scenario)] }, scenario];
  }
  const owners = dags.filter(({ tasks }) => tasks.some(({ id }) => id === taskId));
  if (owners.length > 0) {
    const dag = soleDag(owners, scenario);
    const task = dag.tasks.find(({ id }) => id === taskId)!;
    // What is upstream counts as done, on which a task that waits for a failure would be skipped.
    const eager = { ...task, options: { ...task.options, triggerRule: "always" } };
    const changed = { ...dag, tasks: dag.tasks.map((each) => (each === task ? eager : each)) };
    const all = evaluation.dags.map((each) => (each === dag ? changed : each));
    const narrowed = { ...loaded, evaluation: { ...evaluation, dags: all }, dags: [changed] };
    return [narrowed, onlyTask(scenario, dag.id, task, inputs)];
  }
  const handlers = evaluation.handlers.filter(({ dagId }) => dagId === (options.dag ?? dagId));
  const lone = handlers.filter((each) => each.taskId === taskId).map((each) => handlerDag(each, inputs));
  if (lone.length === 0) {
    const ids = [
      ...dags.flatMap(({ tasks }) => tasks.map(({ id }) => id)),
      ...handlers.map((each) => each.taskId),
    ];
    throw new Error(`There is no task "${taskId}". ${suggest(taskId, ids)}`);
  }
  const alone = [soleDag(lone, scenario)];
  return [
    { ...loaded, evaluation: { ...evaluation, dags: alone }, dags: alone },
    { ...scenario, dags: {} },
  ];
}
