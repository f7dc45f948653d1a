import { type Edge, edgeKey, type Group, type Task } from "../graph/graph.ts";
import type { TaskState } from "../runs/states.ts";
import type { Mark, Marks } from "../scene/marks.ts";
import type { Drawable } from "../scene/scene.ts";

/** A Dag to draw: a `DagGraph`, or a merged graph with its id. */
export interface Picture extends Drawable {
  id: string;
  marks?: Marks;
  /** By task id, during a run. */
  states?: ReadonlyMap<string, TaskState>;
}

/** The canvas's light theme. */
export const COLOURS = {
  surface: "#ffffff",
  sunken: "#f6f7f9",
  note: "#eceef2",
  border: "#c3c9d4",
  text: "#1b2130",
  muted: "#5b6478",
  data: "#3b5bdb",
  order: "#7d879b",
  branch: "#a04bc8",
} as const;

/** The sign tells them apart where colour cannot. */
export const MARK_STYLES: Record<Mark, { sign: string; stroke: string; fill: string }> = {
  added: { sign: "+", stroke: "#1f7a3a", fill: "#e6f6ea" },
  removed: { sign: "−", stroke: "#c92a2a", fill: "#fdecec" },
  changed: { sign: "~", stroke: "#9c5a00", fill: "#fff4dc" },
};

/** As in the canvas's light theme. A state is always written out too. */
const STATE_COLOURS: Partial<Record<TaskState, string>> = {
  running: "#08748f",
  success: "#157a3b",
  failed: "#cc2020",
  upstream_failed: "#a35a06",
  up_for_retry: "#856a00",
  skipped: "#c2256f",
  deferred: "#8b2fdc",
  up_for_reschedule: "#056fae",
  restarting: "#6d3fe0",
};

export const colourOf = (state: TaskState): string => STATE_COLOURS[state] ?? COLOURS.muted;

/** A task's id, with its mark and its state. */
export function taskLabel({ marks, states }: Picture, id: string): string {
  return signed(id, marks?.tasks.get(id)) + (states?.has(id) ? ` (${states.get(id)})` : "");
}

export function signed(text: string, mark: Mark | undefined): string {
  return mark ? `${MARK_STYLES[mark].sign} ${text}`.trimEnd() : text;
}

export function markOfEdge({ marks }: Picture, edge: Edge): Mark | undefined {
  return marks?.edges.get(edgeKey(edge));
}

/** For a diagram that has no ports: the input or the side, and the label. */
export function edgeCaption({ input, side, label }: Edge): string {
  return [input ?? side, label].filter((part) => part !== undefined).join(": ");
}

/** Characters that XML forbids or that would drive a terminal become a space or U+FFFD. */
export function visible(text: string): string {
  return text.replace(/\s/g, " ").replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD");
}

export interface Nesting {
  /** A name made of letters and digits, which no diagram can take for syntax. */
  nameOf(taskId: string): string;
  /** The tasks and groups, nested and indented. */
  lines: string[];
}

interface NestingSyntax {
  task(name: string, task: Task): string;
  group(name: string, group: Group, inside: string[]): string[];
}

export const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

/** `prefix` keeps the names of several Dags in one diagram apart. */
export function nest({ tasks, groups }: Drawable, prefix: string, syntax: NestingSyntax): Nesting {
  const names = new Map(tasks.map(({ id }, index) => [id, `${prefix}t${index}`]));
  const inside = new Map<string | null, string[][]>([
    [null, []],
    ...groups.map(({ id }): [string, string[][]] => [id, []]),
  ]);
  for (const task of tasks) inside.get(task.group)!.push([syntax.task(names.get(task.id)!, task)]);
  for (const [index, group] of [...groups.entries()].reverse()) {
    const lines = indented(inside.get(group.id)!.flat());
    inside.get(group.parent)!.unshift(syntax.group(`${prefix}g${index}`, group, lines));
  }
  return { nameOf: (id) => names.get(id)!, lines: inside.get(null)!.flat() };
}
