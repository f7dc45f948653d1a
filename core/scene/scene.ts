import { type DagGraph, type Edge, type EdgeKind, edgeKey } from "../graph/graph.ts";
import { layoutGraph } from "../layout/layout.ts";
import {
  type Box,
  type Direction,
  GROUP_HEADER,
  type Layout,
  type LayoutEdge,
  type LayoutGroup,
  type Route,
} from "../layout/types.ts";
import { type Wrap, wrapLayout } from "../layout/wrap.ts";
import {
  CARD,
  type Card,
  type CardForm,
  CELL,
  cardMaker,
  groupCard,
  LONGEST_TITLE,
  NAME_SIZE,
  type Port,
  type PortName,
} from "./card.ts";
import { usualIn } from "./kind.ts";
import { shorten, shortenApart, textCells } from "./names.ts";
import { placeReads, type SceneRead } from "./reads.ts";

/** One of the ways in which the same tasks can be drawn. */
export interface Arrangement {
  direction: Direction;
  form: CardForm;
  /** Longer names are shortened to so many characters. */
  longestTitle: number;
  /** Where the flow goes on in a new line, as text does. */
  wrap: Wrap | undefined;
}

export interface SceneOptions extends Partial<Arrangement> {
  /** Ids of the groups to draw as one card. */
  collapsed?: ReadonlySet<string>;
  /** Ids of the tasks to draw; by default, all. */
  only?: ReadonlySet<string>;
}

export interface SceneNode {
  card: Card;
  box: Box;
  /** The task, or all tasks within a collapsed group. */
  tasks: string[];
}

/** An open group. Parents come first. */
export interface SceneGroup {
  id: string;
  title: string;
  box: Box;
  ports: Port[];
}

export interface SceneEdge {
  /** The `edgeKey` of its ends as drawn. */
  key: string;
  from: SceneNode;
  to: SceneNode;
  kind: EdgeKind;
  label: string | undefined;
  route: Route;
  /** Several when a collapsed group merges them. */
  edges: Edge[];
}

/** A Dag as it is drawn, on the canvas and in exports. */
export interface Scene extends Arrangement {
  nodes: SceneNode[];
  groups: SceneGroup[];
  edges: SceneEdge[];
  reads: SceneRead[];
  /** The node that shows a task or a collapsed group, whether itself or a group round it. */
  nodeOf: Map<string, SceneNode>;
  layout: Layout;
  /** The layout before it was wrapped, which the next one starts from. */
  unwrapped: Layout;
}

export type Drawable = Pick<DagGraph, "tasks" | "groups" | "edges" | "reads" | "taskDefaults">;

/** More cards fit no screen, so no time is spent on trying to make them. */
export const MOST_ARRANGED = 100;

const UNPLACED: Box = { x: 0, y: 0, width: 0, height: 0 };

function portOffset({ card }: SceneNode, name: PortName, direction: Direction): number {
  const port = card.ports.find((each) => each.name === name) ?? card.ports[0]!;
  return direction === "LR" ? port.y : port.x;
}

/** The ports that an edge joins, where both its ends are shown as tasks. */
export function portsOf({ kind, side, input }: Edge): [from: PortName, to: PortName] {
  return kind === "data" ? ["result", `input:${input}`] : [side ?? "before", "after"];
}

function groupsInUse(dag: Drawable, only: ReadonlySet<string> | undefined): Drawable["groups"] {
  if (!only) return dag.groups;
  const used = new Set(dag.tasks.filter((task) => only.has(task.id)).map((task) => task.group));
  for (const group of dag.groups.toReversed()) if (used.has(group.id)) used.add(group.parent);
  return dag.groups.filter((group) => used.has(group.id));
}

