// Code with holes, and how it is made to look like the file that it goes into.

import type { JsonValue } from "../graph/graph.ts";
import type { TextEdit } from "../source/text-edit.ts";

/**
 * Statements with double quotes, one to a line, indented by two spaces in TypeScript and four in Python. All that
 * varies is a `$hole`, so the user's text is never read as code. `docs/internals.md` lists the holes.
 */
export interface Template {
  code: string;
  /** By hole, the module that exports that name. Only those that the code uses are imported. */
  imports?: Record<string, string>;
}

/** A function at the top of the file. It is written once, and shared by all the tasks that call it. */
export interface Helper extends Template {
  name: string;
}

export interface Snippet extends Template {
  helper?: Helper;
  /** What `$callee` stands for: a name in a file of the project, or in a module. */
  callee?: { name: string; from: string };
  /** Holes that are filled with literals. An argument whose value is undefined is left out. */
  values?: Record<string, JsonValue | undefined>;
  /** Holes that are filled with a reference to the task of this id. */
  tasks?: Record<string, string>;
  /** Holes that are filled with code from the project's own text, such as a parameter's name. */
  words?: Record<string, string>;
}

/** How a language and a file write things. */
export interface Dialect {
  /** One level of a template's indentation, and what the file has for it. */
  indent: [template: string, file: string];
  literal(value: JsonValue): string;
  /** Restyles one line of a template, before its strings and holes are filled. */
  restyle?(line: string): string;
}

const HOLE = /\$(\w+)/g;
const TOKEN = /""".*"""|(?:\/\/|\/\*\*|#) .*|"([^"]*)"|\$(\w+)/g;

function holesIn(code: string): string[] {
  return [...new Set(Array.from(code.matchAll(HOLE), ([, name]) => name!))];
}

/** `$name_join` is the variable, and `$id_join` the id, of the task that is named after the first with `_join`. */
export function suffixesIn(code: string): string[] {
  return [...new Set(holesIn(code).flatMap((hole) => /^(?:name|id)(_\w+|)$/.exec(hole)?.[1] ?? []))];
}

/** Takes out the argument or the option that a hole is the value of. */
function withoutHole(code: string, name: string): string {
  const item = String.raw`(?:\w+(?:=|: ))?\$${name}\b`;
  const forms = [
    `^ *(?:${item}|\\{ ${item} \\}),\n`,
    `, \\{ ${item} \\}`,
    `, ${item}`,
    `(?<=^@.*)\\(${item}\\)`,
  ];
  return code.replace(new RegExp(forms.join("|"), "gm"), "");
}

/** The lines of a template, with code in each hole. A text of several lines stays within one item. */
export function filled(
  template: string,
  holes: Record<string, string | undefined>,
  dialect: Dialect,
): string[] {
  const [level, unit] = dialect.indent;
  const empty = holesIn(template).filter((name) => !holes[name]);
  return empty
    .reduce(withoutHole, template.trim())
    .split("\n")
    .map((line) => {
      const code = line.trimStart();
      const written = (dialect.restyle?.(code) ?? code).replace(
        TOKEN,
        (token, text?: string, hole?: string) =>
          hole ? holes[hole]! : text === undefined ? token : dialect.literal(text),
      );
      return unit.repeat((line.length - code.length) / level.length) + written;
    });
}

/** The code for a snippet's literals and words, and for the ids of the tasks that it makes. */
export function fixedHoles(
  { code, values = {}, words }: Snippet,
  id: string,
  { literal }: Dialect,
): Record<string, string | undefined> {
  return Object.fromEntries([
    ...Object.entries(values).map(([hole, value]) => [hole, value === undefined ? value : literal(value)]),
    ...suffixesIn(code).map((suffix) => [`id${suffix}`, literal(id + suffix)]),
    ...Object.entries(words ?? {}),
  ]);
}

/** The name of a helper that a file has already: a function that is named after it, with the same parameters. */
export function helperIn(text: string, { name, code }: Helper): string | undefined {
  const namesIn = (list: string): string => `${list.match(/(?<=(?:^|,)\s*)\w+/g)}`;
  const parameters = namesIn(/\$helper\(([^)]*)/.exec(code)![1]!);
  const opening = new RegExp(String.raw`^(?:(?:export )?async function|def) (${name}\w*)\(([^)]*)`, "gm");
  return [...text.matchAll(opening)].find(([, , list]) => namesIn(list!) === parameters)?.[1];
}

/** Names what some templates import. Names that each need a new line for one module share it. */
export function importedHoles(
  templates: Template[],
  importOne: (name: string, module: string) => { text: string; edits: TextEdit[] },
): { holes: Record<string, string>; edits: TextEdit[] } {
  const used = templates.flatMap(({ code, imports = {} }) =>
    Object.entries(imports).filter(([name]) => holesIn(code).includes(name)),
  );
  const holes: Record<string, string> = {};
  const edits: TextEdit[] = [];
  const lines = new Map<string, { edit: TextEdit; items: string[] }>();
  for (const [name, module] of [...new Map(used)].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const { text, edits: own } = importOne(name, module);
    holes[name] = text;
    const item = text === name ? name : `${name} as ${text}`;
    for (const edit of own) {
      const blank = edit.insert.replace(new RegExp(`(?<=\\bimport \\{? ?)${item}`), "\0");
      if (blank === edit.insert) edits.push(edit);
      else lines.set(blank, { edit, items: [...(lines.get(blank)?.items ?? []), item] });
    }
  }
  const added = [...lines]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([blank, { edit, items }]) => ({ ...edit, insert: blank.replace("\0", items.join(", ")) }));
  // Of several lines at one place, only the last keeps the blank line after it.
  const joined = added.map((edit, at) =>
    added.slice(at + 1).some(({ start }) => start === edit.start)
      ? { ...edit, insert: edit.insert.replace(/(\r?\n)\1$/, "$1") }
      : edit,
  );
  return { holes, edits: [...edits, ...joined] };
}
