// Hands completion and help for Python to Monaco. It loads with the first Python file.

import { PythonText } from "../../../core/python/text.ts";
import type { Model } from "../models.ts";
import { monaco } from "../monaco.ts";
import { helpAt, signatureAt } from "./calls.ts";
import { completionsAt } from "./completions.ts";

const read = new WeakMap<Model, { version: number; file: PythonText }>();

/** The model's text and not the file's, so that offsets are the model's. */
function fileOf(model: Model): PythonText {
  const version = model.getVersionId();
  if (read.get(model)?.version !== version)
    read.set(model, { version, file: new PythonText("", model.getValue()) });
  return read.get(model)!.file;
}

const markdown = (value?: string): monaco.IMarkdownString | undefined => (value ? { value } : undefined);

function provideCompletionItems(
  model: Model,
  position: monaco.Position,
  { triggerCharacter }: monaco.languages.CompletionContext,
): monaco.languages.CompletionList {
  const line = model.getLineContent(position.lineNumber).slice(0, position.column - 1);
  if (triggerCharacter === " " && !/(?:\{\{|\bimport) $/.test(line)) return { suggestions: [] };
  const { Module, Class, Field, EnumMember } = monaco.languages.CompletionItemKind;
  const kinds = { module: Module, name: Class, argument: Field, value: EnumMember };
  const rangeOf = (start: number, end: number): monaco.Range =>
    monaco.Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end));
  const offset = model.getOffsetAt(position);
  const suggestions = completionsAt(fileOf(model), offset).map(
    ({ label, kind, insert = label, start, detail, help, also }, index) => ({
      label: { label, description: detail },
      kind: kinds[kind],
      insertText: insert,
      range: rangeOf(start, offset),
      sortText: String(index).padStart(3, "0"),
      documentation: markdown(help),
      additionalTextEdits: also && [{ range: rangeOf(also.start, also.end), text: also.insert }],
    }),
  );
  // What is offered depends on how much of a name is typed.
  return { suggestions, incomplete: true };
}

export function providePythonHelp(): void {
  const { languages } = monaco;
  languages.registerCompletionItemProvider("python", {
    triggerCharacters: [".", "@", '"', "'", " "],
    provideCompletionItems,
  });
  languages.registerHoverProvider("python", {
    provideHover(model, position) {
      const word = model.getWordAtPosition(position);
      if (!word) return undefined;
      const start = model.getOffsetAt({ lineNumber: position.lineNumber, column: word.startColumn });
      const help = markdown(helpAt(fileOf(model), start, start + word.word.length));
      return help && { contents: [help] };
    },
  });
  languages.registerSignatureHelpProvider("python", {
    signatureHelpTriggerCharacters: ["(", ","],
    provideSignatureHelp(model, position) {
      const signature = signatureAt(fileOf(model), model.getOffsetAt(position));
      if (!signature) return undefined;
      const { label, help, active } = signature;
      const parameters = signature.parameters.map((each) => ({
        label: each.span,
        documentation: markdown(each.help),
      }));
      const signatures = [{ label, parameters, documentation: markdown(help) }];
      return { value: { signatures, activeSignature: 0, activeParameter: active }, dispose() {} };
    },
  });
}
