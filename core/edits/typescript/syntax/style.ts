import { memoized } from "../../../cached.ts";
import { lineEndOf } from "../../../source/lines.ts";
import type { ParsedFile } from "../../../source/parse.ts";
import { is, rootOf, visit } from "./spot.ts";

/** How a file is written, so that what is added to it looks the same. */
export interface Style {
  quote: string;
  semicolon: string;
  indent: string;
  lineEnd: string;
  /** What stands inside the braces of `{ a }`. */
  padding: string;
  isTyped: boolean;
}

const SAMPLED_NODES = 3_000;

function guessIndent(text: string): string {
  const steps = new Map<string, number>();
  for (const [, outer, inner] of text.slice(0, 20_000).matchAll(/^([\t ]*)\S.*[{([]\r?\n(?=([\t ]+)\S)/gm)) {
    const step = inner!.slice(outer!.length);
    if (step) steps.set(step, (steps.get(step) ?? 0) + 1);
  }
  return [...steps].sort((a, b) => b[1] - a[1])[0]?.[0] ?? (/^\t/m.test(text) ? "\t" : "  ");
}

export const styleOf = memoized((file: ParsedFile): Style => {
  const { text } = file;
  const votes = { single: 0, bare: 0, tight: 0 };
  let left = SAMPLED_NODES;
  visit(rootOf(file), (spot) => {
    const { start, end } = spot.node;
    if (is(spot, "StringLiteral")) votes.single += text[start!] === "'" ? 1 : -1;
    if (is(spot, "VariableDeclaration", "ExpressionStatement", "ImportDeclaration", "ReturnStatement"))
      votes.bare += text[end! - 1] === ";" ? -1 : 1;
    if (is(spot, "ObjectExpression", "ObjectPattern", "ImportDeclaration")) {
      const inside = /^(?:import )?\{([^\r\n}])/.exec(text.slice(start!, start! + 10))?.[1];
      if (inside) votes.tight += inside === " " ? -1 : 1;
    }
    return --left > 0;
  });
  return {
    quote: votes.single > 0 ? "'" : '"',
    semicolon: votes.bare > 0 ? "" : ";",
    indent: guessIndent(text),
    lineEnd: lineEndOf(text),
    padding: votes.tight > 0 ? "" : " ",
    isTyped: !/\.m?js$/.test(file.path),
  };
});
