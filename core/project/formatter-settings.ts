// What a project tells Prettier or Biome, for edits that wrap a line and for Format.

import { join, matchesGlob, relative } from "pathe";
import { isPlainObject } from "../../sdk/values.ts";
import { readConfig } from "./json-file.ts";
import { foldersAbove } from "./packages.ts";
import { type Files, unlessUnreadable } from "./project.ts";

/** In Prettier's words. */
type Settings = Record<string, unknown>;

/** Reads a file of Prettier's that is not JSON. */
type ReadOther = (file: string, text: string) => unknown;

const PRETTIER_FILES = [
  ...["", ".json", ".yaml", ".yml", ".json5", ".toml"].map((ending) => `.prettierrc${ending}`),
  ...["js", "mjs", "cjs", "ts"].flatMap((ending) => [`.prettierrc.${ending}`, `prettier.config.${ending}`]),
];

const settingsIn = (value: unknown): Settings => (isPlainObject(value) ? value : {});
const textAt = (files: Files, path: string): string | undefined => unlessUnreadable(() => files.get(path));
const jsonAt = (files: Files, path: string): Settings | undefined =>
  unlessUnreadable(() => readConfig(files, path));

/** A pattern with no slash matches in any folder. */
function matches(path: string, pattern: string): boolean {
  return matchesGlob(path, pattern.includes("/") ? pattern.replace(/^\.?\//, "") : `**/${pattern}`);
}

function overridesFor(config: Settings, key: string, path: string): Settings[] {
  const overrides = Array.isArray(config.overrides) ? config.overrides.map(settingsIn) : [];
  const names = (patterns: unknown): boolean =>
    [patterns ?? []].flat().some((pattern) => matches(path, String(pattern)));
  return overrides.filter((each) => names(each[key]) && !names(each.excludeFiles));
}

function biomeIn(files: Files, folder: string, path: string): Settings | undefined {
  const config = jsonAt(files, join(folder, "biome.json")) ?? jsonAt(files, join(folder, "biome.jsonc"));
  if (!config) return undefined;
  const layers = [config, ...overridesFor(config, "includes", path)];
  const given = Object.assign(
    {},
    ...layers.flatMap(({ formatter, javascript }) =>
      [formatter, settingsIn(javascript).formatter].map(settingsIn),
    ),
  );
  if (given.enabled === false) return undefined;
  return {
    printWidth: given.lineWidth,
    trailingComma: given.trailingCommas,
    useTabs: given.indentStyle !== "space",
    tabWidth: given.indentWidth,
    singleQuote: given.quoteStyle === "single",
    semi: given.semicolons !== "asNeeded",
  };
}

function prettierIn(files: Files, folder: string, path: string, readOther: ReadOther): Settings | undefined {
  const file = PRETTIER_FILES.map((name) => join(folder, name)).find(
    (each) => textAt(files, each) !== undefined,
  );
  const config = file
    ? (jsonAt(files, file) ?? readOther(file, textAt(files, file)!))
    : jsonAt(files, join(folder, "package.json"))?.prettier;
  if (!isPlainObject(config)) return undefined;
  const overrides = overridesFor(config, "files", path).map(({ options }) => settingsIn(options));
  return Object.assign({}, config, ...overrides);
}

/** The nearest settings of Biome or Prettier for a script, if the project has any. */
export function formatterSettings(files: Files, path: string, readOther: ReadOther): Settings | undefined {
  for (const folder of foldersAbove(path)) {
    const inner = relative(`/${folder}`, `/${path}`);
    const settings = biomeIn(files, folder, inner) ?? prettierIn(files, folder, inner, readOther);
    if (settings) return settings;
  }
  return undefined;
}

/** What the `.editorconfig` files say of one key for a file, in lower case. */
export function editorConfigValue(files: Files, path: string, key: string): string | undefined {
  const setting = new RegExp(`^\\s*${key}\\s*=\\s*(\\w+)`, "im");
  for (const folder of foldersAbove(path)) {
    const [preamble, ...sections] = (textAt(files, join(folder, ".editorconfig")) ?? "").split(/^(?=\[)/m);
    const value = [preamble!, ...sections]
      .filter((section) =>
        matches(relative(`/${folder}`, `/${path}`), /^\[(.*)\]/.exec(section)?.[1] ?? "\0"),
      )
      .flatMap((section) => setting.exec(section)?.[1] ?? [])
      .at(-1);
    if (value) return value.toLowerCase();
    if (/^\s*root\s*=\s*true/im.test(preamble!)) break;
  }
  return undefined;
}

export function editorConfigWidth(files: Files, path: string): number | undefined {
  const width = editorConfigValue(files, path, "max_line_length");
  return width === "off" ? Number.POSITIVE_INFINITY : Number(width) || undefined;
}
