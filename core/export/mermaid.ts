import type { EdgeKind, TaskKind } from "../graph/graph.ts";
import type { Direction } from "../layout/types.ts";
import type { Mark } from "../scene/marks.ts";
import {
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

const ARROWS: Record<EdgeKind, string> = { data: "==>", order: "-->", branch: "--o" };

const SHAPES: Record<TaskKind, [open: string, close: string]> = {
  handler: ["(", ")"],
  if: ["{{", "}}"],
  switch: ["{{", "}}"],
  trigger: ["[[", "]]"],
  approval: ["([", "])"],
  hitl: ["([", "])"],
};

/** Within a word, `_`, `.` and `-` mean nothing to Mermaid. It reads "direction TB" even between quotes. */
const SYNTAX =
  /(?<=direction) |(?<=www)\.|(?<![\p{L}\p{N}])[_. -]|[_.-](?![\p{L}\p{N}])|[^\p{L}\p{M}\p{N}_. -]/giu;

/** Labels are read as Markdown and then as HTML, so all punctuation goes as character codes. */
function quoted(text: string): string {
  return `"${visible(text).replace(SYNTAX, (character) => `#${character.codePointAt(0)};`) || " "}"`;
}

/** A Mermaid flowchart. Several Dags are a box each. */
export function toMermaid(pictures: Picture[], direction: Direction = "LR"): string {
  const edgeMarks: (Mark | undefined)[] = [];
  const subgraph = (name: string, title: string, inside: string[]): string[] => [
    `subgraph ${name}[${quoted(title)}]`,
    ...(inside.length > 0 ? [`  direction ${direction}`, ...inside] : []),
    "end",
  ];
  const body = pictures.flatMap((picture, index) => {
    const { marks } = picture;
    const { lines, nameOf } = nest(picture, pictures.length > 1 ? `d${index}` : "", {
      task(name, { id, kind }) {
        const mark = marks?.tasks.get(id);
        return `${name}${SHAPES[kind].join(quoted(taskLabel(picture, id)))}${mark ? `:::${mark}` : ""}`;
      },
      group: (name, group, inside) => subgraph(name, signed(group.name, marks?.groups.get(group.id)), inside),
    });
    for (const edge of picture.edges) {
      edgeMarks.push(markOfEdge(picture, edge));
      const caption = signed(edgeCaption(edge), edgeMarks.at(-1));
      lines.push(
        `${nameOf(edge.from)} ${ARROWS[edge.kind]}${caption && `|${quoted(caption)}|`} ${nameOf(edge.to)}`,
      );
    }
    return pictures.length > 1 ? subgraph(`d${index}`, picture.id, indented(lines)) : lines;
  });
  for (const [mark, { stroke, fill }] of pictures.some(({ marks }) => marks)
    ? Object.entries(MARK_STYLES)
    : []) {
    body.push(`classDef ${mark} fill:${fill},stroke:${stroke},color:${stroke}`);
    const links = edgeMarks.flatMap((each, at) => (each === mark ? [at] : []));
    if (links.length > 0) body.push(`linkStyle ${links.join()} stroke:${stroke}`);
  }
  return [`flowchart ${direction}`, ...indented(body)].join("\n");
}
