// The option table of `sdk/options.ts`, as Python spells it.

import { DAG_OPTIONS, expectedType, type OptionInfo, TASK_OPTIONS } from "../../sdk/options.ts";
import type { Options } from "../graph/graph.ts";
import contextKeys from "./context-keys.json" with { type: "json" };
import { camelCase, snakeCase } from "./names.ts";

/** Every operator takes these too. The TypeScript SDK has none of them, and the model does not carry them. */
const PYTHON_ONLY = `allow_nested_operators doc doc_json doc_rst doc_yaml email executor_config inlets logger_name
  multiple_outputs on_execute_callback on_failure_callback on_retry_callback on_skipped_callback on_success_callback
  outlets post_execute pre_execute resources retry_policy retry_timeout run_as_user sla task_display_name`;

/** What the sandbox's `BaseOperator` accepts as options. Any other keyword is an operator's own argument. */
export const PYTHON_TASK_OPTIONS = [...Object.keys(TASK_OPTIONS).map(snakeCase), ...PYTHON_ONLY.split(/\s+/)];

/** The parameters that Airflow fills from a task's context. `scripts/airflow/record_signatures.py` records them. */
export const CONTEXT_KEYS: string[] = contextKeys;

/** The options that both SDKs have, under the table's names. */
function optionsOf(given: Options, known: Record<string, OptionInfo>): Options {
  const options: Options = {};
  for (const [pythonName, written] of Object.entries(given)) {
    const name = camelCase(pythonName);
    const info = Object.hasOwn(known, name) ? known[name]! : undefined;
    let value = written;
    if (name === "retryExponentialBackoff" && typeof value === "boolean") value = value ? 2 : 0;
    else if (info?.type === "number" && typeof value === "string") value = Number(value);
    const isDate = info?.type === "date" && typeof value === "string";
    if (info && !expectedType(info, isDate ? new Date(value as string) : value)) options[name] = value;
  }
  return options;
}

export function dagOptions(given: Options): Options {
  return optionsOf(given, DAG_OPTIONS);
}

export function taskOptions(given: Options, dag: Options): Options {
  const options = optionsOf(given, TASK_OPTIONS);
  if (options.waitForDownstream) options.dependsOnPast = true;
  // A task's dates are kept within its Dag's.
  if (options.startDate && dag.startDate && options.startDate < dag.startDate) delete options.startDate;
  if (options.endDate && dag.endDate && options.endDate > dag.endDate) delete options.endDate;
  return options;
}
