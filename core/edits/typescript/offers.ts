// The project's functions that a task can be made from, as far as their syntax tells.

import type { Function as FunctionNode, Node } from "@babel/types";
import { declaredInputs, inputParameter, typeMembers } from "../../project/declared-inputs.ts";
import { unlessUnreadable } from "../../project/project.ts";
import { isPackageFile, isScript } from "../../project/resolve.ts";
import { unexported } from "../../source/bindings.ts";
import type { ParsedFile } from "../../source/parse.ts";
import { isFunction, keyName } from "../../source/walk.ts";
import type { Field } from "../fields.ts";
import { firstLine, ownPaths, type WritableOffer } from "../offer.ts";
import { exportedName } from "./naming/imports.ts";
import type { ScriptDraft } from "./script-draft.ts";
import { returnedBy } from "./steps/signature.ts";
import { printKey } from "./syntax/print.ts";
import { bindingOf } from "./syntax/scope.ts";
import { below, rootOf, type Spot, textOf } from "./syntax/spot.ts";

type Shape = Pick<WritableOffer, "kind" | "fields" | "takesId" | "calls">;
type Given = Map<string, string>;

const NOT_FOR_DAGS = /\.d\.m?ts$|\.config\./;
const ID_NAMES = /^(?:id|taskId|groupId|name)$/;

function typeOf(file: ParsedFile, node: Node | undefined): string {
  const { typeAnnotation } = (node ?? {}) as { typeAnnotation?: { typeAnnotation: Node } };
  const type = typeAnnotation?.typeAnnotation;
  return type ? file.text.slice(type.start!, type.end!).replace(/\s+/g, " ") : "";
}

function fieldOf(name: string, type: string, required: boolean): Field {
  const base = { name, required, hint: type || undefined };
  if (/^TaskRef\b/.test(type)) return { ...base, type: "task", takesResult: true };
  if (/^(["'])[^"'\\]*\1(?: \| \1[^"'\\]*\1)*$/.test(type))
    return { ...base, type: "text", choices: type.split(" | ").map((each) => each.slice(1, -1)) };
  return {
    ...base,
    type: type === "string" ? "text" : type === "number" || type === "boolean" ? type : "any",
  };
}

/** Those of a function's first parameter, if that is an object. */
function inputFields({ files }: ScriptDraft, { file, node }: Spot<FunctionNode>): Field[] {
  const annotation = (inputParameter(node) as { typeAnnotation?: Node } | undefined)?.typeAnnotation;
  const members = annotation ? typeMembers(files, { file, node: annotation }) : [];
  return Array.from(declaredInputs(files, { file, node }), ([name, isOptional]) => {
    const member = members.find((each) => keyName(each.node.key) === name);
    return fieldOf(name, member ? typeOf(member.file, member.node) : "", !isOptional);
  });
}

/** An object of the fields that have a value, and the words that are its keys. */
function objectOf(file: ParsedFile, fields: Field[], holeOf: (field: Field) => string | undefined) {
  const set = fields.filter(holeOf);
  return {
    code: set.length > 0 ? `{ ${set.map((field, at) => `$key${at}: $${holeOf(field)}`).join(", ")} }` : "{}",
    words: Object.fromEntries(set.map(({ name }, at) => [`key${at}`, printKey(file, name)])),
  };
}

function asHandler(draft: ScriptDraft, fn: Spot<FunctionNode>): Shape | undefined {
  const fields = inputFields(draft, fn).map((field) => ({ ...field, takesResult: true }));
  // A plain function with no inputs is more often a helper.
  const looksLikeOne = fn.node.async || draft.isHandler(fn) || fn.node.params[0]?.type === "ObjectPattern";
  if (!looksLikeOne || fn.node.params.length > (fields.length > 0 ? 1 : 0)) return undefined;
  return {
    kind: "handler",
    fields,
    takesId: true,
    calls(given) {
      const { code, words } = objectOf(fn.file, fields, ({ name }) => given.get(name));
      const inputs = fields.length > 0 ? code : "";
      return [{ code: `const $name = $dag.task($id, $callee, { $options })(${inputs});`, words }];
    },
  };
}

