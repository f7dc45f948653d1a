import { filePiece } from "../../code/named-files.ts";
import type { Root } from "../../code/pieces.ts";
import type { Surveyor } from "../../code/survey.ts";
import { stringsIn } from "../../code/task-code.ts";
import type { PyNode, PythonDraft } from "../edits/syntax.ts";
import { templateFinder } from "../template-files.ts";
import { argumentsWithCode } from "./arguments.ts";
import { PythonCode } from "./reader.ts";
import { bindersIn } from "./scopes.ts";
import { statementsIn } from "./statements.ts";
import { statementTokens } from "./tokens.ts";

/** What stands in a `with` is at the top too, and is marked as being in it. */
function tokensAtTop(block: PyNode[], around: string[] = []): string[][] {
  return block.flatMap((node) =>
    node.node === "With"
      ? tokensAtTop(node.body!, [...around, ...node.items!.flatMap(statementTokens)])
      : [statementTokens(node)].flatMap((tokens) => (tokens.length > 0 ? [[...around, ...tokens]] : [])),
  );
}

export function pythonSurveyor(source: PythonDraft): Surveyor {
  const code = new PythonCode(source);
  return {
    tokensOf(path) {
      const module = code.module(path);
      if (!module) return undefined;
      const variables = [...bindersIn(module)].filter(([, binders]) => binders[0]!.node === "Name");
      return { statements: tokensAtTop(module.body!), variables: new Set(variables.map(([name]) => name)) };
    },
    statementsOf(path) {
      const module = code.module(path);
      return module && statementsIn(module, source.draft.evaluation);
    },
    argumentsOf(dag, task) {
      const roots = new Map<string, Root>();
      if (dag.language !== "python") return roots;
      for (const [name, nodes] of argumentsWithCode(code, dag, task))
        roots.set(name, (lookup) => nodes.flatMap((node) => code.follow(node, lookup)));
      const find = templateFinder(code.files, dag.entry, dag.otherOptions?.template_searchpath);
      for (const [name, value] of Object.entries(task?.operator?.arguments ?? {})) {
        const templates = stringsIn(value).flatMap(find);
        if (templates.length > 0 && !roots.has(name))
          roots.set(name, () => templates.map((path) => filePiece(code.files, path)!));
      }
      return roots;
    },
  };
}
