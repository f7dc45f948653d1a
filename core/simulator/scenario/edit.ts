import { lookUp } from "./look-up.ts";
import type { Action, DagScenario, Scenario, Script } from "./schema.ts";

export function withDag<S extends Scenario>(
  scenario: S,
  dagId: string,
  change: (dag: DagScenario) => DagScenario,
): S {
  return { ...scenario, dags: { ...scenario.dags, [dagId]: change(lookUp(scenario.dags, dagId) ?? {}) } };
}

/** The scenario with these keys laid over the task's script; with null, with that script taken out. */
export function withScript(
  scenario: Scenario,
  dagId: string,
  taskId: string,
  script: Script | null,
): Scenario {
  return withDag(scenario, dagId, (dag) => {
    const others = Object.entries(dag.tasks ?? {}).filter(([id]) => id !== taskId);
    const own = script ? [[taskId, { ...lookUp(dag.tasks, taskId), ...script }]] : [];
    return { ...dag, tasks: Object.fromEntries([...others, ...own]) };
  });
}

export function withScripts(scenario: Scenario, dagId: string, scripts: Record<string, Script>): Scenario {
  return Object.entries(scripts).reduce((all, [id, script]) => withScript(all, dagId, id, script), scenario);
}

export function withAction<S extends Scenario>(scenario: S, dagId: string, action: Action): S {
  return withDag(scenario, dagId, (dag) => ({ ...dag, actions: [...(dag.actions ?? []), action] }));
}

/** The scripts behind a task's "what if" menu. A branch or a result is pinned with `returns`. */
export const WHAT_IF = {
  failOnce: { attempts: ["fail", "run"] },
  failAlways: { attempts: ["fail"] },
  assume: { attempts: ["assume"] },
  hang: { attempts: ["hang"] },
  killWorker: { attempts: ["kill", "run"] },
  sigterm: { attempts: ["sigterm", "run"] },
} satisfies Record<string, Script>;
