import type { Rewrite } from "../../edits/writer.ts";
import { isPython } from "../../project/paths.ts";
import type { TextEdit } from "../../source/text-edit.ts";
import { insertAt } from "../../source/text-edit.ts";
import { importEdit, moduleFor } from "../spellings.ts";
import { appendItem, removeItems } from "./items.ts";
import { bindersOf, boundName, readsOf } from "./scopes.ts";
import { ancestry, type PyNode, type PythonDraft } from "./syntax.ts";
import { freshName, insertAfter, insertBefore, removeStatement } from "./writing.ts";

/** An expression, and the imports that it needs. */
export interface Code {
  code: string;
  edits: TextEdit[];
}

/**
 * How the code at `place` can name something of a module, which is imported if need be.
 * As isort has it, the standard library's imports go first, and the project's own last.
 */
export function imported(
  place: PyNode,
  name: string,
  module = moduleFor(place.file, name),
  isOwn = false,
): Code {
  const { file } = place;
  const top = ancestry(place).at(-1)!.body!;
  const statements = top.filter(({ names, start }) => names && start <= place.start);
  const isAirflows = module.startsWith("airflow");
  const binders = bindersOf(place, name);
  const isFrom = (each: PyNode): boolean =>
    isAirflows ? Boolean(each.module?.startsWith("airflow")) : each.module === module;
  if (binders.length > 0 && binders.every(({ parent }) => isFrom(parent!))) return { code: name, edits: [] };
  for (const statement of statements) {
    for (const alias of statement.names!) {
      const local = boundName(alias)!;
      if (alias.name === "*" && statement.module === module && binders.length === 0)
        return { code: name, edits: [] };
      if (bindersOf(place, local).length > 1) continue;
      if (alias.name === name && isFrom(statement)) return { code: local, edits: [] };
      if (statement.node === "Import" && alias.name === module)
        return { code: `${alias.asname ?? module}.${name}`, edits: [] };
    }
  }
  const code = binders.length === 0 ? name : freshName(file, name, module.split(".")[0]!);
  const item = code === name ? name : `${name} as ${code}`;
  const known = statements.find((each) => each.module === module && each.names![0]!.name !== "*");
  if (known) {
    const next = known.names!.find((each) => each.name! > name);
    const isSpread = next && file.startOfLineAt(next.start) > known.start;
    const edit = next
      ? insertAt(file, next.start, `${item},${isSpread ? file.lineEnd + file.indentAt(next.start) : " "}`)
      : appendItem(known.names!.at(-1), insertAt(file, known.end, item));
    return { code, edits: [edit] };
  }
  if (isAirflows && code === name) return { code, edits: [importEdit(file, name, module)] };
  const line = `from ${module} import ${item}`;
  const first = !isOwn && statements.find((each) => each.module !== "__future__");
  const edit = first
    ? insertAt(file, first.start, line + file.lineEnd.repeat(first.module?.startsWith("airflow") ? 2 : 1))
    : statements[0]
      ? insertAfter(statements.at(-1)!, [line])
      : insertBefore(top[0]!, line);
  return { code, edits: [edit] };
}

/** The module that a file of the project is imported as: as other files have it, or else from where Airflow looks. */
export function moduleOfFile(source: PythonDraft, path: string): string {
  const parts = path.replace(/^(?:\.\.\/)+|(?:\/__init__)?\.py$/g, "").split("/");
  const names = parts.map((_, at) => parts.slice(at).join("."));
  const { dags } = source.draft.evaluation;
  const written = [...new Set(dags.map(({ entry }) => entry))]
    .filter(isPython)
    .flatMap((entry) =>
      Array.from(source.textOf(entry).code.matchAll(/^(?:from|import) ([\w.]+)/gm), ([, module]) => module),
    );
  const home = parts.slice(0, -1).findLastIndex((part) => part === "dags" || part === "plugins");
  return names.find((name) => name.includes(".") && written.includes(name)) ?? names[home + 1]!;
}

/** Removes the imports whose last use the plan took away. */
export function tidyImports(source: PythonDraft): Rewrite[] {
  const start = source.of(source.draft.start);
  const paths = new Set(source.draft.edits.map(({ file }) => file).filter(isPython));
  const edits = [...paths].flatMap((path) => {
    const unread = (of: PythonDraft): PyNode[] =>
      of
        .nodesOf(path)
        .filter(
          (each) => each.node === "alias" && !each.parent!.parent!.parent && readsOf(each).length === 0,
        );
    const wasUnread = new Set(unread(start).map(boundName));
    const gone = unread(source).filter(
      (each) => !wasUnread.has(boundName(each)) && !source.isImportedElsewhere(each),
    );
    return [...new Set(gone.map(({ parent }) => parent!))].flatMap((statement) => {
      const names = statement.names!.filter((each) => gone.includes(each));
      if (names.length < statement.names!.length) return removeItems(statement.names!, names);
      // Airflow reads only the files that name it.
      const { text } = statement.file;
      return /airflow/i.test(text.slice(0, statement.start) + text.slice(statement.end))
        ? removeStatement(statement)
        : [];
    });
  });
  return edits.length > 0 ? [{ edits }] : [];
}
