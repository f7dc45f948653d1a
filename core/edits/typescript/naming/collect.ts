import type { Target } from "../../draft.ts";
import { type Attempt, preparation } from "../../writer.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { freshName } from "../syntax/identifiers.ts";
import { printString } from "../syntax/print.ts";
import { type Binding, declaredBy } from "../syntax/scope.ts";
import { encloses, indexIn, rootOf, type Spot, statementAt, statementOf } from "../syntax/spot.ts";
import { insertAfter, insertBefore, standsApart } from "../syntax/statements.ts";
import { styleOf } from "../syntax/style.ts";
import { type Reference, sdkName } from "./imports.ts";

function typeOf(draft: ScriptDraft, target: Target, at: Spot): Reference {
  if (target === null) return sdkName(draft, at, "Dag", "root", true);
  const kind = draft.task(target)?.kind ?? "taskGroup";
  if (kind !== "if" && kind !== "switch" && kind !== "taskGroup")
    return sdkName(draft, at, "TaskRef", "root", true);
  // Version 1.0.0 does not export the types of groups and deciders.
  const { text, edits } = sdkName(draft, at, "Dag", "root", true);
  return { text: `ReturnType<${text}[${printString(at.file, kind)}]>`, edits };
}

function keyOf(draft: ScriptDraft, target: Target, name: string): string {
  if (target === null) return `${name}.dagId`;
  const id = `${name}.${draft.task(target) ? "taskId" : "groupId"}`;
  const isInOtherDag = draft.evaluation.dags.some(
    (dag) => dag !== draft.dag && [...dag.tasks, ...dag.groups].some((node) => node.id === target),
  );
  return isInOtherDag ? `\`\${${name}.dagId}/\${${id}}\`` : id;
}

/** Keeps what a loop or function holds in a local variable in a map, where other code can find it by id. */
export function collect(draft: ScriptDraft, target: Target, holder: Binding): Attempt {
  const root = rootOf(holder.scope.file);
  const { semicolon, lineEnd, isTyped } = styleOf(root.file);
  const calls = draft.calls(draft.traceOf(target)).filter((call) => encloses(root, call));
  const first = Math.min(...calls.map(({ node }) => indexIn(root, node)));
  const map = freshName(root, `${holder.name} by id`, "map");
  const user = statementAt(root, first);
  const isDefinition = declaredBy(user.node).some(([, { type }]) => /^(?:Class|Function)/.test(type));
  const gap = isDefinition && standsApart(user) ? lineEnd : "";
  const type = isTyped ? typeOf(draft, target, root) : undefined;
  return preparation([
    ...(type?.edits ?? []),
    insertBefore(user, `const ${map} = new Map${type ? `<string, ${type.text}>` : ""}()${semicolon}${gap}`),
    insertAfter(
      statementOf(holder.declaration),
      `${map}.set(${keyOf(draft, target, holder.name)}, ${holder.name})${semicolon}`,
    ),
  ]);
}
