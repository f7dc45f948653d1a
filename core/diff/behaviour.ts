import type { DagGraph } from "../graph/graph.ts";
import { reach, topologyOf } from "../graph/topology.ts";
import { addUnder } from "../lists-by-key.ts";
import type { TaskState } from "../runs/states.ts";
import { describeCase } from "../simulator/analysis/explore.ts";
import type { Case } from "../simulator/analysis/outcome.ts";
import { listOf, quote } from "../words.ts";
import { type Plans, type PlayedCase, plansOf, playBoth } from "./cases.ts";
import type { Comparison } from "./compare.ts";

export interface Behaviour {
  sentences: string[];
  /** False if a bound left cases untried. */
  complete: boolean;
}

const MOST_SENTENCES = 30;

/** The only options that change how a task ends. */
const DECIDING = new Set([
  "triggerRule",
  "kind",
  "type",
  "setup",
  "teardown",
  "failOnReject",
  "ignoreDownstreamTriggerRules",
  "ignore_downstream_trigger_rules",
]);

const FATES = {
  ran: { used: "run", now: ["now runs", "now run"], past: ["ran", "ran"] },
  skipped: {
    used: "be skipped",
    now: ["is now skipped", "are now skipped"],
    past: ["was skipped", "were skipped"],
  },
  blocked: {
    used: "be blocked",
    now: ["is now blocked", "are now blocked"],
    past: ["was blocked", "were blocked"],
  },
  stuck: {
    used: "wait for ever",
    now: ["now waits for ever", "now wait for ever"],
    past: ["waited", "waited"],
  },
} as const;

type Fate = keyof typeof FATES;

/** A task that ends differently; without `task`, the run. */
type Shift = { task: string; from: Fate; to: Fate } | { task?: undefined; to: "success" | "failed" };

function fateOf(state: TaskState): Fate {
  if (state === "success" || state === "failed") return "ran";
  return state === "skipped" ? "skipped" : state === "upstream_failed" ? "blocked" : "stuck";
}

function shiftsIn(plans: Plans, { before, after }: PlayedCase): Shift[] {
  const shifts: Shift[] = [];
  for (const { id } of topologyOf(plans.after.graph).order) {
    const old = plans.before.byId.get(id);
    if (!old) continue;
    const [from, to] = [
      fateOf(before.states[old.index]!),
      fateOf(after.states[plans.after.byId.get(id)!.index]!),
    ];
    if (from !== to) shifts.push({ task: id, from, to });
  }
  return before.state === after.state ? shifts : [...shifts, { to: after.state }];
}

/** A failure that only one version can have is told for that version alone. */
function describeShifts(shifts: Shift[], only: "before" | "after" | undefined): string {
  const alike = new Map<string, Shift[]>();
  for (const shift of shifts) {
    const key =
      shift.task === undefined
        ? "run"
        : [only !== "after" && shift.from, only !== "before" && shift.to].join();
    addUnder(alike, key, shift);
  }
  const parts = Array.from(alike.values(), (group) => {
    const first = group[0]!;
    if (first.task === undefined)
      return first.to === "success"
        ? "the run used to fail and now succeeds"
        : "the run used to succeed and now fails";
    const names = listOf(group.map(({ task }) => quote(task!)));
    const number = Number(group.length > 1);
    if (only === "before") return `${names} ${FATES[first.from].past[number]}`;
    return `${names} ${only ? "" : `used to ${FATES[first.from].used} and `}${FATES[first.to].now[number]}`;
  });
  return parts.join("; ");
}

/** The tasks whose failure could end differently, nearest to the change first. */
function suspectsOf(
  before: DagGraph,
  after: DagGraph,
  { options, tasks, taskChanges, edges }: Comparison,
): string[] {
  if (options.some(({ name }) => name === "failFast")) return after.tasks.map(({ id }) => id);
  const ruled = taskChanges.filter(({ changes }) => changes.some(({ name }) => DECIDING.has(name)));
  const ends = [...edges.added, ...edges.removed].flatMap(({ from, to }) => [from, to]);
  const touched = [...ruled.map(({ task }) => task), ...ends, ...tasks.added, ...tasks.removed];
  return [...new Set([after, before].flatMap((dag) => [...reach(dag, touched, "upstream").keys()]))];
}

/** A case with no failure, with the usual choices of the deciders above the tasks that shift spelled out. */
function withUsualChoices(plans: Plans, { which, usual }: PlayedCase, shifts: Shift[]): Case {
  const shifted = shifts.flatMap(({ task }) => task ?? []);
  const above = [plans.before, plans.after].map(({ graph }) => reach(graph, shifted, "upstream"));
  const matters = ({ task }: Case["choices"][number]): boolean =>
    above.some((tasks) => tasks.get(task)) && which.choices.every((chosen) => chosen.task !== task);
  return { choices: [...which.choices, ...usual.filter(matters)], fails: [] };
}

/**
 * How runs end differently, in sentences. `work` bounds the search: a case costs one
 * unit for every task and edge of either.
 */
export function compareBehaviour(
  before: DagGraph,
  after: DagGraph,
  comparison: Comparison,
  work: number,
): Behaviour {
  const suspects = suspectsOf(before, after, comparison);
  if (suspects.length === 0) return { sentences: [], complete: true };
  if (!before.loads || !after.loads) return { sentences: [], complete: false };
  const plans = plansOf(before, after);
  const cost = before.tasks.length + before.edges.length + after.tasks.length + after.edges.length;
  /** A shift is told once for the simplest case that shows it: by the case's last cause, "" for none. */
  const told = new Map<string, Set<string>>();
  const findings = new Map<string, { sentence: string; alsoFor: string[] }>();
  let left = work;
  let complete = true;

  for (const played of playBoth(plans, suspects)) {
    complete = left > 0 && findings.size < MOST_SENTENCES;
    if (!complete) break;
    left -= cost;
    const {
      choices,
      fails: [failing],
    } = played.which;
    const causes = ["", ...[...choices, ...played.which.fails].map((cause) => JSON.stringify(cause))];
    const only = (["before", "after"] as const).find(
      (side) => failing !== undefined && !plans[side === "before" ? "after" : "before"].byId.has(failing),
    );
    const keyOf = ({ task, to }: Shift): string => `${to} ${task ?? ""}`;
    const shifts = shiftsIn(plans, played).filter(
      (shift) =>
        !(only && shift.task === undefined) && !causes.some((cause) => told.get(cause)?.has(keyOf(shift))),
    );
    if (shifts.length === 0) continue;
    told.set(causes.at(-1)!, new Set([...(told.get(causes.at(-1)!) ?? []), ...shifts.map(keyOf)]));

    const effect = describeShifts(shifts, only);
    const key = JSON.stringify([choices, failing === undefined, only, shifts]);
    const known = findings.get(key);
    if (known) known.alsoFor.push(failing!);
    else {
      const condition = describeCase(
        failing === undefined ? withUsualChoices(plans, played, shifts) : played.which,
      );
      const opening =
        only === "before"
          ? `Before its removal, if ${condition.replace(/fails$/, "failed")}`
          : `If ${condition}`;
      findings.set(key, { sentence: `${opening}, ${effect}.`, alsoFor: [] });
    }
  }
  const sentences = Array.from(findings.values(), ({ sentence, alsoFor }) =>
    alsoFor.length === 0
      ? sentence
      : `${sentence} The same goes for a failure of ${listOf(alsoFor.map(quote))}.`,
  );
  return { sentences, complete };
}
