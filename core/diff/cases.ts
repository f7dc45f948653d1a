// Plays both versions of a Dag in the same cases: every branch choice, alone and with each single failure.

import type { DagGraph, JsonValue } from "../graph/graph.ts";
import { topologyOf } from "../graph/topology.ts";
import { type Case, outcomeOf, type RunOutcome } from "../simulator/analysis/outcome.ts";
import { type DagPlan, planDag } from "../simulator/components/dag-processor.ts";

export interface PlayedCase {
  which: Case;
  /** The first choices, which hold where `which` makes no other. */
  usual: Case["choices"];
  before: RunOutcome;
  after: RunOutcome;
}

export type Plans = Record<"before" | "after", DagPlan>;

export function plansOf(before: DagGraph, after: DagGraph): Plans {
  return { before: planDag(before, {}), after: planDag(after, {}) };
}

/** Each decider, upstream first, with the choices that it has in every version in which it decides. */
function sharedChoices({ before, after }: Plans): [task: string, choices: JsonValue[]][] {
  const ids = new Set([after, before].flatMap(({ graph }) => topologyOf(graph).order.map(({ id }) => id)));
  return [...ids].flatMap((id) => {
    const lists = [after, before].flatMap(({ byId }) => (byId.has(id) ? [byId.get(id)!.choices] : []));
    const [own = [], other = own] = lists.filter((list) => list.length > 0);
    const known = new Set(other.map((choice) => JSON.stringify(choice)));
    const shared = own.filter((choice) => known.has(JSON.stringify(choice)));
    return shared.length > 0 ? [[id, shared]] : [];
  });
}

/** Simplest first. Only `suspects` are made to fail. The caller stops when it has spent enough. */
export function* playBoth(plans: Plans, suspects: string[]): Generator<PlayedCase> {
  const deciders = sharedChoices(plans);
  const usual = deciders.map(([task, [returns]]) => ({ task, returns: returns! }));
  const play = (which: Case): PlayedCase => {
    const full = { ...which, choices: [...usual, ...which.choices] };
    return { which, usual, before: outcomeOf(plans.before, full), after: outcomeOf(plans.after, full) };
  };
  const ranIn = (played: PlayedCase, id: string): boolean =>
    (["before", "after"] as const).some((side) => played[side].ran[plans[side].byId.get(id)?.index ?? -1]);

  // Each round adds one more choice, and its failures come after the next round's choices.
  let round = [{ played: play({ choices: [], fails: [] }), from: 0 }];
  yield round[0]!.played;
  while (round.length > 0) {
    const next: typeof round = [];
    for (const { played, from } of round) {
      for (let at = from; at < deciders.length; at++) {
        const [task, choices] = deciders[at]!;
        for (const returns of ranIn(played, task) ? choices.slice(1) : []) {
          next.push({
            played: play({ choices: [...played.which.choices, { task, returns }], fails: [] }),
            from: at + 1,
          });
          yield next.at(-1)!.played;
        }
      }
    }
    for (const { played } of round) {
      for (const id of suspects) if (ranIn(played, id)) yield play({ ...played.which, fails: [id] });
    }
    round = next;
  }
}
