// Styles are attributes and nothing is linked, so the file looks the same in a browser, an <img> or a converter.

import type { Task } from "../graph/graph.ts";
import { routePath, routeSegments } from "../layout/route.ts";
import type { Box } from "../layout/types.ts";
import { mostTelling, type TaskState } from "../runs/states.ts";
import { CARD, type Card, LARGE_LINE, NAME_SIZE, noteWidth, type Port } from "../scene/card.ts";
import { type Mark, markOfEdges } from "../scene/marks.ts";
import { shorten, textCells } from "../scene/names.ts";
import { describeRead, pointsOn, readPath, type SceneRead } from "../scene/reads.ts";
import {
  buildScene,
  type Scene,
  type SceneEdge,
  type SceneGroup,
  type SceneNode,
  type SceneOptions,
} from "../scene/scene.ts";
import { SecretFilter } from "../share/secrets.ts";
import { MASK } from "../share/secrets-in-text.ts";
import { COLOURS, colourOf, MARK_STYLES, type Picture, signed, visible } from "./picture.ts";

type Attributes = Record<string, string | number | undefined>;

const MARGIN = 24;
const HEADING = 40;
const MONO = "'JetBrains Mono', ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const SANS = "Inter, system-ui, Helvetica, Arial, sans-serif";

function escaped(text: string): string {
  return visible(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** `inside` is markup; only `text` and `title` put users' words in an element. */
function element(name: string, attributes: Attributes, inside?: string): string {
  let open = `<${name}`;
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined)
      open += ` ${key}="${typeof value === "number" ? Math.round(value * 100) / 100 : escaped(value)}"`;
  }
  return inside === undefined ? `${open}/>` : `${open}>${inside}</${name}>`;
}

const text = (words: string, x: number, y: number, attributes: Attributes = {}): string =>
  element("text", { x, y, ...attributes }, escaped(words));

const title = (words: string): string => element("title", {}, escaped(words));

function frame(box: Box, rx: number, fill: string, mark: Mark | undefined): string {
  const style = mark && MARK_STYLES[mark];
  const dashes = mark === "removed" ? "5 3" : undefined;
  return element("rect", {
    ...box,
    rx,
    fill: style?.fill ?? fill,
    stroke: style?.stroke ?? COLOURS.border,
    "stroke-dasharray": dashes,
  });
}

function drawGroup({ id, title: name, box }: SceneGroup, mark: Mark | undefined): string {
  const heading = text(signed(name, mark), box.x + 12, box.y + 20, { "font-size": 13, fill: COLOURS.muted });
  return element("g", { "data-group-id": id }, title(id) + frame(box, 10, COLOURS.sunken, mark) + heading);
}

function drawPort({ name, x, y }: Port): string {
  if (name === "new-input") return "";
  if (name === "before" || name === "after")
    return element("rect", { x: x - 2, y: y - 5, width: 4, height: 10, rx: 1, fill: COLOURS.order });
  if (name === "result" || name.startsWith("input:"))
    return element("circle", { cx: x, cy: y, r: 4, fill: COLOURS.data });
  return element("path", { d: `M${x - 5} ${y}l5 -5l5 5l-5 5z`, fill: COLOURS.branch });
}

/** A card shows how each literal begins, which a picture must not do for a secret. */
function secretInputs(task: Task | undefined, filter: SecretFilter): string[] {
  return (task?.inputs ?? []).flatMap((input) =>
    input.kind === "literal" && filter.json(input.value, input.name).leftOut.length > 0 ? input.name : [],
  );
}

/** A tag on the card's top edge, where it hides nothing. */
function drawState(state: TaskState, right: number): string {
  const width = state.length * 6.1 + 12;
  const x = right - width - 8;
  const tag = element("rect", { x, y: -8, width, height: 15, rx: 7.5, fill: colourOf(state) });
  return (
    tag + text(state, x + width / 2, 3, { "text-anchor": "middle", "font-size": 10, fill: COLOURS.surface })
  );
}

