import { parse, type TomlError } from "smol-toml";
import { faultIn } from "./answer.ts";

export function parseToml(file: string, text: string): Record<string, unknown> {
  try {
    return parse(text.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw faultIn(file, (error as TomlError).line, (error as TomlError).message);
  }
}
