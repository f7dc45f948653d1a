import { withDag } from "./edit.ts";
import type { Action, Scenario } from "./schema.ts";

export function withoutActions<S extends Scenario>(scenario: S, goes: (action: Action) => boolean): S {
  return Object.entries(scenario.dags ?? {}).reduce((all, [dagId, { actions = [], ...rest }]) => {
    const kept = actions.filter((action) => !goes(action));
    if (kept.length === actions.length) return all;
    return withDag(all, dagId, () => (kept.length > 0 ? { ...rest, actions: kept } : rest));
  }, scenario);
}
