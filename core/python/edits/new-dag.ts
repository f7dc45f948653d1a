import type { Step } from "../../edits/step.ts";
import type { Rewrite } from "../../edits/writer.ts";
import { insertAt } from "../../source/text-edit.ts";
import { moduleFor } from "../spellings.ts";
import { imported } from "./imports.ts";
import type { PythonDraft } from "./syntax.ts";
import { indented, quoted } from "./writing.ts";

/** Declares an empty Dag at the end of a file, which need not exist. */
export function newDag(source: PythonDraft, { id, file: path }: Step<"new-dag">): Rewrite[] {
  const file = source.textOf(path);
  const last = source.nodesOf(path)[0]!.body!.at(-1);
  // A new file is written like the Dag that is open.
  const model =
    file.text.trim() === "" && source.draft.dag?.language === "python"
      ? source.textOf(source.draft.dag.entry)
      : file;
  const { code, edits } = last?.block?.some(({ names }) => names)
    ? imported(last, "DAG")
    : { code: undefined, edits: [] };
  const lines = [
    ...(file.text.trim() === "" || /\n\r?\n$/.test(file.text)
      ? []
      : /[\r\n]$/.test(file.text)
        ? [""]
        : ["", ""]),
    ...(code ? [] : [`from ${moduleFor(model, "DAG")} import DAG`, ""]),
    `with ${code ?? "DAG"}(${quoted(model, id)}):`,
    ...indented(model, ["pass"]),
    "",
  ];
  return [{ edits: [...edits, insertAt(file, file.text.length, lines.join(model.lineEnd))] }];
}
