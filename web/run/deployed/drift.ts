import type { DeployedDag } from "../../../core/deployed/api.ts";
import { defaultsOf } from "../../../core/deployed/compare/defaults.ts";
import { deployedSide } from "../../../core/deployed/compare/deployed-side.ts";
import { diffDags } from "../../../core/diff/diff.ts";
import type { DagGraph } from "../../../core/graph/graph.ts";
import { listOf, quote } from "../../../core/words.ts";

/** Says so if the code's Dag is not the deployed one. It asks nothing of Airflow. */
export function driftOf(own: DagGraph, deployed: DeployedDag): string | undefined {
  const side = deployedSide(own, deployed.graph, defaultsOf([[own, deployed]]));
  const [diff] = diffDags([side], [own], { work: 0, isUntold: ([kind]) => kind === "input" });
  if (diff?.status !== "changed") return undefined;
  const { added, removed } = diff.tasks;
  return [
    "The code here differs from what is deployed, so this run is of another version.",
    ...(added.length > 0 ? [`Airflow lacks ${listOf(added.map(quote))}.`] : []),
    ...(removed.length > 0 ? [`The canvas lacks ${listOf(removed.map(quote))}: see the Grid.`] : []),
  ].join(" ");
}