function drawName({ form, lines, caption, notes, header }: Card, mark: Mark | undefined): string {
  const [size, pitch] = form === "full" ? [NAME_SIZE.detailed, CARD.line] : [NAME_SIZE.large, LARGE_LINE];
  const standsAlone = form !== "full" || (!caption && notes.length === 0);
  const top = standsAlone ? (header - (lines.length - 1) * pitch) / 2 + size * 0.35 : 20;
  const font = { "font-size": size, "font-weight": 600 };
  return lines
    .map((line, at) => text(at === 0 ? signed(line, mark) : line, 12, top + at * pitch, font))
    .join("");
}

function drawNotes(notes: string[], y: number): string[] {
  let x = 12;
  return notes.map((note) => {
    const box = { x, y: y - 11, width: noteWidth(note) - 4, height: 15 };
    x += noteWidth(note);
    const words = text(note, box.x + box.width / 2, y, { "text-anchor": "middle", "font-family": SANS });
    return element("rect", { ...box, rx: 4, fill: COLOURS.note }) + words;
  });
}

function drawDetails(card: Card, mark: Mark | undefined, secrets: string[]): string[] {
  const { width, height, header, caption } = card;
  const captionY = 19 + card.lines.length * CARD.line;
  const rowY = (row: number): number => header + (row + 0.5) * CARD.row + 4;
  return [
    height > header
      ? element("path", { d: `M0 ${header}h${width}`, stroke: COLOURS.border, opacity: 0.5 })
      : "",
    drawName(card, mark),
    caption && text(caption, 12, captionY, { fill: COLOURS.muted, "font-family": SANS }),
    ...card.noteLines.flatMap((notes, at) =>
      drawNotes(notes, captionY + 1 + (caption ? at + 1 : at) * CARD.noteLine),
    ),
    ...card.inputs.map(({ name, note }, row) =>
      text(`${shorten(name, 32)}${note && ` ${secrets.includes(name) ? MASK : note}`}`, 12, rowY(row)),
    ),
    ...card.outputs.map((name, row) =>
      text(name, width - 12, rowY(row), { "text-anchor": "end", fill: COLOURS.muted }),
    ),
  ];
}

function drawNode(
  { card, box }: SceneNode,
  mark: Mark | undefined,
  state: TaskState | undefined,
  secrets: string[],
): string {
  const { width, height } = box;
  const parts = [
    title(card.id),
    card.stacked ? frame({ x: 4, y: 4, width, height }, 8, COLOURS.sunken, mark) : "",
    frame({ x: 0, y: 0, width, height }, 8, COLOURS.surface, mark),
    ...(card.form === "full" ? drawDetails(card, mark, secrets) : [drawName(card, mark)]),
    ...card.ports.map(drawPort),
    state ? drawState(state, width) : "",
  ];
  const place = `translate(${Math.round(box.x * 100) / 100} ${Math.round(box.y * 100) / 100})`;
  return element(
    "g",
    { "data-task-id": card.id, "data-change": mark, "data-state": state, transform: place },
    parts.join(""),
  );
}

function drawEdge({ kind, route, label }: SceneEdge, { direction }: Scene, mark: Mark | undefined): string {
  const stroke = mark ? MARK_STYLES[mark].stroke : COLOURS[kind];
  const line = { fill: "none", stroke, "stroke-width": kind === "data" ? 2.25 : mark ? 1.75 : 1.25 };
  const d = routePath(route.points, direction);
  const parts = [element("path", { d, ...line, "stroke-dasharray": mark === "removed" ? "5 3" : undefined })];
  const { x1, y1 } = routeSegments(route.points, direction).at(-1)!;
  const head = direction === "LR" ? `M${x1 - 9} ${y1 - 4}l6 4l-6 4` : `M${x1 - 4} ${y1 - 9}l4 6l4 -6`;
  if (kind !== "data")
    parts.push(element("path", { d: head, ...line, fill: kind === "branch" ? stroke : "none" }));
  if (label && route.label) {
    const { x, y, width, height } = route.label;
    parts.push(
      frame(route.label, 9, COLOURS.surface, mark),
      text(signed(label, mark), x + width / 2, y + height / 2 + 4, { "text-anchor": "middle" }),
    );
  } else if (mark) {
    const segments = routeSegments(route.points, direction);
    const middle = segments[segments.length >> 1]!;
    const [x, y] = [(middle.x0 + middle.x1) / 2, (middle.y0 + middle.y1) / 2];
    parts.push(
      element("circle", { cx: x, cy: y, r: 7, fill: MARK_STYLES[mark].fill, stroke }),
      text(MARK_STYLES[mark].sign, x, y + 4, { "text-anchor": "middle", "font-weight": 600, fill: stroke }),
    );
  }
  return element("g", { "data-edge": kind, "data-change": mark }, parts.join(""));
}

