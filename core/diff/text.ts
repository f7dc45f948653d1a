import { type ChangeLine, idList, sectionsOf, UNEXPLAINED, verdictOf } from "./lines.ts";
import type { ProjectDiff } from "./versions.ts";

const SIGNS = { added: "+", removed: "-", changed: "~" };
const MOST_FILES = 30;

const under = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)] : [];

const rowsOf = ({ mark, text, excerpt = [] }: ChangeLine): string[] => [
  `${SIGNS[mark]} ${text}`,
  ...excerpt.map((row) => `    ${row.mark ? SIGNS[row.mark] : " "} ${row.text}`),
];

/** The lines for a terminal. They may hold control characters. */
export function diffText(result: ProjectDiff): string[] {
  const { dags, unexplained, unseen, lacking = [] } = result;
  const sections = sectionsOf(result).map(({ diffs, status, lines, effects, behaviour }) => [
    `${idList(diffs.map(({ id }) => id))}: ${status}`,
    ...[...lines.flatMap(rowsOf), ...under("On deploy:", effects), ...under("Behaviour:", behaviour)].map(
      (row) => `  ${row}`,
    ),
  ]);
  const more = unexplained.length - MOST_FILES;
  const blocks = [
    ...sections,
    under(
      "Airflow lacks:",
      lacking.map(({ message }) => message),
    ),
    under(UNEXPLAINED, [...unexplained.slice(0, MOST_FILES), ...(more > 0 ? [`… and ${more} more`] : [])]),
    under("Not seen:", unseen),
    sections.length === 1 && dags.length === 1 ? [] : [verdictOf(result)],
  ];
  return blocks.filter((block) => block.length > 0).flatMap((block, at) => (at > 0 ? ["", ...block] : block));
}
