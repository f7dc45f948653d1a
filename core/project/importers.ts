// Which files may depend on others, told from their text alone, so that none has to be parsed or run.

import { basename, dirname, extname } from "pathe";
import { readConfig } from "./json-file.ts";
import { isPython } from "./paths.ts";
import { type Files, unlessUnreadable } from "./project.ts";
import { codeOf, importedNames } from "./python-imports.ts";
import { isOutsideProject, mayImport } from "./resolve.ts";

export const isCode = (path: string): boolean => isPython(path) || mayImport(path);
const isSettings = (path: string): boolean => /(?:^|\/)(?:package|tsconfig[^/]*)\.json$/.test(path);

const SPECIFIER = /\b(?:from|import|require)\s*\(?\s*["'`]([^"'`\n]*)/g;
const WORD = /[\p{L}\p{N}_-]+/gu;

const LISTS_FOLDER =
  "glob globSync iglob rglob readdir readdirSync opendir listdir scandir iterdir walk".split(" ");

const isIndex = (path: string): boolean => /(?:^|\/)(?:index|__init__)\.\w+$/.test(path);
const lastWord = (name: string): string => name.match(WORD)?.at(-1) ?? "";
const stemOf = (path: string): string => lastWord(basename(path).replace(/(?:\.d)?\.\w+$/, ""));

/** The words in what a script names after `from`, `import` or `require`. One that is computed ends in "*". */
function importedByScript(text: string): string[] {
  return [...text.matchAll(SPECIFIER)].flatMap(([, specifier]) => {
    const words = specifier!.match(WORD) ?? [];
    return /\$\{|\/$/.test(specifier!) ? words.map((word) => `${word}*`) : words;
  });
}

interface Vocabulary {
  text: string;
  imported: Set<string>;
  /** Every word, read only when a data file is looked for. */
  all?: Set<string>;
}

const latest = new Map<string, Vocabulary>();

function vocabularyOf(files: Files, path: string): Vocabulary {
  const text = unlessUnreadable(() => files.get(path)) ?? "";
  if (latest.get(path)?.text !== text) {
    const loadsByName = /\bimportlib\b|\b__import__\b|\brunpy\b/.test(text);
    const imported = isPython(path)
      ? (loadsByName ? text : importedNames(codeOf(text)).join(" ")).match(WORD)
      : importedByScript(text);
    latest.set(path, { text, imported: new Set(imported) });
  }
  return latest.get(path)!;
}

/** Code is imported by its name or its folder's. Data is named anywhere, or found by listing a folder. */
function mayUse(path: string): (user: Vocabulary) => boolean {
  const [stem, folder, ending] = [stemOf(path), lastWord(basename(dirname(path))), lastWord(extname(path))];
  const names = [stem, `${folder}*`, ...(isIndex(path) ? [folder] : [])];
  if (isCode(path)) return ({ imported }) => names.some((name) => imported.has(name));
  return (user) => {
    user.all ??= new Set(user.text.match(WORD));
    const has = (word: string): boolean => user.all!.has(word);
    return has(stem) || ((has(folder) || has(ending)) && LISTS_FOLDER.some(has));
  };
}

/** `paths`, and the files of code that may import or read one of them at any depth. It errs towards too many. */
export function filesThatMaySee(files: Files, paths: Iterable<string>): Set<string> {
  const listed = [...(unlessUnreadable(() => files.keys()) ?? [])].filter((path) => !isOutsideProject(path));
  const unseen = new Set(listed.filter(isCode));
  const settings = listed.filter(isSettings);
  const seeing = new Set(paths);
  for (const path of seeing) {
    const isUser = mayUse(path);
    // An alias or a package's name can stand for the file, and `from "."` names no index.
    const hasAlias = mayImport(path) && settings.some((other) => hasAliasFor(files, other, path));
    const below = isIndex(path) ? path.replace(/[^/]*$/, "") : undefined;
    for (const other of unseen) {
      const isAliased = hasAlias && mayImport(other);
      if (
        !isAliased &&
        !(below !== undefined && other.startsWith(below)) &&
        !isUser(vocabularyOf(files, other))
      )
        continue;
      seeing.add(other);
      unseen.delete(other);
    }
  }
  return seeing;
}

/** Whether a package.json or a tsconfig.json gives a script another name. */
function hasAliasFor(files: Files, settings: string, path: string): boolean {
  const { main, exports, imports, compilerOptions } =
    unlessUnreadable(() => readConfig(files, settings)) ?? {};
  const aliases = JSON.stringify([main, exports, imports, (compilerOptions as { paths?: unknown })?.paths]);
  return aliases.match(WORD)?.includes(stemOf(path)) ?? false;
}
