import type { EdgeKind, TaskKind } from "../graph/graph.ts";
import type { Direction } from "../layout/types.ts";
import type { Mark } from "../scene/marks.ts";
import {
  COLOURS,
  colourOf,
  edgeCaption,
  indented,
  MARK_STYLES,
  markOfEdge,
  nest,
  type Picture,
  signed,
  taskLabel,
  visible,
} from "./picture.ts";

const EDGE_STYLES: Record<EdgeKind, string> = {
  data: `color="${COLOURS.data}", penwidth=2`,
  order: `color="${COLOURS.order}", arrowhead=vee`,
  branch: `color="${COLOURS.branch}", arrowhead=diamond`,
};

const SHAPES: Partial<Record<TaskKind, string>> = {
  if: "hexagon",
  switch: "hexagon",
  trigger: "cds",
  approval: "oval",
  hitl: "oval",
};

/** Graphviz reads backslash escapes and HTML entities in a quoted label. */
function quoted(text: string): string {
  return `"${visible(text).replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;")}"`;
}

function cluster(name: string, title: string, inside: string[]): string[] {
  return [`subgraph cluster_${name} {`, `  label=${quoted(title)};`, ...inside, "}"];
}

/** Attributes that come last, and so override. */
function tinted(colour: string | undefined, mark: Mark | undefined, style: string[]): string {
  const styles = [...style, ...(mark === "removed" ? ["dashed"] : [])].join();
  const tint = colour ? `, color="${colour}", fontcolor="${colour}"` : "";
  return mark === "removed" ? `${tint}, style="${styles}"` : tint;
}

/** One Graphviz graph, with a box for each Dag. */
export function toDot(pictures: Picture[], direction: Direction = "LR"): string {
  const body = pictures.flatMap((picture, index) => {
    const { lines, nameOf } = nest(picture, pictures.length > 1 ? `d${index}` : "", {
      task(name, { id, kind }) {
        const [mark, state, shape] = [picture.marks?.tasks.get(id), picture.states?.get(id), SHAPES[kind]];
        const look = tinted(
          mark ? MARK_STYLES[mark].stroke : state && colourOf(state),
          mark,
          shape ? [] : ["rounded"],
        );
        return `${name} [label=${quoted(taskLabel(picture, id))}${shape ? `, shape=${shape}, style=solid` : ""}${look}];`;
      },
      group: (name, group, inside) =>
        cluster(name, signed(group.name, picture.marks?.groups.get(group.id)), inside),
    });
    for (const edge of picture.edges) {
      const mark = markOfEdge(picture, edge);
      const caption = signed(edgeCaption(edge), mark);
      const look =
        (caption && `, label=${quoted(caption)}`) + tinted(mark && MARK_STYLES[mark].stroke, mark, []);
      lines.push(`${nameOf(edge.from)} -> ${nameOf(edge.to)} [${EDGE_STYLES[edge.kind]}${look}];`);
    }
    return cluster(`d${index}`, picture.id, indented(lines));
  });
  const settings = [
    `graph [rankdir=${direction}, fontname=Helvetica, style=rounded, color="${COLOURS.border}", labeljust=l];`,
    "node [shape=box, style=rounded, fontname=Helvetica];",
    "edge [fontname=Helvetica, fontsize=11];",
  ];
  return ["digraph dags {", ...indented([...settings, ...body]), "}"].join("\n");
}
