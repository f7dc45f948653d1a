import type { OptionInfo } from "../../sdk/options.ts";
import type { Options } from "../graph/graph.ts";
import { camelCase } from "./names.ts";

/** The model has these as notions of its own, or they say only where the Dag lies. */
const LEFT_OUT = new Set(["dag_id", "outlets", "fileloc"]);

/** The options that only Python has, if any are given. An empty one is as good as none. */
export function otherOptionsOf(
  given: Options,
  known: Record<string, OptionInfo>,
): { otherOptions?: Options } {
  const others = Object.entries(given).filter(
    ([name, value]) =>
      !Object.hasOwn(known, camelCase(name)) &&
      !LEFT_OUT.has(name) &&
      (typeof value !== "object" || Object.keys(value ?? {}).length > 0),
  );
  return others.length > 0 ? { otherOptions: Object.fromEntries(others) } : {};
}
