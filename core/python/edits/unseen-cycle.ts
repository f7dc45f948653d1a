// Finds the edges that only another environment draws.

import type { Refusal } from "../../edits/outcome.ts";
import { culpritOfCycle, cycleElsewhere, type End, type Link } from "../../edits/proof/unseen-cycle.ts";
import type { Step } from "../../edits/step.ts";
import { isPython } from "../../project/paths.ts";
import { chainAt, isLabel, isShift } from "./chains.ts";
import { comesFromOutside, isChoice, refuseAt } from "./guards.ts";
import { assignedValue, bindersOf } from "./scopes.ts";
import { ancestry, calleeName, type PyNode, type PythonDraft, stringOf, textOf } from "./syntax.ts";

function unseenLinks(source: PythonDraft): Link<PyNode>[] {
  const links: Link<PyNode>[] = [];
  const link = (starts: End[], ends: End[], unseen: PyNode): void => {
    for (const from of starts) for (const to of ends) links.push({ from, to, unseen });
  };
  const varies = (node: PyNode): boolean => {
    const decider = node.node === "BoolOp" ? node : node.test;
    return decider !== undefined && comesFromOutside(source, decider);
  };

  function endsOf(node: PyNode, hops = 8): End[] {
    if (hops === 0) return [];
    const follow = (parts: PyNode[]): End[] => parts.flatMap((part) => endsOf(part, hops - 1));
    if (node.id) return follow(bindersOf(node).flatMap((binder) => assignedValue(binder) ?? []));
    if (isShift(node)) return follow([node.right!]);
    if (node.node !== "Call") return follow(node.children.filter((each) => each !== node.test));
    if (calleeName(node) === "get_task") return node.args!.flatMap((each) => stringOf(each) ?? []);
    if (source.holdsSite(node)) return source.declaredBy(node);
    link(follow([...node.args!, ...node.keywords!]), [node], node);
    return [node];
  }

  const paths = new Set(source.draft.evaluation.sites.map(({ file }) => file).filter(isPython));
  for (const node of [...paths].flatMap((path) => source.nodesOf(path))) {
    const chain = isShift(node) ? { operands: [node.left!, node.right!] } : chainAt(node);
    if (!chain) continue;
    const isUnseen = ancestry(node).some(varies) && source.runsOf(node) === 0;
    if (!isUnseen && !chain.operands.some((each) => isChoice(each) && varies(each))) continue;
    const operands = chain.operands.map((each) => (each.right && isLabel(each.right) ? each.left! : each));
    const ends = operands.filter((each) => !isLabel(each)).map((each) => endsOf(each));
    if (node.op === "LShift" || calleeName(node) === "set_upstream") ends.reverse();
    for (const [at, next] of ends.slice(1).entries()) link(ends[at]!, next, node);
  }
  return links;
}

/** `next` has the edges that the steps draw. */
export function whyCycleElsewhere(
  source: PythonDraft,
  next: PythonDraft,
  steps: Step[],
): Refusal | undefined {
  const culprit = culpritOfCycle(source.draft.dag, next.draft.dag, steps, () => unseenLinks(source));
  return (
    culprit && refuseAt(culprit, "conditional", cycleElsewhere(`\`${textOf(culprit).split(/[\r\n]/)[0]}\``))
  );
}
