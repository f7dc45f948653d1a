import type { ImportDeclaration } from "@babel/types";
import { dirname, relative } from "pathe";
import { OLD_SDK_PACKAGE, SDK_PACKAGE, sdkModuleOf } from "../../../../sdk/package.ts";
import { freeName } from "../../../free-name.ts";
import { reachableFrom } from "../../../project/entries.ts";
import { isPackageFile, isRelative, isScript, resolveImport } from "../../../project/resolve.ts";
import { importedName } from "../../../source/module-links.ts";
import type { ParsedFile } from "../../../source/parse.ts";
import type { TextEdit } from "../../../source/text-edit.ts";
import { insertAt } from "../../../source/text-edit.ts";
import { keyName } from "../../../source/walk.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { isTaken } from "../syntax/identifiers.ts";
import { append } from "../syntax/lists.ts";
import { printBraces, printString } from "../syntax/print.ts";
import { type Binding, bindingOf, referencesTo } from "../syntax/scope.ts";
import { below, is, rootOf, type Spot, statementAt, statementOf, textOf } from "../syntax/spot.ts";
import { insertAfter, startWithComments } from "../syntax/statements.ts";
import { styleOf } from "../syntax/style.ts";
import { lineStartOf } from "../syntax/text.ts";

/** How to write something at a place, and the edits that make that work. */
export interface Reference {
  text: string;
  edits: TextEdit[];
}

export function importsOf(file: ParsedFile): Spot<ImportDeclaration>[] {
  const root = rootOf(file);
  return file.program.body.flatMap((node) =>
    node.type === "ImportDeclaration" ? [{ file, node, parent: root }] : [],
  );
}

export function importedFile(
  draft: ScriptDraft,
  from: ParsedFile,
  specifier: string,
): ParsedFile | undefined {
  const path = resolveImport(draft.files, from.path, specifier);
  return path !== undefined && isScript(path) && !isPackageFile(path) ? draft.file(path) : undefined;
}

/** The files of the project that the Dag's entry runs. */
export function filesInUse(draft: ScriptDraft): ParsedFile[] {
  const files = new Set([draft.file(draft.dag.entry)]);
  for (const file of files) {
    for (const node of file.program.body) {
      const isRun = "source" in node && node.source && (node as ImportDeclaration).importKind !== "type";
      const next = isRun && importedFile(draft, file, node.source!.value);
      if (next) files.add(next);
    }
  }
  return [...files];
}

function exportedBinding(
  draft: ScriptDraft,
  file: ParsedFile | undefined,
  name: string,
  seen: Set<ParsedFile>,
): Binding | undefined {
  if (!file || seen.has(file)) return undefined;
  seen.add(file);
  const root = rootOf(file);
  const own = bindingOf(name, root);
  if (own && exportedName(own) === name) return definitionOf(draft, own, seen);
  for (const node of file.program.body) {
    let found: Binding | undefined;
    if (node.type === "ExportAllDeclaration") {
      found = exportedBinding(draft, importedFile(draft, file, node.source.value), name, seen);
    } else if (node.type === "ExportDefaultDeclaration" && name === "default") {
      const local = keyName((node.declaration as { id?: never }).id ?? node.declaration);
      found = local === undefined ? undefined : bindingOf(local, root);
    } else if (node.type === "ExportNamedDeclaration") {
      const specifier = node.specifiers.find(({ exported }) => keyName(exported) === name);
      if (specifier?.type !== "ExportSpecifier") continue;
      const local = keyName(specifier.local)!;
      found = node.source
        ? exportedBinding(draft, importedFile(draft, file, node.source.value), local, seen)
        : bindingOf(local, root);
    }
    if (found) return definitionOf(draft, found, seen);
  }
  return undefined;
}

/** Follows an import to the declaration in the project that it stands for. */
export function definitionOf(draft: ScriptDraft, binding: Binding, seen = new Set<ParsedFile>()): Binding {
  const { declaration } = binding;
  const statement = declaration.parent;
  if (!is(statement, "ImportDeclaration")) return binding;
  const file = importedFile(draft, declaration.file, statement.node.source.value);
  const name = importedName(declaration.node as ImportDeclaration["specifiers"][number]);
  return exportedBinding(draft, file, name, seen) ?? binding;
}

