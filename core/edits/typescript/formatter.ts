import { editorConfigWidth, formatterSettings } from "../../project/formatter-settings.ts";
import type { Files } from "../../project/project.ts";

/** What a project's formatter would do with a call that is too long for its line. */
export interface Wrapping {
  width: number;
  /** What follows the last argument. */
  comma: string;
}

const FORMATTERS_DEFAULT_WIDTH = 80;

/** A file of settings may be a program, which is not run for this. */
function wrappingWrittenIn(_file: string, text: string): Record<string, unknown> {
  const written = text.matchAll(/^(?![\t ]*(?:#|\/\/)).*?\b(printWidth|trailingComma)\W+(\w+)/gm);
  return Object.fromEntries([...written].reverse().map(([, name, value]) => [name, value]));
}

/** From the nearest settings of Biome or Prettier, and from .editorconfig. Undefined if the project has none. */
export function configuredWrapping(files: Files, path: string): Wrapping | undefined {
  const settings = formatterSettings(files, path, wrappingWrittenIn);
  const width =
    Number(settings?.printWidth) || editorConfigWidth(files, path) || (settings && FORMATTERS_DEFAULT_WIDTH);
  return width ? { width, comma: (settings?.trailingComma ?? "all") === "all" ? "," : "" } : undefined;
}