/** Lays out a Dag. Given the scene from before an edit, it moves as little as it can. */
export function buildScene(dag: Drawable, options: SceneOptions = {}, previous?: Scene): Scene {
  const { direction = "LR", form = "full", longestTitle = LONGEST_TITLE, wrap, collapsed, only } = options;
  const style = { direction, form };
  const taskCard = cardMaker(usualIn(dag), style);
  const isLong = ({ name }: { name: string }): boolean => name.length > longestTitle;
  const longNames = [...dag.tasks.filter(isLong), ...dag.groups.filter(isLong)].map(({ name }) => name);
  const shortened = shortenApart(longNames, longestTitle);
  const titleOf = ({ name }: { name: string }): string => shortened.get(name) ?? name;
  const nodeOf = new Map<string, SceneNode>();
  const indexOf = new Map<SceneNode, number>();
  const parents: (string | null)[] = [];
  const add = (node: SceneNode, parent: string | null): void => {
    if (!indexOf.has(node)) indexOf.set(node, parents.push(parent) - 1);
  };

  const open = new Map<string | null, number>();
  const groups: (LayoutGroup & { title: string })[] = [];
  const folded = new Map<SceneNode, Drawable["groups"][number]>();
  for (const group of groupsInUse(dag, only)) {
    const outer = group.parent === null ? undefined : nodeOf.get(group.parent);
    if (outer) nodeOf.set(group.id, outer);
    else if (collapsed?.has(group.id)) {
      const node = { card: groupCard(group, "", 0, style), box: UNPLACED, tasks: [] };
      nodeOf.set(group.id, node);
      folded.set(node, group);
    } else {
      const title = titleOf(group);
      const minWidth = Math.ceil(46 + textCells(title) * CELL * NAME_SIZE.group);
      open.set(
        group.id,
        groups.push({ id: group.id, title, parent: open.get(group.parent) ?? -1, minWidth }) - 1,
      );
    }
  }
  for (const task of dag.tasks) {
    if (only && !only.has(task.id)) continue;
    const outer = task.group === null ? undefined : nodeOf.get(task.group);
    const node: SceneNode = outer ?? { card: taskCard(task, titleOf(task)), box: UNPLACED, tasks: [] };
    node.tasks.push(task.id);
    nodeOf.set(task.id, node);
    add(node, outer ? folded.get(outer)!.parent : task.group);
  }
  for (const [node, group] of folded) {
    node.card = groupCard(group, titleOf(group), node.tasks.length, style);
    add(node, group.parent);
  }

  const merged = new Map<string, Omit<SceneEdge, "route">>();
  const links: LayoutEdge[] = [];
  for (const edge of dag.edges) {
    const from = nodeOf.get(edge.from);
    const to = nodeOf.get(edge.to);
    if (!from || !to || (from === to && folded.has(from))) continue;
    const input = folded.has(to) ? undefined : edge.input;
    const key = edgeKey({ from: from.card.id, to: to.card.id, kind: edge.kind, input });
    const known = merged.get(key);
    if (known) {
      known.edges.push(edge);
      known.label ??= edge.label && shorten(edge.label, 40);
      continue;
    }
    merged.set(key, {
      key,
      from,
      to,
      kind: edge.kind,
      label: edge.label && shorten(edge.label, 40),
      edges: [edge],
    });
    const [fromPort, toPort] = portsOf(edge);
    links.push({
      from: indexOf.get(from)!,
      to: indexOf.get(to)!,
      fromPort: portOffset(from, fromPort, direction),
      toPort: portOffset(to, toPort, direction),
    });
  }
  const edges = [...merged.values()] as SceneEdge[];
  for (const [index, { label }] of edges.entries()) {
    if (label)
      links[index]!.label = { width: Math.ceil(14 + textCells(label) * CARD.rowCharacter), height: 18 };
  }

  const nodes = [...indexOf.keys()];
  const boxes = nodes.map(({ card: { id, width, height } }, index) => {
    return { id, width, height, group: open.get(parents[index]!) ?? -1 };
  });
  const input = { direction, tight: form !== "full", nodes: boxes, groups, edges: links };
  const unwrapped = layoutGraph(input, previous?.unwrapped);
  const layout = wrap === undefined || nodes.length > MOST_ARRANGED ? unwrapped : wrapLayout(unwrapped, wrap);
  for (const [index, node] of nodes.entries()) node.box = layout.nodes[index]!;
  for (const [index, edge] of edges.entries()) edge.route = layout.edges[index]!;
  const frames = groups.map(({ id, title }, index): SceneGroup => {
    const box = layout.groups[index]!;
    const y = GROUP_HEADER / 2;
    const ports: Port[] = [
      { name: "after", x: 0, y },
      { name: "before", x: box.width, y },
    ];
    return { id, title, box, ports };
  });
  const reads = placeReads(dag.reads ?? [], nodeOf, direction);
  return {
    direction,
    form,
    longestTitle,
    wrap,
    nodes,
    groups: frames,
    edges,
    reads,
    nodeOf,
    layout,
    unwrapped,
  };
}