/** Whether a binding's name stands for the same thing at another place. */
export function holdsAt(draft: ScriptDraft, binding: Binding, at: Spot): boolean {
  const there = bindingOf(binding.name, at);
  if (!there) return false;
  const [a, b] = [binding, there].map((each) => definitionOf(draft, each).declaration) as [Spot, Spot];
  if (!is(a.parent, "ImportDeclaration") || !is(b.parent, "ImportDeclaration")) return a.node === b.node;
  return a.parent.node.source.value === b.parent.node.source.value && textOf(a) === textOf(b);
}

export function exportedName(binding: Binding): string | undefined {
  if (!is(binding.scope, "Program")) return undefined;
  const statement = statementOf(binding.declaration);
  if (is(statement, "ExportNamedDeclaration")) return binding.name;
  if (is(statement, "ExportDefaultDeclaration")) return "default";
  for (const { parent } of referencesTo(binding)) {
    if (is(parent, "ExportSpecifier")) return keyName(parent.node.exported);
    if (is(parent, "ExportDefaultDeclaration")) return "default";
  }
  return undefined;
}

/** The imports in one file that stand for a binding of another. */
function importsOfBinding(draft: ScriptDraft, file: ParsedFile, binding: Binding): Binding[] {
  return importsOf(file)
    .flatMap((statement) => statement.node.specifiers.map(({ local }) => bindingOf(local.name, statement)!))
    .filter((each) => {
      const { name, declaration } = definitionOf(draft, each);
      return name === binding.name && declaration.node === binding.declaration.node;
    });
}

export function importersOf(draft: ScriptDraft, binding: Binding): Binding[] {
  if (exportedName(binding) === undefined) return [];
  return filesInUse(draft).flatMap((file) => importsOfBinding(draft, file, binding));
}

/** Every use of a binding, in any file. Exporting it is not a use. */
export function usesOf(draft: ScriptDraft, binding: Binding): Spot[] {
  return [binding, ...importersOf(draft, binding)]
    .flatMap(referencesTo)
    .filter(({ parent }) => !is(parent, "ExportSpecifier"));
}

/** Its ending is that of the files' other imports from the project. */
export function specifierFor(draft: ScriptDraft, from: ParsedFile, to: ParsedFile): string {
  const written = [from, to]
    .flatMap(importsOf)
    .filter(({ file, node }) => importedFile(draft, file, node.source.value))
    .map(({ node }) => node.source.value)
    .sort((a, b) => Number(isRelative(b)) - Number(isRelative(a)))[0];
  const ending = written ? (/\.m?([jt])s$/.exec(written)?.[1] ?? "") : "j";
  const path = relative(`/${dirname(from.path)}`, `/${to.path}`).replace(
    /\.(m?)([jt])s$/,
    (whole: string, m: string, own: string) => (own === "j" ? whole : ending && `.${m}${ending}s`),
  );
  return isRelative(path) ? path : `./${path}`;
}

export function addImportLine(file: ParsedFile, clause: string, specifier: string): TextEdit {
  const { semicolon, lineEnd } = styleOf(file);
  const code = `import ${clause} from ${printString(file, specifier)}${semicolon}`;
  const imports = importsOf(file);
  const last =
    imports.findLast(({ node }) => isRelative(specifier) || !isRelative(node.source.value)) ?? imports.at(-1);
  if (last) return insertAfter(last, code);
  const start =
    file.program.body.length > 0 ? startWithComments(statementAt(rootOf(file), 0)) : lineStartOf(file, 0);
  return insertAt(file, start, code + lineEnd + lineEnd);
}

function addImport(
  at: Spot,
  name: string,
  wanted: string,
  specifier: string,
  isType: boolean,
  existing: Spot<ImportDeclaration>[],
): Reference {
  const { file } = at;
  const text = freeName(wanted, "", (each) => isTaken(each, rootOf(file)) || bindingOf(each, at));
  const item = text === name ? name : `${name} as ${text}`;
  const lists = existing.filter(({ node }) => node.specifiers.at(-1)?.type === "ImportSpecifier");
  const typeList = isType ? lists.find(({ node }) => node.importKind === "type") : undefined;
  const list = typeList ?? lists.find(({ node }) => node.importKind !== "type");
  if (list) return { text, edits: append(list, isType && !typeList ? `type ${item}` : item) };
  return {
    text,
    edits: [addImportLine(file, `${isType ? "type " : ""}${printBraces(file, [item])}`, specifier)],
  };
}

