import { fullId } from "../../sdk/full-id.ts";
import type { DagGraph } from "./graph.ts";

/** The full id that a name has in a group, or with none at the top of the Dag. */
export function idIn(
  dag: Pick<DagGraph, "groups">,
  name: string,
  groupId: string | null | undefined,
): string {
  const group = dag.groups.find(({ id }) => id === groupId);
  return fullId(group, name);
}
