import { themeOf, usePreferences } from "../state/preferences.ts";
import { monaco } from "./monaco.ts";

const SYNTAX = {
  light: {
    comment: "667085",
    keyword: "7c3aad",
    string: "1f7a3a",
    number: "b4500a",
    "type.identifier": "0b6e8a",
    key: "0b6e8a",
    decorator: "9c5a00",
    argument: "2f4fc4",
  },
  dark: {
    comment: "8590a6",
    keyword: "cf9cf5",
    string: "8fdba5",
    number: "f5b36b",
    "type.identifier": "6fd0ea",
    key: "6fd0ea",
    decorator: "f2b84b",
    argument: "9db0ff",
  },
};

/** Monaco's own themes give these colours of their own, some too faint to read. */
const ALIKE: Record<string, keyof typeof SYNTAX.light> = {
  "type.yaml": "key",
  "string.yaml": "string",
  "string.sql": "string",
  "operator.sql": "keyword",
  "predefined.sql": "type.identifier",
  "string.link": "argument",
  variable: "argument",
  "variable.predefined": "argument",
  "attribute.name": "argument",
  metatag: "keyword",
};

function applyTheme(): void {
  const theme = themeOf();
  const style = getComputedStyle(document.documentElement);
  // Monaco takes six hex digits only, and a minifier may leave three.
  const token = (name: string): string =>
    style.getPropertyValue(`--${name}`).replace(/^#(.)(.)(.)$/, "#$1$1$2$2$3$3");
  monaco.editor.defineTheme(theme, {
    base: theme === "dark" ? "vs-dark" : "vs",
    inherit: true,
    rules: [
      ...Object.entries(SYNTAX[theme]).map(([name, foreground]) => ({ token: name, foreground })),
      ...Object.entries(ALIKE).map(([name, like]) => ({ token: name, foreground: SYNTAX[theme][like] })),
    ],
    colors: {
      "editor.background": token("surface"),
      "editor.foreground": token("text"),
      "editor.lineHighlightBackground": `${token("hover")}80`,
      "editor.selectionBackground": `${token("accent")}40`,
      "editor.inactiveSelectionBackground": `${token("accent")}38`,
      "editorLineNumber.foreground": token("muted"),
      "editorLineNumber.activeForeground": token("text"),
      ...Object.fromEntries(
        [1, 2, 3].map((depth) => [`editorBracketHighlight.foreground${depth}`, token("muted")]),
      ),
      "editorWidget.background": token("raised"),
      "editorWidget.border": token("border-strong"),
    },
  });
  monaco.editor.setTheme(theme);
}

export function startThemes(): void {
  applyTheme();
  usePreferences.subscribe((now, before) => themeOf(now) !== themeOf(before) && applyTheme());
}
