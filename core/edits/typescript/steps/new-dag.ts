import { isScript } from "../../../project/resolve.ts";
import type { ParsedFile } from "../../../source/parse.ts";
import type { TextEdit } from "../../../source/text-edit.ts";
import { insertAt } from "../../../source/text-edit.ts";
import type { Step } from "../../step.ts";
import type { Attempt, Attempts } from "../../writer.ts";
import {
  addImportLine,
  imports,
  importsOf,
  sdkName,
  sdkPackageFor,
  specifierFor,
} from "../naming/imports.ts";
import { isFinal } from "../naming/new-statement.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { isTaken, variableName } from "../syntax/identifiers.ts";
import { append } from "../syntax/lists.ts";
import { printBraces, printJson, printString } from "../syntax/print.ts";
import { spotsOfText } from "../syntax/scope.ts";
import { type Call, indexIn, is, rootOf, statementAt } from "../syntax/spot.ts";
import { startWithComments } from "../syntax/statements.ts";
import { styleOf } from "../syntax/style.ts";

function bundleIn(file: ParsedFile): Call | undefined {
  return spotsOfText(file, "Bundle")
    .map(({ parent }) => (is(parent, "MemberExpression") ? parent.parent : parent))
    .find((spot) => is(spot, "NewExpression"));
}

/** Adds paragraphs at the end of a file. */
function appendTo(file: ParsedFile, paragraphs: string[], lineEnd: string): TextEdit {
  const breaks = /(?:\r\n?|\n){0,2}$/.exec(file.text.slice(-4))![0].length / lineEnd.length;
  const gap = file.text.trim() === "" ? "" : lineEnd.repeat(Math.max(2 - breaks, 0));
  return insertAt(file, file.text.length, gap + paragraphs.join(lineEnd + lineEnd) + lineEnd);
}

function write(
  draft: ScriptDraft,
  { id, options }: Step<"new-dag">,
  file: ParsedFile,
  entry: ParsedFile,
): Attempt {
  const root = rootOf(file);
  // A new file is written like the one that serves it.
  const model = file.text === "" ? entry : file;
  const { semicolon, lineEnd } = styleOf(model);
  const bundle = bundleIn(file) ?? bundleIn(entry);
  const isServedHere = bundle ? bundle.file === file : entry === file;
  const isUsed = (name: string): boolean => isTaken(name, root) || isTaken(name, bundle ?? rootOf(entry));
  const name = variableName(isUsed("dag") || !isServedHere ? id : "dag", "dag", isUsed);
  // Beside Dags that nothing serves, a bundle of this one alone would hide them from Airflow.
  const serves = !bundle && isServedHere && draft.evaluation.dags.every((dag) => dag.entry !== file.path);
  const needed = serves ? ["Bundle", "Dag"] : ["Dag"];
  const isBlank = importsOf(file).length === 0;
  const names = needed.map((each) => (isBlank ? { text: each, edits: [] } : sdkName(draft, root, each)));
  const edits = names.flatMap((each) => each.edits);
  const declaration = `${isServedHere ? "" : "export "}const ${name} = new ${names.at(-1)!.text}(${printString(model, id)}, ${printJson(model, options)})${semicolon}`;
  const paragraphs = serves
    ? [declaration, `await new ${names[0]!.text}(${name}).serve()${semicolon}`]
    : [declaration];
  if (isBlank && file.program.body.length > 0)
    edits.push(addImportLine(file, printBraces(file, needed), sdkPackageFor(draft, file)));
  else if (isBlank)
    paragraphs.unshift(
      `import ${printBraces(model, needed)} from ${printString(model, sdkPackageFor(draft, file))}${semicolon}`,
    );

  const end =
    bundle?.file === file
      ? indexIn(root, bundle.node)
      : file.program.body.findIndex((_, index) => isFinal(statementAt(root, index)));
  edits.push(
    end < 0
      ? appendTo(file, paragraphs, lineEnd)
      : insertAt(file, startWithComments(statementAt(root, end)), declaration + lineEnd + lineEnd),
  );
  if (bundle) edits.push(...append(bundle, name));
  const server = bundle?.file ?? entry;
  if (server !== file) {
    if (file.text !== "" && imports(draft, file, server)) return { edits: [] };
    edits.push(addImportLine(server, printBraces(server, [name]), specifierFor(draft, server, file)));
  }
  return { edits };
}

/** Declares a Dag in a file, which need not exist, and adds it to the bundle that `entry` serves. */
export function newDag(draft: ScriptDraft, step: Step<"new-dag">): Attempts {
  const file = draft.file(step.file);
  const entries = step.entries.filter(isScript);
  const serving = entries.map((entry) => draft.file(entry)).find(bundleIn);
  return [write(draft, step, file, entries.includes(step.file) ? file : (serving ?? file))];
}
