// Quick fixes for what no intent covers: how a file imports the SDK, calls a task and serves its Dags.

import type { ImportDeclaration, Node, Statement, VariableDeclaration } from "@babel/types";
import { OLD_SDK_PACKAGE, SDK_PACKAGE, sdkModuleOf } from "../../sdk/package.ts";
import type { DagGraph, Evaluation, Site } from "../graph/graph.ts";
import type { Fix, Problem } from "../graph/problem.ts";
import { topologyOf } from "../graph/topology.ts";
import type { Files } from "../project/project.ts";
import { compileModule, findCalls } from "../source/compile.ts";
import { attempt } from "../source/own-failure.ts";
import { type ParsedFile, parseFile } from "../source/parse.ts";
import { insertAt } from "../source/text-edit.ts";
import { keyName } from "../source/walk.ts";

/** The names that these statements import from the SDK. */
export function sdkImports(statements: Statement[]): ImportDeclaration["specifiers"] {
  return statements
    .flatMap((each) =>
      each.type === "ImportDeclaration" &&
      each.importKind !== "type" &&
      sdkModuleOf(each.source.value) === "root"
        ? each.specifiers
        : [],
    )
    .filter(({ type }) => type === "ImportSpecifier");
}

function renamePackage({ file, start = 0, end = 0 }: Problem, files: Files): Fix | undefined {
  const [marked, quote] = /^(["']).*\1$/.exec(files.get(file)!.slice(start, end)) ?? [];
  if (!marked?.startsWith(quote + OLD_SDK_PACKAGE)) return undefined;
  const insert = marked.replace(OLD_SDK_PACKAGE, SDK_PACKAGE);
  return { title: `Import from ${insert}`, edits: [{ file, start, end, insert }] };
}

function callTask(dag: DagGraph, id: string, sites: Site[]): Fix | undefined {
  const { declared, inputs } = topologyOf(dag).tasks.get(id)!;
  const site = sites[declared[0]!];
  if (site?.runs !== 1) return undefined;
  return {
    title: `Call "${id}"`,
    edits: [insertAt({ path: site.file }, site.end, inputs.length > 0 ? "({})" : "()")],
  };
}

/** The top-level variable of the entry that holds a Dag. */
function bindingOf(
  file: ParsedFile,
  site: Site,
): { name: string; statement: VariableDeclaration } | undefined {
  if (site.file !== file.path) return undefined;
  for (const each of file.blocks[file.blockAt(site.start)]!.statements) {
    const statement = each.type === "ExportNamedDeclaration" ? each.declaration : each;
    if (statement?.type !== "VariableDeclaration") continue;
    const id = statement.declarations.find(
      ({ init }) => init?.start === site.start && init.end === site.end,
    )?.id;
    if (id?.type === "Identifier") return { name: id.name, statement };
  }
  return undefined;
}

function register({ path, text }: ParsedFile, name: string, statement: Node): Fix | undefined {
  const [bundle, another] = findCalls(
    compileModule(path, text),
    ({ type, callee }) => type === "NewExpression" && keyName(callee) === "Bundle",
  );
  if (!bundle || another || bundle.start! < statement.end! || text[bundle.end! - 1] !== ")") return undefined;
  const last = bundle.arguments.at(-1);
  const edit = last ? insertAt({ path }, last.end!, `, ${name}`) : insertAt({ path }, bundle.end! - 1, name);
  return { title: `Add ${name} to the Bundle`, edits: [edit] };
}

function serve({ path, text, blocks }: ParsedFile, name: string, statement: Node): Fix | undefined {
  const imported = sdkImports(
    blocks.flatMap((placed) =>
      placed.block.statements.some(({ type }) => type === "ImportDeclaration") ? placed.statements : [],
    ),
  );
  if (imported.length === 0) return undefined;
  const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
  const line = `await new Bundle(${name}).serve()${text[statement.end! - 1] === ";" ? ";" : ""}`;
  const edits = [
    insertAt({ path }, text.length, `${text.endsWith("\n") ? "" : lineEnd}${lineEnd}${line}${lineEnd}`),
  ];
  if (!imported.some(({ local }) => local.name === "Bundle"))
    edits.push(insertAt({ path }, imported[0]!.start!, "Bundle, "));
  return { title: "Serve it in a Bundle", edits };
}

function textFix(problem: Problem, { dags, sites }: Evaluation, files: Files): Fix | undefined {
  const { code, task } = problem;
  if (code === "absent-api") return renamePackage(problem, files);
  if (code !== "never-called" && code !== "never-served" && code !== "never-registered") return undefined;
  const dag = dags.find(({ id }) => id === problem.dag);
  if (!dag) return undefined;
  if (code === "never-called") return callTask(dag, task!, sites);
  const file = parseFile(dag.entry, files.get(dag.entry)!);
  const site = sites[dag.declared[0]!];
  const binding = site && bindingOf(file, site);
  return binding && (code === "never-served" ? serve : register)(file, binding.name, binding.statement);
}

/** The evaluation's problems, each with a fix if one can be made. */
export function withTextFixes(evaluation: Evaluation, files: Files): Problem[] {
  const failures: Problem[] = [];
  const problems = evaluation.problems.map((problem) => {
    const job = `work out a fix for ${problem.code}`;
    const fix = attempt(job, problem, failures, () => textFix(problem, evaluation, files));
    return fix ? { ...problem, fix } : problem;
  });
  return problems.concat(failures);
}
