// What a task or a collapsed group looks like: its text, its ports and its size. Nothing is measured in a page.

import type { BranchSide, Group, Input, Task } from "../graph/graph.ts";
import type { Direction } from "../layout/types.ts";
import { plural } from "../words.ts";
import { type CardKind, captionOf, kindOf, notesOf, type Usual } from "./kind.ts";
import { breakName, shorten, textCells, widestOf } from "./names.ts";

export type PortName = "before" | "after" | "result" | "new-input" | BranchSide | `input:${string}`;

export interface Port {
  name: PortName;
  /** Its centre, from the card's top left corner. */
  x: number;
  y: number;
}

export interface InputRow {
  name: string;
  kind: Input["kind"];
  /** A literal as shown, or "optional". */
  note: string;
}

/** A full card has room for its details. The others hold only the name: on one line, or on several short ones. */
export type CardForm = "full" | "slim" | "narrow" | "narrowest";

export interface CardStyle {
  direction: Direction;
  form: CardForm;
}

/** What a card says. */
interface Face {
  /** The full id of the task or group. The two share one namespace. */
  id: string;
  kind: CardKind;
  title: string;
  caption: string;
  /** What is unusual about it, such as "3 retries". */
  notes: string[];
  /** It stands for several tasks or instances. */
  stacked: boolean;
  inputs: InputRow[];
  outputs: readonly ("result" | BranchSide)[];
}

export interface Card extends Face {
  form: CardForm;
  /** The title as it is broken beside the details, and as it is when it stands alone in larger type. */
  lines: string[];
  largeLines: string[];
  noteLines: string[][];
  /** The height of all that is above the rows of inputs and outputs. */
  header: number;
  ports: Port[];
  width: number;
  height: number;
}

/** Sizes of type, which `cards.css` repeats. */
export const NAME_SIZE = { detailed: 13, large: 18, group: 16 } as const;
/** The width of a monospace character, in ems. */
export const CELL = 0.6;
export const CARD = {
  header: 44,
  line: 16,
  noteLine: 18,
  row: 20,
  rowCharacter: 6.6,
  minWidth: 148,
} as const;
export const LONGEST_TITLE = 64;

/** The icon and the padding beside a title. */
const BESIDE_TITLE = { full: 46, compact: 42 };
export const LARGE_LINE = 20;
/** In cells. A longer title or list of notes is broken. */
const LONGEST_LINE = { detailed: 30, slim: Infinity, narrow: 11, narrowest: 7, notes: 34 };
const MOST_LINES = 5;
const PORT_PITCH = { full: 20, compact: 12 };
/** A compact card grows for so many ports on a side. More of them move closer together. */
const MOST_COMPACT_PORTS = 3;
/** Kept free for a type, which is known only later and must not move anything. */
const TYPE_CELLS = 6;

const OUTPUTS = {
  handler: ["result"],
  approval: ["result"],
  hitl: ["result"],
  if: ["then", "else"],
  switch: ["case"],
  trigger: [],
} as const;

export function isOutPort(port: PortName): boolean {
  return port !== "after" && port !== "new-input" && !port.startsWith("input:");
}

function rowOf(input: Input): InputRow {
  const { name, kind } = input;
  if (input.kind === "literal") return { name, kind, note: shorten(JSON.stringify(input.value), 15) };
  return { name, kind, note: input.kind === "unwired" && input.optional ? "optional" : "" };
}

function rowCells({ name, note }: InputRow): number {
  return Math.min(textCells(name), 32) + 1 + (note ? textCells(note) : TYPE_CELLS);
}

/** Captions and notes are in a proportional font, so this is a little more than they take. */
const smallTextWidth = (text: string): number =>
  textCells(text) * 6 + (text.match(/\p{Lu}/gu)?.length ?? 0) * 1.6;
export const noteWidth = (note: string): number => smallTextWidth(note) + 12;

function breakNotes(notes: string[]): string[][] {
  const lines: string[][] = [];
  for (const note of notes) {
    const last = lines.at(-1);
    if (last && textCells(last.join("  ") + note) <= LONGEST_LINE.notes) last.push(note);
    else lines.push([note]);
  }
  return lines;
}

type Body = Pick<Card, "lines" | "largeLines" | "noteLines" | "header" | "width" | "height">;

const largeWidth = (lines: string[]): number => widestOf(lines) * CELL * NAME_SIZE.large;

