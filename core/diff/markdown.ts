import { toMermaid } from "../export/mermaid.ts";
import { visible } from "../export/picture.ts";
import { shorten } from "../scene/names.ts";
import { plural } from "../words.ts";
import type { DagDiff } from "./diff.ts";
import { type ChangeLine, type Section, sectionsOf, UNEXPLAINED, verdictOf } from "./lines.ts";
import { aroundChanges } from "./merge.ts";
import type { ProjectDiff } from "./versions.ts";

/** GitHub takes 65,536 characters in a comment, and Mermaid draws 500 edges at most. */
const MOST = { characters: 60_000, lines: 100, names: 15, tasks: 40, edges: 400 };

const DIFF_SIGNS = { added: "+", removed: "-", changed: "!" };

/** Every line of `body` must start with something other than a backtick. */
const fenced = (syntax: string, body: string): string => `\`\`\`${syntax}\n${body}\n\`\`\``;

/** An id in a code span. One with a backtick does not load, and loses it here so that it cannot end the span. */
const code = (id: string): string => `\`${visible(id).replaceAll("`", "'")}\``;

function cut(lines: string[]): string {
  const more = lines.length - MOST.lines;
  return [...lines.slice(0, MOST.lines).map(visible), ...(more > 0 ? [`  … and ${more} more`] : [])].join(
    "\n",
  );
}

/** Only a change of shape is worth a picture. */
function picture({ id, status, merged, tasks, edges }: DagDiff): string[] {
  const isReshaped = [tasks, edges].some(({ added, removed }) => added.length + removed.length > 0);
  if (!isReshaped || status === "removed") return [];
  const graph = merged.tasks.length > MOST.tasks ? aroundChanges(merged, MOST.tasks) : merged;
  if (graph.tasks.length === 0 || graph.edges.length > MOST.edges) return [];
  const note = `The picture shows ${graph.tasks.length} of ${plural(merged.tasks.length, "task")}, around the changes.`;
  return [fenced("mermaid", toMermaid([{ id, ...graph }])), ...(graph === merged ? [] : [note])];
}

/** Outside its code spans a sentence is ours, unless a name in it holds a backtick. */
const bullets = (sentences: string[]): string =>
  sentences
    .map(
      (sentence) =>
        `- ${visible(sentence).replace(/(`[^`]*`)|[`<@[&]/g, (all, span) => span ?? `&#${all.charCodeAt(0)};`)}`,
    )
    .join("\n");

const names = (all: string[]): string =>
  all.slice(0, MOST.names).map(code).join(", ") +
  (all.length > MOST.names ? ` and ${all.length - MOST.names} more` : "");

const rowsOf = ({ mark, text, excerpt = [] }: ChangeLine): string[] => [
  `${DIFF_SIGNS[mark]} ${text}`,
  ...excerpt.map((row) => `${row.mark ? DIFF_SIGNS[row.mark] : " "}     ${row.text}`),
];

const headed = (heading: string, body: string): string => body && `**${heading}**\n\n${body}`;

function section({ diffs, lines, effects, behaviour }: Section): string {
  const { status, renamedFrom } = diffs[0]!;
  const rename = renamedFrom === undefined ? "" : `, as a rename of ${code(renamedFrom)}`;
  const parts = [
    `### ${diffs.length > 1 ? "Dags" : "Dag"} ${names(diffs.map(({ id }) => id))}: ${status}${rename}`,
    lines.length > 0 ? fenced("diff", cut(lines.flatMap(rowsOf))) : "",
    headed("On deploy", bullets(effects)),
    headed("Behaviour", bullets(behaviour)),
    ...(diffs.length === 1 ? picture(diffs[0]!) : []),
  ];
  return parts.filter(Boolean).join("\n\n");
}

/** A comment for a pull request. Anyone may read that, so give it a result that is `masked`. */
export function diffMarkdown(result: ProjectDiff): string {
  const { unexplained, unseen, problems, lacking = [] } = result;
  const errors = problems.map(
    ({ file, line, severity, message }) =>
      `${severity === "error" ? "-" : " "} ${file}:${line}: ${shorten(message, 200)}`,
  );
  const parts = ["## What this changes in Airflow", verdictOf(result)];
  if (errors.length > 0) parts.push(headed("What does not load", fenced("diff", cut(errors))));
  if (lacking.length > 0)
    parts.push(headed("What Airflow lacks", bullets(lacking.map(({ message }) => message))));
  const open = [...(unexplained.length > 0 ? [`${UNEXPLAINED} ${names(unexplained)}.`] : []), ...unseen];
  const ending = open.length > 0 ? [`### Left for you to check\n\n${bullets(open)}`] : [];
  let room = MOST.characters - [...parts, ...ending].join("").length;
  const leftOut: string[] = [];
  for (const each of sectionsOf(result)) {
    const text = section(each);
    if (text.length > room) leftOut.push(...each.diffs.map(({ id }) => id));
    else {
      parts.push(text);
      room -= text.length;
    }
  }
  if (leftOut.length > 0)
    parts.push(
      `No room for ${plural(leftOut.length, "more changed Dag")}: ${names(leftOut)}. Run \`dagwright diff\` to see all.`,
    );
  return [...parts, ...ending].join("\n\n");
}
