import type { Options } from "prettier";
import * as babel from "prettier/plugins/babel";
import * as estree from "prettier/plugins/estree";
import * as markdown from "prettier/plugins/markdown";
import * as typescript from "prettier/plugins/typescript";
import * as yaml from "prettier/plugins/yaml";
import { format } from "prettier/standalone";
import stripJsonComments from "strip-json-comments";
import { parse as parseYaml, type YAMLError } from "yaml";
import {
  editorConfigValue,
  editorConfigWidth,
  formatterSettings,
} from "../../../core/project/formatter-settings.ts";
import { answerWith, faultIn } from "./answer.ts";
import type { FormatAnswer, FormatRequest } from "./formatters.ts";
import { parseToml } from "./toml.ts";

const PLUGINS = [babel, estree, markdown, typescript, yaml] as Options["plugins"];

function optionsFor({ path, settingFiles }: FormatRequest, notes: string[]): Options {
  const own = formatterSettings(settingFiles, path, (file, text) => {
    if (file.endsWith(".toml")) return parseToml(file, text);
    if (/\.[cm]?[jt]s$/.test(file)) {
      notes.push(`${file} is a program, so its settings were not used. A .prettierrc would be.`);
      return {};
    }
    try {
      return parseYaml(file.endsWith(".json5") ? stripJsonComments(text) : text) ?? {};
    } catch (error) {
      const { linePos, message } = error as YAMLError;
      throw faultIn(file, linePos?.[0].line ?? 1, message);
    }
  });
  if (Array.isArray(own?.plugins) && own.plugins.length > 0)
    notes.push(`These plugins were not used: ${own.plugins.join(", ")}.`);
  const shared = (key: string): string | undefined => editorConfigValue(settingFiles, path, key);
  const general = {
    printWidth: editorConfigWidth(settingFiles, path),
    tabWidth: Number(shared("indent_size")) || Number(shared("tab_width")) || undefined,
    useTabs: shared("indent_style") === "tab",
  };
  const given = [general, own ?? {}].flatMap(Object.entries).filter(([, value]) => value !== undefined);
  return { ...Object.fromEntries(given), filepath: path, plugins: PLUGINS, endOfLine: "lf" };
}

export function formatWithPrettier(request: FormatRequest): Promise<FormatAnswer> {
  return answerWith(request.text, (plain, notes) =>
    format(plain, optionsFor(request, notes)).catch(
      (error: Error & { loc?: { start: { line: number } } }) => {
        throw error.loc ? faultIn(request.path, error.loc.start.line, error.message) : error;
      },
    ),
  );
}