function fullBody({ title, caption, notes, inputs, outputs }: Face): Body {
  const cells = textCells(title);
  const lines = breakName(title, cells > LONGEST_LINE.detailed ? 2 : 1);
  const noteLines = breakNotes(notes);
  let text = Math.max(
    CARD.minWidth - BESIDE_TITLE.full,
    widestOf(lines) * CELL * NAME_SIZE.detailed,
    smallTextWidth(caption),
    ...noteLines.map((line) => line.reduce((sum, note) => sum + noteWidth(note), 0)),
  );
  for (const [row, input] of inputs.entries()) {
    const rowWidth = 32 + (rowCells(input) + (outputs[row]?.length ?? 0)) * CARD.rowCharacter;
    text = Math.max(text, rowWidth - BESIDE_TITLE.full);
  }
  const largeLines = largeWidth([title]) <= text ? [title] : breakName(title, lines.length + 1);
  // The line under the title is always there, since a run shows the state in it.
  const moreNoteLines = Math.max(0, noteLines.length - (caption ? 0 : 1));
  const header = CARD.header + (lines.length - 1) * CARD.line + moreNoteLines * CARD.noteLine;
  // The port for a new input needs less than a row.
  const rows = Math.max(inputs.length > 0 ? inputs.length + 0.6 : 0, outputs.length);
  const height = Math.max(
    header + (rows > 0 ? Math.round(rows * CARD.row) + 4 : 0),
    largeLines.length * LARGE_LINE + 4,
  );
  const width = BESIDE_TITLE.full + Math.max(text, largeWidth(largeLines));
  return { lines, largeLines, noteLines, header, width, height };
}

export const hasRoomUnderLargeName = ({ form, largeLines, height }: Card): boolean =>
  form === "full" && height >= (largeLines.length + 1) * LARGE_LINE + 4;

function compactBody({ title, inputs, outputs }: Face, direction: Direction, longestLine: number): Body {
  const lines = breakName(
    title,
    Math.min(MOST_LINES, Math.ceil(textCells(title) / longestLine)),
    longestLine + 1,
  );
  const places = Math.min(MOST_COMPACT_PORTS, Math.max(inputs.length, outputs.length));
  const portRoom = direction === "LR" ? (places + 1) * PORT_PITCH.compact + 8 : 0;
  const height = Math.max(lines.length * LARGE_LINE + 8, portRoom);
  const width = BESIDE_TITLE.compact + largeWidth(lines);
  return { lines, largeLines: lines, noteLines: [], header: height, width, height };
}

function sized(face: Face, takesInputs: boolean, style: CardStyle): Card {
  const { direction, form } = style;
  const body = form === "full" ? fullBody(face) : compactBody(face, direction, LONGEST_LINE[form]);
  const { header, height } = body;
  const entries: PortName[] = face.inputs.map(({ name }) => `input:${name}` as const);
  if (takesInputs) entries.push("new-input");
  const squeeze = form === "full" ? 1 : Math.min(1, MOST_COMPACT_PORTS / face.inputs.length);
  const portRoom = direction === "TB" ? 2 * PORT_PITCH.full * (entries.length * squeeze + 0.5) : 0;
  const width = Math.ceil(Math.max(body.width, portRoom) / 4) * 4;

  /** Place 0 is the order port. */
  const port = (name: PortName, place: number): Port => {
    const out = isOutPort(name);
    const steps = out ? place : place * squeeze;
    if (direction === "TB") return { name, x: width / 2 + steps * PORT_PITCH.full, y: out ? height : 0 };
    const x = out ? width : 0;
    if (form === "full")
      return {
        name,
        x,
        y: place === 0 ? CARD.header / 2 : Math.min(header + (place - 0.5) * CARD.row, height - 10),
      };
    // No edge ends on the port for a new input, so it can keep out of the others' way.
    return name === "new-input"
      ? { name, x: 24, y: height }
      : { name, x, y: 10 + steps * PORT_PITCH.compact };
  };
  const ports = [port("after", 0), port("before", 0)];
  entries.forEach((name, index) => void ports.push(port(name, index + 1)));
  face.outputs.forEach((name, index) => void ports.push(port(name, index + 1)));
  // Spelled out, since spreading two objects takes longer than all the rest.
  const { id, kind, title, caption, notes, stacked, inputs, outputs } = face;
  const { lines, largeLines, noteLines } = body;
  return {
    id,
    kind,
    title,
    caption,
    notes,
    stacked,
    inputs,
    outputs,
    form,
    lines,
    largeLines,
    noteLines,
    header,
    ports,
    width,
    height,
  };
}

function newTaskCard(task: Task, title: string, usual: Usual, style: CardStyle): Card {
  const kind = kindOf(task);
  const face: Face = {
    id: task.id,
    kind,
    title,
    caption: captionOf(task, kind, usual),
    notes: notesOf(task, usual),
    stacked: task.mapped !== undefined,
    inputs: task.inputs.map(rowOf),
    outputs: task.opaque ? [] : OUTPUTS[task.kind],
  };
  return sized(face, task.kind !== "trigger", style);
}

/** Most tasks are the same objects from one keystroke to the next. */
const known = new WeakMap<Task, { look: string; card: Card }>();

/** Makes the cards of one Dag's tasks. */
export function cardMaker(usual: Usual, style: CardStyle): (task: Task, title: string) => Card {
  const look = JSON.stringify([usual, style.direction, style.form]);
  return (task, title) => {
    const old = known.get(task);
    if (old?.look === look && old.card.title === title) return old.card;
    const card = newTaskCard(task, title, usual, style);
    known.set(task, { look, card });
    return card;
  };
}

export function groupCard({ id }: Group, title: string, tasks: number, style: CardStyle): Card {
  const caption = plural(tasks, "task");
  return sized(
    { id, kind: "group", title, caption, notes: [], stacked: true, inputs: [], outputs: [] },
    false,
    style,
  );
}
