// Keeps Monaco models of the files in use, and carries changes both ways.

import { groupByFile } from "../../core/source/text-edit.ts";
import type { AppliedChange } from "../../core/workspace/change.ts";
import { applyChange, onChange, onProjectOpened, presentFiles } from "../state/workspace.ts";
import { monaco } from "./monaco.ts";
import { Positions } from "./positions.ts";

export type Model = monaco.editor.ITextModel;

const models = new Map<string, Model>();
let mirroring = false;

/** Made when first asked for, since Monaco cannot bear thousands. */
export function modelOf(path: string | undefined): Model | undefined {
  const text = path === undefined ? undefined : presentFiles().get(path);
  return text === undefined ? undefined : (models.get(path!) ?? createModel(path!, text));
}

export function allModels(): ReadonlyMap<string, Model> {
  return models;
}

export function pathOf(uri: monaco.Uri): string {
  return uri.path.slice(1);
}

export function positionsIn(path: string): Positions {
  return new Positions(presentFiles().get(path) ?? "");
}

export function isCompiled(path: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx|json)$/.test(path);
}

function languageOf(path: string): string | undefined {
  // One worker serves both, and tells them apart by name.
  return /\.([cm]?[jt]s|[jt]sx)$/.test(path) ? "typescript" : undefined;
}

function createModel(path: string, text: string): Model {
  const model = monaco.editor.createModel(
    text,
    languageOf(path),
    monaco.Uri.from({ scheme: "file", path: `/${path}` }),
  );
  if (!text.includes("\r")) model.setEOL(monaco.editor.EndOfLineSequence.LF);
  models.set(path, model);
  model.onDidChangeContent(({ changes }) => {
    if (mirroring) return;
    const positions = positionsIn(path);
    const edits = changes.map(({ range, text: insert }) => ({
      file: path,
      start: positions.offsetOf({ lineNumber: range.startLineNumber, column: range.startColumn }),
      end: positions.offsetOf({ lineNumber: range.endLineNumber, column: range.endColumn }),
      insert,
    }));
    // Monaco lists them from last to first.
    applyChange({ edits: edits.reverse() }, "typing");
  });
  return model;
}

function dropModel(path: string): void {
  models.get(path)?.dispose();
  models.delete(path);
}

function shownText(text: string, model: Model): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?|\n/g, model.getEOL());
}

function mirror({ change, origin, before }: AppliedChange): void {
  if (origin === "typing") return;
  mirroring = true;
  for (const [path, splices] of groupByFile(change.edits)) {
    const model = models.get(path);
    const text = presentFiles().get(path);
    if (!model || text === undefined) continue;
    const wanted = shownText(text, model);
    // A model that was made after the change has it already.
    if (model.getValue() === wanted) continue;
    const positions = new Positions(before.get(path) ?? "");
    model.applyEdits(
      splices.map(({ start, end, insert }) => ({ range: positions.rangeOf(start, end), text: insert })),
    );
    // An edit of the BOM, or of half a line end, has no range in a model.
    if (model.getValue() !== wanted) model.setValue(text);
  }
  mirroring = false;
  change.removed?.forEach(dropModel);
}

export function startModels(): void {
  onChange(mirror);
  onProjectOpened(() => [...models.keys()].forEach(dropModel));
}
