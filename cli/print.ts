import type { Problem } from "../core/graph/problem.ts";
import { formatCount } from "../core/limits.ts";
import { groupBy } from "../core/lists-by-key.ts";

/** A line of a helper may make hundreds of tasks, each with the same fault. */
const MOST_ALIKE = 5;

/** Users' text with its control characters spelled out, so that it cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(
    /\p{Cc}/gu,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

export function printProblems(problems: Problem[]): string {
  const alike = groupBy(problems, ({ file, line, severity, code }) => `${line} ${severity} ${code} ${file}`);
  return [...alike.values()]
    .flatMap((all) => {
      const message = `And ${formatCount(all.length - MOST_ALIKE)} more on this line. check --format json lists them.`;
      return all.length > MOST_ALIKE + 1 ? [...all.slice(0, MOST_ALIKE), { ...all[0]!, message }] : all;
    })
    .map(({ file, line, severity, message, code }) =>
      printable(`${file}:${line}: ${severity}: ${message} [${code}]`),
    )
    .join("\n");
}
