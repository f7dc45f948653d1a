import {
  Ban,
  CalendarClock,
  Check,
  CircleDashed,
  Clock,
  Hand,
  ListEnd,
  type LucideIcon,
  Moon,
  Play,
  RefreshCw,
  RotateCcw,
  SkipForward,
  TriangleAlert,
  X,
} from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import type { TaskState } from "../../core/runs/states.ts";
import { STATE_MEANINGS } from "./state-meanings.ts";

export const STATE_ICONS: Record<TaskState, LucideIcon> = {
  none: CircleDashed,
  scheduled: Clock,
  queued: ListEnd,
  running: Play,
  success: Check,
  failed: X,
  upstream_failed: TriangleAlert,
  up_for_retry: RotateCcw,
  skipped: SkipForward,
  deferred: Moon,
  up_for_reschedule: CalendarClock,
  restarting: RefreshCw,
  removed: Ban,
  awaiting_input: Hand,
};

/** Sets `--state` to the state's colour, for an element and its children. */
export function stateColour(state: TaskState): CSSProperties {
  return { "--state": `var(--state-${state})` } as CSSProperties;
}

/** A state is never told by colour alone. Where it `isBrief`, only screen readers and the tooltip name it. */
export function StateBadge({ state, isBrief }: { state: TaskState; isBrief?: boolean }): ReactNode {
  const Icon = STATE_ICONS[state];
  return (
    <span
      className="state"
      style={stateColour(state)}
      title={(isBrief ? `${state}: ` : "") + STATE_MEANINGS[state]}
    >
      <Icon />
      {isBrief ? <span className="unseen-words">{state}</span> : state}
    </span>
  );
}
