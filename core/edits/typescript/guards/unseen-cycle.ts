// Finds the edges that only another environment draws.

import { addUnder } from "../../../lists-by-key.ts";
import { isScript } from "../../../project/resolve.ts";
import type { Refusal } from "../../outcome.ts";
import { culpritOfCycle, cycleElsewhere, type End, type Link } from "../../proof/unseen-cycle.ts";
import type { Step } from "../../step.ts";
import { definitionOf } from "../naming/imports.ts";
import { chainRoot } from "../naming/values.ts";
import { refuseAt } from "../refusals.ts";
import type { ScriptDraft } from "../script-draft.ts";
import { endsIn } from "../steps/order-edges.ts";
import { bindingNamedBy, initialValueOf, spotsOfText } from "../syntax/scope.ts";
import {
  argumentsOf,
  below,
  type Call,
  is,
  isCall,
  methodOf,
  receiverOf,
  type Spot,
} from "../syntax/spot.ts";
import { controlsAround, forkAt } from "./forks.ts";
import { originOf } from "./origin.ts";
import { quoted } from "./unseen-code.ts";

function orderCalls(draft: ScriptDraft): Call[] {
  const paths = new Set(draft.evaluation.sites.map(({ file }) => file).filter(isScript));
  return [...paths].flatMap((path) =>
    ["before", "after"].flatMap((method) => {
      const file = draft.file(path);
      return spotsOfText(file, method, file.program)
        .map(({ parent }) => parent?.parent)
        .filter((call): call is Call => methodOf(call) === method);
    }),
  );
}

function unseenLinks(draft: ScriptDraft): Link<Spot>[] {
  const idsBySite = new Map<number, string[]>();
  for (const { id } of [...draft.dag.tasks, ...draft.dag.groups])
    for (const site of draft.traceOf(id)) addUnder(idsBySite, site, id);
  const idsByCall = new Map([...idsBySite].map(([site, ids]) => [draft.evaluation.sites[site], ids]));
  const links: Link<Spot>[] = [];
  const varies = (decider: Spot): boolean => originOf(draft, [decider]) === "environment";

  function endsOf(spot: Spot, hops = 8): End[] {
    if (hops === 0) return [];
    const root = chainRoot(spot);
    const follow = (parts: Spot[]): End[] => parts.flatMap((part) => endsOf(part, hops - 1));
    const fork = forkAt(root);
    if (fork) return follow([fork.decider, ...fork.sides]);
    if (is(root, "SpreadElement")) return follow([below(root, root.node.argument)]);
    if (is(root, "ArrayExpression"))
      return follow(root.node.elements.flatMap((node) => (node ? [below(root, node)] : [])));
    if (!isCall(root)) {
      const binding = bindingNamedBy(root);
      const value = binding && initialValueOf(definitionOf(draft, binding));
      return value ? follow([value]) : [];
    }
    const site = draft.siteAt(root);
    if (site) return idsByCall.get(site)?.length === 1 ? idsByCall.get(site)! : [];
    const [inputs] = argumentsOf(root);
    const given = is(inputs, "ObjectExpression")
      ? inputs.node.properties.flatMap((each) => ("value" in each ? [below(inputs, each.value)] : []))
      : [];
    for (const from of follow(given)) links.push({ from, to: root.node, unseen: root });
    return [root.node];
  }

  for (const call of orderCalls(draft)) {
    const isUnseen = !draft.siteAt(call) && controlsAround(call).some(({ decider }) => varies(decider));
    for (const end of endsIn(call)) {
      const fork = forkAt(end);
      if (!isUnseen && !(fork && varies(fork.decider))) continue;
      for (const near of endsOf(receiverOf(call)!))
        for (const far of endsOf(end)) {
          const [from, to] = methodOf(call) === "before" ? [near, far] : [far, near];
          links.push({ from, to, unseen: call });
        }
    }
  }
  return links;
}

/** `next` has the edges that the steps draw. */
export function whyCycleElsewhere(draft: ScriptDraft, next: ScriptDraft, steps: Step[]): Refusal | undefined {
  const culprit = culpritOfCycle(draft.dag, next.dag, steps, () => unseenLinks(draft));
  return culprit && refuseAt("conditional", cycleElsewhere(quoted(culprit)), culprit);
}
