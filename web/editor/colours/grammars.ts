// TextMate grammars, for the languages that Monaco's own grammars lack or get wrong.

import { createOnigurumaEngine } from "@shikijs/engine-oniguruma";
import { createShikiPrimitiveAsync } from "@shikijs/primitive";
import { INITIAL, type StateStack } from "@shikijs/primitive/textmate";
import type { languages } from "monaco-editor/editor";

const GRAMMARS = {
  python: () => import("@shikijs/langs/python"),
  json: () => import("@shikijs/langs/json"),
  toml: () => import("@shikijs/langs/toml"),
};

export type GrammarName = keyof typeof GRAMMARS;

/** A longer line, as of minified data, stays plain. */
const LONGEST_LINE = 5_000;

/** From scopes to the tokens that `themes.ts` colours. The first that matches decides. */
const TOKENS: [scope: RegExp, token: string][] = [
  [/^comment/, "comment"],
  [/^(?:support\.type\.property-name|variable\.other\.key|entity\.name\.section)/, "key"],
  [/^(?:entity\.name\.function|punctuation\.definition)\.decorator/, "decorator"],
  [/^variable\.parameter\.function-call/, "argument"],
  [/^(?:string|storage\.type\.string)/, "string"],
  [/^constant\.character\.format/, "keyword"],
  [/^(?:constant\.numeric|storage\.type\.number)/, "number"],
  [/^(?:keyword\.(?:control|other|operator\.logical)|storage|constant\.language)/, "keyword"],
  [/^(?:entity\.name\.(?:type|function)|support\.(?:type|function))/, "type.identifier"],
];

const known = new Map<string, string | undefined>();

function tokenOfScope(scope: string): string | undefined {
  if (!known.has(scope)) known.set(scope, TOKENS.find(([pattern]) => pattern.test(scope))?.[1]);
  return known.get(scope);
}

/** Monaco neither completes nor pairs brackets in a string or a comment, so all inside one counts as that. */
function tokenOf(scopes: string[]): string {
  const tokens = scopes.map(tokenOfScope);
  if (tokens.includes("key")) return "key";
  return tokens.find((token) => token === "string" || token === "comment") ?? tokens.findLast(Boolean) ?? "";
}

export async function loadGrammar(name: GrammarName): Promise<languages.TokensProvider> {
  const engine = createOnigurumaEngine(import("@shikijs/engine-oniguruma/wasm-inlined"));
  const shiki = await createShikiPrimitiveAsync({ engine, langs: [GRAMMARS[name]()], warnings: false });
  const grammar = shiki.getLanguage(name);
  return {
    getInitialState: () => INITIAL,
    tokenize(line, state) {
      if (line.length > LONGEST_LINE) return { tokens: [{ startIndex: 0, scopes: "" }], endState: state };
      const { tokens, ruleStack } = grammar.tokenizeLine(line, state as StateStack);
      return {
        tokens: tokens.map(({ startIndex, scopes }) => ({ startIndex, scopes: tokenOf(scopes) })),
        endState: ruleStack,
      };
    },
  };
}
