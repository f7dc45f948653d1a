import type { JsonValue } from "../../../sdk/api/json.ts";
import type { TaskState } from "../../runs/states.ts";
import type { DagPlan, TaskPlan } from "../components/dag-processor.ts";
import { reachable } from "./priority.ts";
import { isTeardown } from "./setups.ts";

export function isRejection(result: JsonValue | undefined): boolean {
  return (result as { chosenOptions?: unknown[] } | null | undefined)?.chosenOptions?.[0] === "Reject";
}

/** An empty list or object is false too. */
function isTrue(value: JsonValue): boolean {
  return Boolean(value) && (typeof value !== "object" || Object.keys(value!).length > 0);
}

const ANSWERS = [{ chosenOptions: ["Approve"] }, { chosenOptions: ["Reject"] }];

/** A branch whose ids are computed is taken to choose any one of its children. */
export function choicesIn(tasks: TaskPlan[], { graph, branches, downstream }: TaskPlan): JsonValue[] {
  const { branching } = graph;
  if (branching?.by === "case") return branches.map(({ to }) => to);
  if (branching?.by === "task-ids") return branching.choices ?? downstream.map((index) => [tasks[index]!.id]);
  return branching?.by === "approval" ? ANSWERS : [true, false];
}

/** Whether a decider's skip changes an instance in this state. Its trigger rule has no say. */
export function canBeSkipped({ sparesStarted }: DagPlan, state: TaskState): boolean {
  const hasStarted = state === "running" || state === "success" || state === "failed";
  return state !== "skipped" && !(sparesStarted && hasStarted);
}

/** The tasks that a decider skips when it returns `choice`. */
export function skipsFor({ tasks, byId }: DagPlan, task: TaskPlan, choice: JsonValue | undefined): string[] {
  const { branching } = task.graph;
  if (!branching || choice === undefined) return [];
  const { branches, downstream } = task;
  const idOf = (index: number): string => tasks[index]!.id;
  if (branching.by === "condition")
    return branches.filter(({ side }) => (side === "then") !== choice).map(({ to }) => to);
  if (branching.by === "case") return branches.map(({ to }) => to).filter((to) => to !== choice);
  if (branching.by === "task-ids") {
    const chosen = [choice].flat().flatMap((id) => byId.get(`${id}`)?.index ?? []);
    const followed = reachable(tasks, chosen, "downstream");
    return downstream.filter((index) => !followed.has(index)).map(idOf);
  }
  if (branching.by === "approval" ? !isRejection(choice) : isTrue(choice)) return [];
  const after = branching.skips === "children" ? downstream : [...reachable(tasks, downstream, "downstream")];
  return after.filter((index) => !isTeardown(tasks[index]!)).map(idOf);
}