function drawRead(read: SceneRead): string {
  const [cx, cy] = read.curve.slice(-2);
  const line = { fill: "none", stroke: COLOURS.data, "stroke-width": 1.5, "stroke-linecap": "round" };
  const parts = [
    title(describeRead(read)),
    element("path", { d: readPath(read), ...line, "stroke-dasharray": "1 4" }),
    element("circle", { cx, cy, r: 3.5, fill: COLOURS.data }),
  ];
  return element("g", { "data-read": "", opacity: 0.6 }, parts.join(""));
}

/** Reads are no part of the layout, and may swing out of it. */
function boundsOf({ layout, reads }: Scene): Box {
  let { x: left, y: top } = layout.bounds;
  let [right, bottom] = [left + layout.bounds.width, top + layout.bounds.height];
  for (const { x, y } of reads.flatMap(({ curve }) => pointsOn(curve)))
    [left, top, right, bottom] = [
      Math.min(left, x),
      Math.min(top, y),
      Math.max(right, x),
      Math.max(bottom, y),
    ];
  return reads.length > 0 ? { x: left, y: top, width: right - left, height: bottom - top } : layout.bounds;
}

/** Draws scenes as they are laid out, one below another. `toSvg` lays them out first. */
export function scenesToSvg(
  drawings: { picture: Picture; scene: Scene }[],
  filter = new SecretFilter(),
): string {
  let width = 2 * MARGIN;
  let top = 0;
  const body = drawings.map(({ picture, scene }) => {
    const bounds = boundsOf(scene);
    const { id, marks, states } = picture;
    const markOf = ({ card }: SceneNode) => marks?.[card.kind === "group" ? "groups" : "tasks"].get(card.id);
    const stateOf = (node: SceneNode): TaskState | undefined => {
      const known = node.tasks.flatMap((task) => states?.get(task) ?? []);
      return known.length > 0 ? mostTelling(known) : undefined;
    };
    const tasks = new Map(picture.tasks.map((task) => [task.id, task]));
    const parts = [
      ...scene.groups.map((group) => drawGroup(group, marks?.groups.get(group.id))),
      ...scene.reads.map(drawRead),
      ...scene.edges.map((edge) => drawEdge(edge, scene, markOfEdges(marks?.edges, edge.edges))),
      ...scene.nodes.map((node) =>
        drawNode(node, markOf(node), stateOf(node), secretInputs(tasks.get(node.card.id), filter)),
      ),
    ];
    const heading = text(id, MARGIN, top + MARGIN + 10, { "font-size": 15, "font-weight": 600 });
    const transform = `translate(${MARGIN - bounds.x} ${top + MARGIN / 2 + HEADING - bounds.y})`;
    width = Math.max(width, 2 * MARGIN + Math.max(bounds.width, textCells(id) * 9));
    top += HEADING + bounds.height + MARGIN;
    return `${heading}\n${element("g", { transform }, `\n${parts.join("\n")}\n`)}`;
  });
  const size = { width: Math.ceil(width), height: Math.ceil(top + MARGIN / 2) };
  return element(
    "svg",
    {
      xmlns: "http://www.w3.org/2000/svg",
      ...size,
      viewBox: `0 0 ${size.width} ${size.height}`,
      "font-family": MONO,
      "font-size": 11,
      fill: COLOURS.text,
      role: "img",
    },
    [
      "",
      title(drawings.map(({ picture }) => picture.id).join(", ")),
      element("rect", { ...size, fill: COLOURS.surface }),
      ...body,
      "",
    ].join("\n"),
  );
}

export function toSvg(pictures: Picture[], options?: SceneOptions, filter?: SecretFilter): string {
  return scenesToSvg(
    pictures.map((picture) => ({ picture, scene: buildScene(picture, options) })),
    filter,
  );
}
