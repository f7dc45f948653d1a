// Changes of one thing in a file, and changes of nothing but its looks. Our own parsers have no part in finding them.

import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";
import ts from "typescript";

const pyodide = await loadPyodide({ env: { PYTHONWARNINGS: "ignore" } });
pyodide.FS.writeFile("mutations.py", readFileSync(new URL("mutations.py", import.meta.url)));
const python = pyodide.pyimport("mutations");

const SWAPS = { "+": "-", "-": "+", "*": "/", "===": "!==", "<": ">", ">": "<", "&&": "||" };

const parsed = (path, text) => ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);

function variantOf(node) {
  if (ts.isStringLiteralLike(node)) return JSON.stringify(`${node.text}x`);
  if (ts.isNumericLiteral(node)) return `${Number(node.text) + 1}`;
  if (node.kind === ts.SyntaxKind.TrueKeyword) return "false";
  if (ts.isExpressionStatement(node)) return ";";
  return node.parent?.operatorToken === node && Object.hasOwn(SWAPS, node.getText())
    ? SWAPS[node.getText()]
    : undefined;
}

function inScript(path, text) {
  const nodes = [parsed(path, text)];
  for (const node of nodes)
    ts.forEachChild(node, (child) => {
      if (!ts.isTypeNode(child) && !ts.isImportDeclaration(child) && !ts.isExportDeclaration(child))
        nodes.push(child);
    });
  return nodes.flatMap((node) =>
    variantOf(node) ? { start: node.getStart(), end: node.end, insert: variantOf(node) } : [],
  );
}

function inPython(text) {
  const bytes = Buffer.from(text);
  const offsetOf = (at) => bytes.subarray(0, at).toString().length;
  return JSON.parse(python.mutations(text)).map(([start, end, insert]) => ({
    start: offsetOf(start),
    end: offsetOf(end),
    insert,
  }));
}

/** The last word of each line that has no comment. */
function inData(text) {
  return Array.from(text.matchAll(/^(?!.*(?:#|--)).*[a-z]{3}(?=["',;]*$)/gm), ({ index, 0: line }) => ({
    start: index + line.length,
    end: index + line.length,
    insert: "x",
  }));
}

export function mutationsOf(path, text) {
  return path.endsWith(".py") ? inPython(text) : path.endsWith(".ts") ? inScript(path, text) : inData(text);
}

/** The same file with other layout, quotes, comments and line ends. */
export function reformatted(path, text) {
  if (path.endsWith(".py")) return `# A new comment\n\n${python.reprinted(text)}\n`.replaceAll("\n", "\r\n");
  if (path.endsWith(".ts"))
    return `// A new comment\n${ts.createPrinter({ removeComments: true }).printFile(parsed(path, text))}`;
  if (path.endsWith(".json")) return JSON.stringify(JSON.parse(text), null, 7);
  return path.endsWith(".sql") ? text.replace(/\r?\n/g, "\r\n") : `# A new comment\n${text}`;
}
