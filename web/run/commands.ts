import {
  CalendarCog,
  Check,
  CircleCheck,
  CircleDot,
  CircleX,
  Eraser,
  Footprints,
  Globe,
  Pause,
  Play,
  RotateCcw,
  Square,
  StepBack,
  StepForward,
} from "lucide-react";
import { TASK_STATES, type TaskState } from "../../core/runs/states.ts";
import type { StepUnit } from "../../core/simulator/public/session.ts";
import type { Command } from "../commands/command.ts";
import { needsDag, shownDag, soleTask } from "../commands/context.ts";
import { useMachine } from "../state/machine.ts";
import { notify } from "../state/notices.ts";
import { askPick } from "../state/questions.ts";
import { useGraph } from "../state/workspace.ts";
import { GLOSSARY } from "../ui/glossary.ts";
import { askForHandler } from "./handlers.tsx";
import { choosePlayback, removeBreakpoints, toggleBreakpoint, usePlayback } from "./playback.ts";
import type { Playback } from "./player/contract.ts";
import { scenarioCommands } from "./scenario/commands.ts";
import { player, selectedInstance, staleness, useRun } from "./store.ts";

const section = "Run";
const hasTask = (): boolean => soleTask() !== undefined;
const needsSession = (): string | undefined =>
  useRun.getState().session ? undefined : "Nothing has run yet.";

const SPEEDS = { slow: 0.25, normal: 1, fast: 4, instant: Infinity };
const UNITS: [StepUnit, string][] = [
  ["state", "state change"],
  ["lifecycle", "lifecycle step"],
  ["message", "message"],
];

/** One of several values of a setting. It bears a tick while it is the chosen one. */
function choice<Key extends "speed" | "unit">(key: Key, value: Playback[Key], title: string): Command {
  return {
    id: `run.${key}.${value}`,
    title,
    section: key === "speed" ? "Speed" : "Steps",
    menus: ["run"],
    get icon() {
      return usePlayback.getState()[key] === value ? Check : undefined;
    },
    perform: () => choosePlayback(key, value),
  };
}

function intervention(
  id: "clear" | "success" | "failed",
  rest: Pick<Command, "title" | "icon" | "keys">,
): Command {
  return {
    id: `run.${id}`,
    section,
    explanation: GLOSSARY[id === "clear" ? "Clear" : "Mark as"],
    menus: ["task"],
    applies: () => useRun.getState().session !== undefined && selectedInstance() !== undefined,
    whyDisabled() {
      if (needsSession() || !selectedInstance()) return "Select a task of a run first.";
      return staleness() && `The ${staleness()} has changed since this run. Press Run for a new one.`;
    },
    perform: async () => (await import("./task/intervene.tsx")).intervene(id),
    ...rest,
  };
}

const timeCommands: Command[] = [
  {
    id: "run.play",
    title: "Run",
    section,
    icon: Play,
    keys: ["F8"],
    scope: "everywhere",
    perform: async () => (await player()).play(),
  },
  {
    id: "run.trigger",
    title: "Trigger with a date and config…",
    section,
    icon: CalendarCog,
    whyDisabled: needsDag,
    perform: async () => (await import("./scenario/trigger.tsx")).askToTrigger(),
  },
  {
    id: "run.real",
    title: "Run for real…",
    section,
    icon: Globe,
    menus: ["run"],
    applies: () => useMachine.getState().machine !== undefined,
    whyDisabled() {
      const { machine } = useMachine.getState();
      if (!machine) return "Only a folder that dagwright open serves can be run for real.";
      if (needsDag() || machine.hasPython) return needsDag();
      const hasHandlers = shownDag().tasks.some(({ language }) => language !== "python");
      return hasHandlers ? undefined : "Python tasks run for real only under dagwright open --python.";
    },
    perform: async () => (await import("./real/real-run.ts")).runForReal(),
  },
  {
    id: "run.pause",
    title: "Pause",
    section,
    icon: Pause,
    keys: ["Shift+F8"],
    scope: "everywhere",
    whyDisabled: () => (useRun.getState().playing ? undefined : "Nothing is playing."),
    perform: async () => (await player()).pause(),
  },
  {
    id: "run.step",
    title: "Step",
    section,
    icon: StepForward,
    keys: ["F9"],
    scope: "everywhere",
    perform: async () => (await player()).step(),
  },
  {
    id: "run.step-back",
    title: "Step back",
    section,
    icon: StepBack,
    keys: ["Shift+F9"],
    scope: "everywhere",
    whyDisabled: needsSession,
    perform: async () => (await player()).stepBack(),
  },
  {
    id: "run.reset",
    title: "Reset",
    section,
    icon: Square,
    whyDisabled: () => (useRun.getState().playing ? undefined : needsSession()),
    perform: async () => (await player()).reset(),
  },
  {
    id: "run.restart",
    title: "Start over",
    section,
    icon: RotateCcw,
    menus: ["run"],
    whyDisabled: needsSession,
    perform: async () => (await player()).restart(),
  },
];

