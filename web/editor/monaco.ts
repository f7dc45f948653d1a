// Monaco with only the languages that a project holds. Each one's grammar loads with its first file.

import * as monaco from "monaco-editor/editor";
import EditorWorker from "monaco-editor/editor/editor.worker?worker";
import "monaco-editor/features/register.all";
import "monaco-editor/languages/definitions/dockerfile/register";
import "monaco-editor/languages/definitions/ini/register";
import "monaco-editor/languages/definitions/javascript/register";
import "monaco-editor/languages/definitions/markdown/register";
import "monaco-editor/languages/definitions/python/register";
import "monaco-editor/languages/definitions/shell/register";
import "monaco-editor/languages/definitions/sql/register";
import "monaco-editor/languages/definitions/typescript/register";
import "monaco-editor/languages/definitions/yaml/register";
import { typescriptDefaults } from "monaco-editor/languages/features/typescript/register";
import { compilerOptions } from "../../core/types/compiler-options.ts";
import TypesWorker from "./types-worker.ts?worker";

export function configureMonaco(): void {
  globalThis.MonacoEnvironment = {
    getWorker: (_id, label) => (label === "typescript" ? new TypesWorker() : new EditorWorker()),
  };

  typescriptDefaults.setCompilerOptions(
    compilerOptions("file:///") as Parameters<typeof typescriptDefaults.setCompilerOptions>[0],
  );
  typescriptDefaults.setEagerModelSync(true);
  // Errors and their fixes come through `type-check.ts`, so that they are the ones that `dagwright check` gives.
  typescriptDefaults.setModeConfiguration({
    ...typescriptDefaults.modeConfiguration,
    diagnostics: false,
    codeActions: false,
    inlayHints: false,
    // Format is Prettier's.
    documentRangeFormattingEdits: false,
  });
}

export { monaco };
