// Picks real code from installed packages. TypeScript's parser does the picking, so that ours is not its own judge.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { shuffled } from "../sampling.ts";

const LARGEST_FILE = 60_000;
const LARGEST_FUNCTION = 6_000;
const FUNCTIONS_PER_FILE = 8;

export const pick = (items, random) => items[Math.floor(random() * items.length)];

/** The scripts in some node_modules folders, TypeScript twice as often as JavaScript while it lasts. */
export function* sampleFiles(folders, random) {
  const all = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .map((path) => path.replaceAll("\\", "/"))
      .sort()
      .flatMap((inFolder) => {
        const [, name, path] =
          /^((?:.*node_modules\/)?(?:@[^/]+\/)?[^./][^/]*)\/(.*\.m?[jt]s)$/.exec(inFolder) ?? [];
        return path && !/\.d\.m?ts$/.test(path) ? [{ root: join(folder, name), path, name: inFolder }] : [];
      }),
  );
  const [typed, plain] = ["ts", "js"].map((end) =>
    shuffled(
      all.filter(({ path }) => path.endsWith(end)),
      random,
    ),
  );
  while (typed.length + plain.length > 0) {
    for (const file of [typed.pop(), typed.pop(), plain.pop()].filter(Boolean)) {
      const stats = statSync(join(file.root, file.path));
      if (stats.isFile() && stats.size <= LARGEST_FILE)
        yield { ...file, text: readFileSync(join(file.root, file.path), "utf8") };
    }
  }
}

export const treeOf = ({ path, text }) => ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);

const parametersOf = ({ parameters }) => parameters.filter(({ name }) => name.getText() !== "this");

/** The text from `start` on. The SDK refuses a handler with a second parameter, unless that has a default. */
function withOneParameter(node, start) {
  const { text } = node.getSourceFile();
  const [, second] = parametersOf(node);
  if (!second || second.initializer || second.dotDotDotToken) return text.slice(start, node.end);
  const type = second.type ? `: ${second.type.getText()}` : "";
  return `${text.slice(start, second.name.end)}${type} = undefined${text.slice(second.end, node.end)}`;
}

/** Any function or method, as an expression. */
function expressionOf(node) {
  if (ts.isArrowFunction(node) || ts.isFunctionExpression(node))
    return withOneParameter(node, node.getStart());
  const isAsync = node.modifiers?.some(({ kind }) => kind === ts.SyntaxKind.AsyncKeyword);
  const rest = withOneParameter(node, (node.typeParameters ?? node.parameters).pos - 1);
  return `${isAsync ? "async " : ""}function${node.asteriskToken ? "*" : ""} ${rest}`;
}

/** The keys that its first parameter takes apart. */
function inputsOf(node) {
  const pattern = parametersOf(node)[0]?.name;
  if (!pattern || !ts.isObjectBindingPattern(pattern)) return [];
  return pattern.elements.flatMap((each) =>
    each.dotDotDotToken ? [] : ((each.propertyName ?? each.name).text ?? []),
  );
}

export function sampleFunctions(file, random) {
  const tree = treeOf(file);
  const nodes = [tree];
  for (const node of nodes) node.forEachChild((child) => void nodes.push(child));
  const functions = nodes.filter(
    (node) => ts.isFunctionLike(node) && node.body && node.getWidth() <= LARGEST_FUNCTION,
  );
  return shuffled(functions, random)
    .slice(0, FUNCTIONS_PER_FILE)
    .map((node) => ({
      name: `${file.name}:${tree.getLineAndCharacterOfPosition(node.getStart()).line + 1}`,
      extension: file.path.slice(-2),
      code: expressionOf(node),
      inputs: inputsOf(node),
    }));
}

/** A package's files as a project's own, with `changed` laid over them. */
export function packageFiles(root, changed = {}) {
  return {
    keys: () => Object.keys(changed),
    get(path) {
      if (Object.hasOwn(changed, path)) return changed[path];
      const isSource = !path.includes("node_modules") && !/^(?:\.\.|tsconfig)/.test(path);
      try {
        return isSource ? readFileSync(join(root, path), "utf8") : undefined;
      } catch {
        return undefined;
      }
    },
  };
}
