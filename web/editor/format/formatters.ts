import { isPython } from "../../../core/project/paths.ts";
import type { Place } from "../../../core/source/source-error.ts";
import type { Splice } from "../../../core/source/text-edit.ts";

export type FormatterName = "Prettier" | "Ruff";

export interface FormatRequest {
  path: string;
  text: string;
  /** The project's files that may hold settings. */
  settingFiles: Map<string, string>;
}

export type FormatAnswer =
  { ok: true; splices: Splice[]; notes: string[] } | { ok: false; message: string; at?: Place };

/** What each formatter's worker exposes. */
export interface Formatter {
  format(request: FormatRequest): Promise<FormatAnswer>;
}

export function formatterOf(path: string): FormatterName | undefined {
  if (isPython(path)) return "Ruff";
  return /\.(?:[cm]?[jt]s|[jt]sx|jsonc?|ya?ml|md)$/.test(path) ? "Prettier" : undefined;
}

export function mayHoldSettings(path: string): boolean {
  return /(?:^|\/)(?:\.prettierrc[^/]*|prettier\.config\.\w+|package\.json|biome\.jsonc?|\.editorconfig|[^/]*\.toml)$/.test(
    path,
  );
}
