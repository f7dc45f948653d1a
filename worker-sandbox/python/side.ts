import { pythonSurveyor } from "../../core/python/code/surveyor.ts";
import { pythonFormat } from "../../core/python/edits/literals.ts";
import { PythonDraft } from "../../core/python/edits/syntax.ts";
import { pythonWriter } from "../../core/python/edits/writer.ts";
import type { PythonSide } from "../guest/graph-guest.ts";
import { tryMixedProject } from "./evaluate.ts";
import type { DagReader } from "./reader.ts";
import signatures from "./signatures.json" with { type: "json" };

export function pythonSide(reader: DagReader): PythonSide {
  return {
    trial: (project, conditions) => tryMixedProject(reader, project, conditions),
    writer: pythonWriter((text) => reader.syntaxOf(text), signatures.operators),
    surveyor: (draft) => pythonSurveyor(new PythonDraft(draft, (text) => reader.syntaxOf(text))),
    literals: pythonFormat((text) => reader.syntaxOf(text)),
  };
}
