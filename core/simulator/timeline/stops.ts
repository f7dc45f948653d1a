import type { TaskState } from "../../runs/states.ts";
import type { SimEvent } from "../state/events.ts";
import type { World } from "../state/world.ts";

/** Each unit also stops wherever a coarser one does. */
export type StepUnit = "event" | "message" | "lifecycle" | "state";

/** Stops a play when an instance enters a state. What is left out matches anything. */
export interface Breakpoint {
  dagId?: string;
  taskId?: string;
  state?: TaskState;
}

const STOPS: Record<Exclude<StepUnit, "event">, SimEvent["type"][]> = {
  state: ["run-state", "task-state"],
  lifecycle: ["run-state", "task-state", "step"],
  message: ["run-state", "task-state", "message", "http", "signal"],
};

export function endsStep(event: SimEvent, unit: StepUnit, instance?: number): boolean {
  if (instance !== undefined && !("instance" in event && event.instance === instance)) return false;
  return unit === "event" || STOPS[unit].includes(event.type);
}

export function hitsBreakpoint(world: World, event: SimEvent, breakpoints: readonly Breakpoint[]): boolean {
  if (event.type !== "task-state" || breakpoints.length === 0) return false;
  const { row } = event;
  return breakpoints.some(({ dagId, taskId = row.taskId, state }) => {
    // With no state named, it stops where a try starts, or where the task ends without one.
    const stateMatches = state
      ? state === row.state
      : row.state === "running" || (event.from === "none" && row.endDate !== null);
    return (
      stateMatches && taskId === row.taskId && (dagId === undefined || dagId === world.run(row.run).dagId)
    );
  });
}
