import type { DagGraph } from "../../graph/graph.ts";
import { idIn } from "../../graph/id-in.ts";
import { lookUp, type Scenario, withScript } from "../../simulator/public/scenario.ts";
import type { IntentOf } from "../intent.ts";
import { withInitials } from "./recipe.ts";
import { RECIPES } from "./recipes.ts";

/**
 * The scenario with what a recipe that was added to `dag` needs for its first run. Whatever the scenario has
 * stays, and if it lacks nothing, it is itself the result.
 */
export function withSetUp(scenario: Scenario, dag: DagGraph, intent: IntentOf<"add-recipe">): Scenario {
  const recipe = RECIPES.get(intent.recipe)!;
  const known = (id: string) => lookUp(scenario.connections, id);
  const {
    connections = {},
    http = [],
    returns,
  } = recipe.setUp?.(withInitials(recipe, intent.values), known, dag.language) ?? {};
  let next = scenario;
  for (const [id, connection] of Object.entries(connections))
    if (!known(id)) next = { ...next, connections: { ...next.connections, [id]: connection } };
  const answers = http.filter(
    ({ url, method }) => !scenario.http?.some((each) => each.url === url && each.method === method),
  );
  if (answers.length > 0) next = { ...next, http: [...(next.http ?? []), ...answers] };
  const task = idIn(dag, intent.id, intent.group);
  return returns === undefined ? next : withScript(next, dag.id, task, { returns });
}
