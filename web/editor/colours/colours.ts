import { afterFirstGraph } from "../first-graph.ts";
import { monaco } from "../monaco.ts";

const BRACKETS: monaco.languages.CharacterPair[] = [
  ["{", "}"],
  ["[", "]"],
];

/** Python's brackets, comments and indentation stay Monaco's. Its grammar loses its place in an f-string. */
export function startColours(): void {
  const { languages } = monaco;
  languages.register({ id: "json", extensions: [".json", ".jsonc"], filenames: [".prettierrc"] });
  languages.register({ id: "toml", extensions: [".toml"] });
  languages.register({ id: "ini", extensions: [".cfg", ".env"] });
  languages.setLanguageConfiguration("json", { brackets: BRACKETS });
  languages.setLanguageConfiguration("toml", { brackets: BRACKETS, comments: { lineComment: "#" } });
  for (const name of ["python", "json", "toml"] as const) {
    languages.registerTokensProviderFactory(name, {
      async create() {
        await afterFirstGraph();
        return (await import("./grammars.ts")).loadGrammar(name);
      },
    });
  }
}
