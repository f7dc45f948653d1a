import type { Node } from "@babel/types";
import { overlay } from "../../../project/project.ts";
import type { ParsedFile } from "../../../source/parse.ts";
import { applyEdits, insertAt } from "../../../source/text-edit.ts";
import type { Target } from "../../draft.ts";
import { type PathStep, PROBE } from "../../runner.ts";
import { forkAt } from "../guards/forks.ts";
import { originOf, sourcesOfField } from "../guards/origin.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { printAccess, printJson } from "../syntax/print.ts";
import {
  type Binding,
  bindingOf,
  declarationsIn,
  initialValueOf,
  isReassigned,
  occurrencesOf,
} from "../syntax/scope.ts";
import { ancestry, type Block, is, isBlock, textOf, unwrapped } from "../syntax/spot.ts";
import { styleOf } from "../syntax/style.ts";
import { buildingMethods, classOf, mayRead, thisAt } from "./fields.ts";

/** A way to a task that only a run can find, such as `charts[2]`. */
export interface Path {
  binding: Binding;
  /** The block in which the variable can be read. It ran once. */
  block: Block;
  steps: PathStep[];
}

const NOT_DATA = /^(?:Import|TS|Function|Class)/;

function variablesOf(block: Block): Binding[] {
  const scopes = block.parent && !isBlock(block.parent) ? [block, block.parent] : [block];
  const declared = scopes.flatMap(({ node }) =>
    [...declarationsIn(node)].flatMap(([name, { type }]) =>
      NOT_DATA.test(type) ? [] : [bindingOf(name, block)!],
    ),
  );
  const own = thisAt(block);
  return own && own.scope.node === block.parent!.node ? [...declared, own] : declared;
}

/** Runs the project once more to see which variables, around the calls that made it or in the methods that build its Dag, lead to a target. */
export async function findPaths(draft: ScriptDraft, target: Target): Promise<Path[]> {
  const around = [
    ...buildingMethods(draft),
    ...draft.calls(draft.traceOf(target)).flatMap(ancestry).filter(isBlock),
  ];
  const blocks = [...new Map<Node, Block>(around.map((block) => [block.node, block])).values()];
  const variables = blocks.map(variablesOf);
  const edits = blocks.map(({ file, node }, index) => {
    // The probe looks into plain objects only, so an instance hands over a copy of its fields.
    const readers = variables[index]!.map((each) =>
      classOf(draft, each) ? `() => ({ ...${each.name} })` : `() => ${each.name}`,
    );
    return insertAt(file, node.body[0]!.start!, `;${PROBE}(${index}, [${readers}]);`);
  });
  const files = overlay(draft.files, applyEdits(draft.files, edits));
  const found = await draft.runner.probe({ files, entry: draft.dag.entry, dagId: draft.dagId, target });
  return found
    .map(({ block, variable, steps }) => ({
      binding: variables[block]![variable]!,
      block: blocks[block]!,
      steps,
    }))
    .filter(({ binding }) => !isReassigned(binding))
    .filter(
      ({ binding, steps }) => !classOf(draft, binding) || mayRead(draft, binding, String(steps[0]!.key)),
    )
    .filter((path) => isSteady(draft, path));
}

/** False if the path may lead to another task once a file or the environment is different. */
function isSteady(draft: ScriptDraft, { binding, steps }: Path): boolean {
  const owner = classOf(draft, binding);
  const variable = owner ? [] : occurrencesOf(binding).slice(0, 1);
  if (steps.some(({ into }) => into === "array"))
    return originOf(draft, owner ? sourcesOfField(owner, String(steps[0]!.key)) : variable) === "code";
  const value = initialValueOf(binding);
  const fork = value && forkAt(unwrapped(value));
  return !fork || fork.sides.some((side) => draft.hasRun(side)) || draft.hasRun(fork.decider);
}

/** What follows the variable's name. A look-up that the compiler thinks may miss gets a `!`. */
export function printSteps(file: ParsedFile, { binding, steps }: Path): string {
  const sure = styleOf(file).isTyped ? "!" : "";
  const { declaration } = binding;
  const isRecord =
    is(declaration, "VariableDeclarator") &&
    /\bRecord<|\bfromEntries\b|\[\w+: string\]/.test(textOf(declaration));
  return steps
    .map(({ into, key }) => {
      if (into === "map") return `.get(${printJson(file, key)})${sure}`;
      return into === "array" ? `[${key}]${sure}` : printAccess(file, String(key)) + (isRecord ? sure : "");
    })
    .join("");
}
