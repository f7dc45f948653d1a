// Values of the right type that Airflow cannot use. `recordings/options.jsonl` has what it does with each.

import { didYouMean, nearest } from "../../sdk/nearest.ts";
import { DAG_OPTIONS, type OptionInfo, TASK_OPTIONS } from "../../sdk/options.ts";
import type { DagGraph, JsonValue, Options, Trace } from "../graph/graph.ts";
import { isUnknownWeightRule, WEIGHT_RULES } from "../graph/weight-rule.ts";
import type { Check, Finding } from "./check.ts";
import type { DagSource } from "./dag-source.ts";
import { setOption } from "./fixes.ts";

const MOST_TAG_CHARACTERS = 100;

interface Fault {
  /** As the code spells it. */
  name: string;
  /** Completes "must be". */
  expected: string;
  meant?: string;
}

export function valueFault(name: string, value: JsonValue, { least, whole }: OptionInfo): Fault | undefined {
  if (typeof value === "number") {
    const isLow = least !== undefined && value < least;
    if (!isLow && (!whole || Number.isInteger(value))) return undefined;
    const kind = `${whole ? "a whole number" : "a number"}${least === undefined ? "" : ` of ${least} or more`}`;
    const harm = isLow && name.startsWith("maxActive") ? " Nothing would ever start." : "";
    return { name, expected: `${kind}, not ${value}.${harm}` };
  }
  if (name === "weightRule" && isUnknownWeightRule(value)) {
    const spelling = value.toLowerCase();
    const expected = `one of ${WEIGHT_RULES.join(", ")}, not "${value}". Airflow cannot load the Dag.${didYouMean(spelling, WEIGHT_RULES)}`;
    return { name, expected, meant: nearest(spelling, WEIGHT_RULES) };
  }
  if (name === "pool" && value === "")
    return { name, expected: "a pool's name. The task would never start." };
  if (
    name === "tags" &&
    Array.isArray(value) &&
    value.some((tag) => [...`${tag}`].length > MOST_TAG_CHARACTERS)
  )
    return { name, expected: `tags of at most ${MOST_TAG_CHARACTERS} characters each.` };
  return undefined;
}

export function valueFindings(dag: DagGraph, source: DagSource, faultOf: typeof valueFault): Finding[] {
  const findings: Finding[] = [];
  const judge = (options: Options, table: Record<string, OptionInfo>, call: Trace, task?: string): void => {
    for (const name in options) {
      const fault = table[name] && faultOf(name, options[name]!, table[name]);
      if (!fault) continue;
      findings.push({
        message: `Option "${fault.name}" of "${task ?? dag.id}" must be ${fault.expected}`,
        at: source.placeOfKey(call, name),
        task,
        fix: fault.meant === undefined ? undefined : setOption(task, name, fault.meant),
      });
    }
  };
  judge(dag.options, DAG_OPTIONS, dag.declared);
  for (const { id, options, declared } of dag.tasks) judge(options, TASK_OPTIONS, declared, id);
  return findings;
}

export const refusedValue: Check = {
  code: "invalid-option",
  severity: "error",
  find: (dag, source) => valueFindings(dag, source, valueFault),
};

/** Airflow runs these from a bundle, but not as they read. */
export const clashingOptions: Check = {
  code: "invalid-option",
  severity: "warning",
  *find({ id, options, declared, tasks }, source) {
    const { schedule, catchup, maxActiveRuns, failFast } = options;
    if (schedule === "@continuous" && maxActiveRuns !== 1)
      yield {
        message: `Dag "${id}" is @continuous, for which Airflow expects maxActiveRuns: 1.`,
        at: source.placeOfKey(declared, "schedule"),
        fix: setOption(undefined, "maxActiveRuns", 1),
      };
    if (catchup === true && schedule && !options.startDate && !tasks.some((task) => task.options.startDate))
      yield {
        message: `Dag "${id}" has catchup and no startDate, so there is nothing to catch up from.`,
        at: source.placeOfKey(declared, "catchup"),
      };
    for (const { id: task, options, declared } of tasks) {
      const { triggerRule = "all_success", startDate, endDate } = options;
      if (failFast === true && triggerRule !== "all_success" && triggerRule !== "all_done_setup_success")
        yield {
          message: `"${task}" has the rule ${triggerRule}, but failFast stops it at any failure, whatever its rule.`,
          at: source.placeOfKey(declared, "triggerRule"),
          task,
        };
      if (startDate && endDate && startDate > endDate)
        yield {
          message: `"${task}" has a startDate after its endDate, so every run with a logical date leaves it out.`,
          at: source.placeOfKey(declared, "endDate"),
          task,
        };
    }
  },
};
