import { type Diagnostic, PositionEncoding, Workspace } from "@astral-sh/ruff-wasm-web";
import { dirname, join } from "pathe";
import { foldersOf } from "../../../core/project/listing.ts";
import { isPlainObject } from "../../../sdk/values.ts";
import { answerWith, faultIn } from "./answer.ts";
import type { FormatAnswer, FormatRequest } from "./formatters.ts";
import { parseToml } from "./toml.ts";

type Table = Record<string, unknown>;

/** Ruff refuses any setting that it does not know, so it gets only those that formatting reads. */
const GENERAL_KEYS = ["line-length", "indent-width", "target-version", "preview"];
const FORMAT_KEYS = [
  ...["quote-style", "indent-style", "skip-magic-trailing-comma", "preview"],
  ...["docstring-code-format", "docstring-code-line-length"],
];

const tableIn = (value: unknown): Table => (isPlainObject(value) ? value : {});
const only = (keys: string[], table: Table): Table =>
  Object.fromEntries(
    Object.entries(table).filter(([key, value]) => keys.includes(key) && value !== undefined),
  );

function fromBlack(black: Table): Table {
  const format = {
    "quote-style": black["skip-string-normalization"] ? "preserve" : "double",
    "skip-magic-trailing-comma": black["skip-magic-trailing-comma"],
  };
  return { "line-length": black["line-length"] ?? black.line_length, format };
}

/** A file's settings, after those of the files that it extends. */
function layersIn(files: Map<string, string>, file: string, seen: string[] = []): Table[] {
  const text = files.get(file);
  if (text === undefined || seen.includes(file)) return [];
  const whole = parseToml(file, text);
  const { ruff, black } = file.endsWith("pyproject.toml")
    ? tableIn(whole.tool)
    : { ruff: whole, black: undefined };
  if (!isPlainObject(ruff)) return isPlainObject(black) ? [fromBlack(black)] : [];
  const extended = typeof ruff.extend === "string" ? join(dirname(file), ruff.extend) : undefined;
  return [...(extended ? layersIn(files, extended, [...seen, file]) : []), ruff];
}

function ruffWith(layers: Table[]): Workspace {
  const general = layers.map((layer) => only(GENERAL_KEYS, layer));
  const format = layers.map((layer) => only(FORMAT_KEYS, tableIn(layer.format)));
  const settings = {
    ...Object.assign({}, ...general),
    format: Object.assign({}, ...format),
    lint: { select: [] },
  };
  return new Workspace(settings, PositionEncoding.Utf16);
}

function ruffFor({ path, settingFiles }: FormatRequest): Workspace {
  for (const folder of foldersOf(path).reverse()) {
    for (const name of [".ruff.toml", "ruff.toml", "pyproject.toml"]) {
      const layers = layersIn(settingFiles, folder + name);
      try {
        if (layers.length > 0) return ruffWith(layers);
      } catch (error) {
        const reason = (error as Error).message.replace(/^Error: /, "");
        throw faultIn(folder + name, 1, `Ruff refuses a setting: ${reason}`);
      }
    }
  }
  return ruffWith([]);
}

/** Ruff's WebAssembly must have been loaded. */
export function formatWithRuff(request: FormatRequest): Promise<FormatAnswer> {
  return answerWith(request.text, (plain) => {
    const ruff = ruffFor(request);
    try {
      return ruff.format(plain);
    } catch (error) {
      // The formatter's own error gives a place only in bytes.
      const [fault]: Diagnostic[] = ruff.check(plain);
      throw fault ? faultIn(request.path, fault.start_location.row, fault.message) : error;
    } finally {
      ruff.free();
    }
  });
}