function isUsableAt(local: string, at: Spot, isType: boolean): boolean {
  const declaration = bindingOf(local, at)?.declaration;
  if (!is(declaration?.parent, "ImportDeclaration")) return false;
  return (
    isType ||
    ![declaration.node, declaration.parent.node].some(
      (node) => "importKind" in node && node.importKind === "type",
    )
  );
}

function throughNamespace(
  imports: Spot<ImportDeclaration>[],
  name: string,
  at: Spot,
  isType: boolean,
): Reference | undefined {
  const namespace = imports
    .flatMap(({ node }) => node.specifiers)
    .find(({ type, local }) => type === "ImportNamespaceSpecifier" && isUsableAt(local.name, at, isType));
  return namespace && { text: `${namespace.local.name}.${name}`, edits: [] };
}

/** The SDK has two package names, and a project installs one: that which the file uses, else the first that another does. */
export function sdkPackageFor(draft: ScriptDraft, file: ParsedFile): string {
  const others = [...new Set(draft.evaluation.sites.map((site) => site.file))].filter(isScript);
  for (const path of [file.path, ...others])
    for (const { value } of importsOf(draft.file(path)).map(({ node }) => node.source))
      if (sdkModuleOf(value)) return value.startsWith(OLD_SDK_PACKAGE) ? OLD_SDK_PACKAGE : SDK_PACKAGE;
  return SDK_PACKAGE;
}

/** Names an export of the SDK. */
export function sdkName(
  draft: ScriptDraft,
  at: Spot,
  name: string,
  module: "root" | "hitl" = "root",
  isType = false,
): Reference {
  const imports = importsOf(at.file).filter(({ node }) => sdkModuleOf(node.source.value) === module);
  const sdk = sdkPackageFor(draft, at.file);
  return packageName(at, name, module === "root" ? sdk : `${sdk}/${module}`, isType, imports);
}

/** Names an export of a package. `imports` are the file's own of that package. */
export function packageName(
  at: Spot,
  name: string,
  specifier: string,
  isType = false,
  imports = importsOf(at.file).filter(({ node }) => node.source.value === specifier),
): Reference {
  const known = imports
    .flatMap(({ node }) => node.specifiers)
    .find((each) => importedName(each) === name && isUsableAt(each.local.name, at, isType));
  if (known) return { text: known.local.name, edits: [] };
  return throughNamespace(imports, name, at, isType) ?? addImport(at, name, name, specifier, isType, imports);
}

/** A value goes in an `export { … }` list, so that removing the edge that needed it can take it out again. */
function addExport({ name, scope, declaration }: Binding): TextEdit[] {
  const { file } = scope;
  if (is(declaration, "TSInterfaceDeclaration", "TSTypeAliasDeclaration"))
    return [insertAt(file, declaration.node.start!, "export ")];
  const last = below(scope, file.program.body.at(-1)!);
  const isList = is(last, "ExportNamedDeclaration") && last.node.specifiers.length > 0 && !last.node.source;
  if (isList && last.node.exportKind !== "type") return append(last, name);
  const code = `export ${printBraces(file, [name])}${styleOf(file).semicolon}`;
  return [insertAfter(last, code, true)];
}

export function imports(draft: ScriptDraft, importer: ParsedFile, imported: ParsedFile): boolean {
  return reachableFrom(draft.files, importer.path).has(imported.path);
}

/** Names a binding at a place, exporting and importing it if need be. It never closes an import cycle. */
export function bindingAt(
  draft: ScriptDraft,
  binding: Binding,
  at: Spot,
  isType = false,
): Reference | undefined {
  const source = binding.scope.file;
  if (source.path === at.file.path) {
    return bindingOf(binding.name, at)?.scope.node === binding.scope.node
      ? { text: binding.name, edits: [] }
      : undefined;
  }
  if (!is(binding.scope, "Program")) return undefined;
  const known = importsOfBinding(draft, at.file, binding).find(({ name }) => isUsableAt(name, at, isType));
  if (known) return { text: known.name, edits: [] };
  if (!isType && imports(draft, source, at.file)) return undefined;
  const exported = exportedName(binding);
  const name = exported ?? binding.name;
  const existing = importsOf(at.file).filter(
    ({ node }) => resolveImport(draft.files, at.file.path, node.source.value) === source.path,
  );
  const { text, edits } =
    throughNamespace(existing, name, at, isType) ??
    addImport(at, name, binding.name, specifierFor(draft, at.file, source), isType, existing);
  return { text, edits: exported === undefined ? [...addExport(binding), ...edits] : edits };
}