const taskCommands: Command[] = [
  {
    id: "run.walk-through",
    title: "Walk through its lifecycle",
    section,
    icon: Footprints,
    keys: ["L"],
    menus: ["task"],
    applies: hasTask,
    whyDisabled: () => (hasTask() ? undefined : "Select one task first."),
    perform: async () => (await player()).walkThrough(soleTask()!.id),
  },
  {
    id: "run.breakpoint",
    title: "Toggle breakpoint",
    section,
    icon: CircleDot,
    keys: ["B"],
    menus: ["task"],
    applies: hasTask,
    whyDisabled: () => (hasTask() ? undefined : "Select one task first."),
    perform: () => toggleBreakpoint({ dagId: shownDag().id, taskId: soleTask()!.id }),
  },
  intervention("clear", { title: "Clear…", icon: Eraser, keys: ["Shift+C"] }),
  intervention("success", { title: "Mark as success…", icon: CircleCheck, keys: ["Shift+S"] }),
  intervention("failed", { title: "Mark as failed…", icon: CircleX, keys: ["Shift+F"] }),
  {
    id: "run.handler",
    title: "Walk through a TaskHandler…",
    section,
    icon: Footprints,
    menus: ["run"],
    applies: () => useGraph.getState().evaluation.handlers.length > 0,
    whyDisabled: () =>
      useGraph.getState().evaluation.handlers.length > 0 ? undefined : "The project has no TaskHandler.",
    perform: askForHandler,
  },
];

async function askForStateBreakpoint(): Promise<void> {
  const set = new Set(usePlayback.getState().breakpoints.map(({ state }) => state));
  const state = await askPick({
    title: "Pause when any task becomes",
    items: TASK_STATES.map((value) => ({
      value,
      label: value,
      hint: set.has(value) ? "On: pick to remove" : undefined,
    })),
  });
  if (state === undefined) return;
  const verb = toggleBreakpoint({ state: state as TaskState }) ? "pauses" : "no longer pauses";
  notify({ tone: "done", message: `A run ${verb} when a task becomes ${state}.` });
}

const breakCommands: Command[] = [
  {
    id: "run.break-on-state",
    title: "Break on a state…",
    section: "Breakpoints",
    icon: CircleDot,
    menus: ["run"],
    perform: askForStateBreakpoint,
  },
  {
    id: "run.no-breakpoints",
    title: "Remove all breakpoints",
    section: "Breakpoints",
    menus: ["run"],
    whyDisabled: () =>
      usePlayback.getState().breakpoints.length > 0 ? undefined : "There are no breakpoints.",
    perform: removeBreakpoints,
  },
];

export const runCommands: Command[] = [
  ...timeCommands,
  ...taskCommands,
  ...Object.entries(SPEEDS).map(([name, speed]) => choice("speed", speed, `Speed: ${name}`)),
  ...UNITS.map(([unit, name]) => choice("unit", unit, `Step by ${name}`)),
  ...breakCommands,
  ...scenarioCommands,
];