/** A function's parameters as a form. The Dag, and for a factory the task's id, are filled in unasked. */
function parametersOf(draft: ScriptDraft, fn: Spot<FunctionNode>, isFactory: boolean) {
  const { file, node } = fn;
  const objects = new Map<Node, Field[]>();
  const lists = node.params.map((param): Field[] => {
    const bare = param.type === "AssignmentPattern" ? param.left : param;
    const inner = inputFields(draft, { ...fn, node: { ...node, params: [param] } as FunctionNode });
    if (inner.length > 0 && objects.size === 0) return objects.set(param, inner).get(param)!;
    if (bare.type !== "Identifier") return [];
    return [fieldOf(bare.name, typeOf(file, bare), bare === param && !bare.optional)];
  });
  const all = lists.flat();
  const container = all.find(
    ({ name, hint = "" }) => /^(?:Dag|TaskGroupRef)\b/.test(hint) || (!hint && /^(?:dag|group)$/.test(name)),
  );
  const id = isFactory ? all.find(({ name, type }) => ID_NAMES.test(name) && type !== "number") : undefined;
  function argumentsFor(given: Given): { code: string; words: Record<string, string> } {
    const holeOf = (field: Field) =>
      field === container ? "dag" : field === id ? "id" : given.get(field.name);
    const words: Record<string, string> = {};
    const written = lists.map((fields, at) => {
      const param = node.params[at]!;
      if (!objects.has(param)) return fields[0] && holeOf(fields[0]) ? `$${holeOf(fields[0])}` : "undefined";
      const object = objectOf(file, fields, holeOf);
      Object.assign(words, object.words);
      return object.code === "{}" && param.type === "AssignmentPattern" ? "undefined" : object.code;
    });
    return { code: written.join(", ").replace(/(?:(?:^|, )undefined)+$/, ""), words };
  }
  return {
    fields: all.filter((each) => each !== container && each !== id),
    takesId: Boolean(id),
    argumentsFor,
  };
}

function shapeOf(draft: ScriptDraft, fn: Spot<FunctionNode>): Shape | undefined {
  const body = textOf(below(fn, fn.node.body));
  if (/\bnew (?:Dag|Bundle)\b|\.serve\(/.test(body) || fn.node.generator) return undefined;
  const results = returnedBy(fn);
  const isFactory = /\.(?:task|taskGroup|if|switch)(?:<.*>)?\(/.test(body);
  const makesHandler = results.length > 0 && results.every(({ node }) => isFunction(node));
  if (!isFactory && !makesHandler) return asHandler(draft, fn);
  if (fn.node.async) return undefined;
  const { fields, takesId, argumentsFor } = parametersOf(draft, fn, isFactory);
  return {
    kind: "factory",
    fields,
    takesId: takesId || !isFactory,
    calls(given) {
      const { code, words } = argumentsFor(given);
      const call = isFactory ? `$callee(${code})` : `$dag.task($id, $callee(${code}), { $options })`;
      if (results.length === 0) return [{ code: `${call};`, words }];
      // What it returns may still have to be called, with or without inputs.
      return ["", "()", "({})"].map((inputs) => ({ code: `const $name = ${call}${inputs};`, words }));
    },
  };
}

/** The functions at the top of a file, each with its name. */
function functionsOf(file: ParsedFile): [name: string, fn: FunctionNode, statement: Node][] {
  return file.program.body.flatMap((statement) => {
    const node = unexported(statement);
    if (node?.type === "FunctionDeclaration" && node.id) return [[node.id.name, node, statement]];
    if (node?.type !== "VariableDeclaration") return [];
    return node.declarations.flatMap(({ id, init }): [string, FunctionNode, Node][] =>
      id.type === "Identifier" && init && isFunction(init)
        ? [[id.name, init as FunctionNode, statement]]
        : [],
    );
  });
}

/** All the functions of the files that declare the Dag, and the exported ones of files that serve no bundle. */
export function offersFor(draft: ScriptDraft): WritableOffer[] {
  const { dag, evaluation } = draft;
  const declaring = (trace: number[]): string => evaluation.sites[trace.at(-1)!]?.file ?? dag.entry;
  const own = new Set([dag, ...dag.tasks].map(({ declared }) => declaring(declared)));
  const others = ownPaths(draft).filter(
    (path) => isScript(path) && !isPackageFile(path) && !NOT_FOR_DAGS.test(path),
  );
  return [...new Set([...own, ...others])].flatMap((path) => {
    const file = unlessUnreadable(() => draft.file(path));
    // Importing another entry would serve its bundle.
    if (!file || (!own.has(path) && file.text.includes(".serve("))) return [];
    const root = rootOf(file);
    return functionsOf(file).flatMap(([name, node, statement]) => {
      const isAtHand = own.has(path) || exportedName(bindingOf(name, root)!) !== undefined;
      const shape = isAtHand && shapeOf(draft, below(root, node) as Spot<FunctionNode>);
      const comment = file.comments.find(
        ({ end }) =>
          end! <= statement.start! && /^[ \t]*\r?\n?[ \t]*$/.test(file.text.slice(end!, statement.start!)),
      );
      return shape ? { name, from: path, summary: firstLine(comment?.value), ...shape } : [];
    });
  });
}
