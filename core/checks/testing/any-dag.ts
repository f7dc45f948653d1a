import fc from "fast-check";
import { TRIGGER_RULES } from "../../../sdk/options.ts";
import { PRELUDE } from "../../../worker-sandbox/testing/evaluate-source.ts";
import { outcomeOf } from "../../simulator/analysis/outcome.ts";
import { planDag } from "../../simulator/components/dag-processor.ts";

const anyTask = fc.record({
  upstream: fc.array(fc.tuple(fc.nat(), fc.boolean()), { maxLength: 3 }),
  triggerRule: fc.oneof(fc.constant("all_success"), fc.constantFrom(...TRIGGER_RULES)),
  kind: fc.constantFrom("task", "task", "task", "task", "if", "switch", "approval", "sweeping"),
});

/** The source of a small Dag with any rules, both kinds of edge, and every kind of decider. */
export const anyDagSource = fc.array(anyTask, { minLength: 2, maxLength: 7 }).map((tasks) => {
  const kinds = tasks.map(({ kind }, at) => (at + 2 < tasks.length ? kind : "task"));
  const decides = (at) => kinds[at] === "if" || kinds[at] === "switch";
  const lines = tasks.flatMap(({ upstream, triggerRule }, at) => {
    const links =
      at === 0 ? [] : upstream.map(([from, isData]) => [from % at, isData && !decides(from % at)]);
    const inputs = `{ ${[...new Set(links.filter(([, isData]) => isData).map(([from]) => `t${from}`))]} }`;
    const options = JSON.stringify({ taskId: `t${at}`, triggerRule });
    const sweeps = kinds[at] === "sweeping";
    const body =
      kinds[at] === "task"
        ? "async () => 1"
        : `approval({ subject: "?", ignoreDownstreamTriggerRules: ${sweeps} })`;
    const call = decides(at)
      ? `dag.${kinds[at]}(async () => 1, ${inputs}, ${options})`
      : `dag.task(${body}, ${options})(${inputs})`;
    return [`const t${at} = ${call};`, ...links.map(([from]) => `t${from}.before(t${at});`)];
  });
  const sides = kinds.map((kind, at) => {
    if (kind === "if") return `t${at}.then(t${at + 1}).else(t${at + 2});`;
    const cases = [at + 1, at + 2, at + 3].filter((to) => to < tasks.length && !decides(to));
    return kind === "switch"
      ? `t${at}.case(task("c${at}"))${cases.map((to) => `.case(t${to})`).join("")};`
      : "";
  });
  return PRELUDE + [...lines, ...sides].join("\n");
});

/** How the simulator ends the Dag for every combination of choices and failures. */
export function everyOutcome(dag) {
  const plan = planDag(dag, {});
  let cases = [{ choices: [], fails: [] }];
  for (const task of plan.tasks) {
    cases = cases.flatMap(({ choices, fails }) => [
      { choices, fails },
      ...(task.id.startsWith("t") ? [{ choices, fails: [...fails, task.id] }] : []),
      ...task.choices
        .slice(1)
        .map((returns) => ({ choices: [...choices, { task: task.id, returns }], fails })),
    ]);
  }
  return cases.map((which) => {
    const { state, states, ran } = outcomeOf(plan, which);
    const indexOf = (id) => plan.byId.get(id).index;
    return { which, state, stateOf: (id) => states[indexOf(id)], ran: (id) => ran[indexOf(id)] === 1 };
  });
}
