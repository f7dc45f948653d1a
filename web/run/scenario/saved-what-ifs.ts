// A what-if that was set during a run is saved as an action. It is still the task's what-if.

import {
  type Action,
  type DagScenario,
  lookUp,
  type Scenario,
  type Script,
  withDag,
} from "../../../core/simulator/public/scenario.ts";

const isWhatIf = (action: Action): action is Extract<Action, { op: "script" }> =>
  action.op === "script" && action.step !== undefined;

/** By task id, with those of such actions laid over the scenario's own. */
export function whatIfsOf({ tasks = {}, actions = [] }: DagScenario): Map<string, Script> {
  const scripts = new Map(Object.entries(tasks));
  for (const action of actions.filter(isWhatIf))
    for (const [id, script] of Object.entries(action.tasks))
      scripts.set(id, { ...scripts.get(id), ...script });
  return scripts;
}

/** By task id, the seconds into a run from which its what-if holds, where that is not from the start. */
export function startsOfWhatIfs({ actions = [] }: DagScenario): Map<string, number> {
  return new Map(
    actions
      .filter(isWhatIf)
      .flatMap(({ tasks, at }) => (at ? Object.keys(tasks).map((id) => [id, at] as const) : [])),
  );
}

/** Makes these tasks' what-ifs hold from the start, so that no action undoes a change to them. */
export function withWhatIfsFromStart(scenario: Scenario, dagId: string, ids: string[]): Scenario {
  const part = lookUp(scenario.dags, dagId);
  if (!part?.actions?.some(isWhatIf)) return scenario;
  const moved = new Set(ids);
  const actions = part.actions.flatMap((action): Action[] => {
    if (!isWhatIf(action)) return [action];
    const others = Object.entries(action.tasks).filter(([id]) => !moved.has(id));
    if (others.length === Object.keys(action.tasks).length) return [action];
    return others.length > 0 ? [{ ...action, tasks: Object.fromEntries(others) }] : [];
  });
  const own = Object.fromEntries([...whatIfsOf(part)].filter(([id]) => moved.has(id)));
  return withDag(scenario, dagId, () => ({ ...part, actions, tasks: { ...part.tasks, ...own } }));
}
