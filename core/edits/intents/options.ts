import { foldName } from "../../../sdk/fold-name.ts";
import { didYouMean } from "../../../sdk/nearest.ts";
import { OPERATOR_OPTIONS, type OperatorKind } from "../../../sdk/operators.ts";
import { DAG_OPTIONS, expectedType, type OptionInfo, TASK_OPTIONS } from "../../../sdk/options.ts";
import type { JsonValue } from "../../graph/graph.ts";
import type { IntentOf } from "../intent.ts";
import { refuse } from "../outcome.ts";
import type { MaybeRefused, Plan } from "../plan.ts";
import { missingTask } from "./look-up.ts";

type Table = Record<string, OptionInfo>;

/** Midnight UTC is what a date alone means. A time without a zone is taken as UTC too, as Airflow takes it. */
function dateOf(value: JsonValue): Date | undefined {
  if (
    typeof value !== "string" ||
    !/^\d{4}-\d\d-\d\d(?:T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?$/.test(value)
  )
    return undefined;
  const date = new Date(/T[\d:.]+$/.test(value) ? `${value}Z` : value);
  const day = value.slice(0, 10);
  return date.toJSON() && new Date(day).toJSON()?.startsWith(day) ? date : undefined;
}

export async function changeOption(
  plan: Plan,
  { task: id, name, value: given }: IntentOf<"set-option">,
): MaybeRefused {
  const { draft } = plan;
  const task = id === undefined ? undefined : draft.task(id);
  if (id !== undefined && !task) return missingTask(draft, id);
  const ofOperator: Table = OPERATOR_OPTIONS[task?.kind as OperatorKind] ?? {};
  const table: Table = task ? { ...TASK_OPTIONS, ...ofOperator } : DAG_OPTIONS;
  // A Python operator has no table, so the trial says what it takes. A near miss of an option is a slip.
  const operator = task?.kind === "handler" ? task.operator : undefined;
  const own = Object.keys(operator?.arguments ?? {});
  const hint = didYouMean(name, [...Object.keys(table), ...own]);
  const isSlip =
    Object.keys(table).some((each) => foldName(each) === foldName(name)) ||
    didYouMean(name, Object.keys(table));
  if (own.includes(name) || (operator && !isSlip))
    return plan.take({ type: "set-option", task: id, field: "operator", name, value: given, isDate: false });
  if (!Object.hasOwn(table, name)) {
    return refuse("unknown-option", `${task ? "A task" : "A Dag"} has no option "${name}".${hint}`);
  }
  const option = table[name]!;
  const date = option.type === "date" ? dateOf(given) : undefined;
  const expected = given === null ? undefined : expectedType(option, date ?? given);
  if (expected) {
    return refuse(
      "invalid-option",
      `Option "${name}" must be ${option.type === "date" ? "an ISO date, such as 2027-01-31" : expected}.`,
    );
  }
  // Without a value of its own, a task has that of its Dag's `default_args`.
  const inherited = task && draft.dag.taskDefaults?.[name];
  if (given === null && inherited !== undefined && task!.options[name] === inherited)
    return refuse(
      "not-allowed",
      `"${id}" gets this value from default_args. Give it another, or change it there.`,
    );
  const value = date?.toJSON() ?? given ?? inherited ?? null;
  const field = Object.hasOwn(ofOperator, name) ? "operator" : "options";
  if (task && field === "operator") {
    const refusal = await plan.take({ type: "reword-function", task: task.id, name, value });
    if (refusal || plan.draft !== draft) return refusal;
  }
  return plan.take({ type: "set-option", task: id, field, name, value, isDate: date !== undefined });
}
