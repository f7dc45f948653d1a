// What Airflow's classes and decorators take, from the signatures that are recorded from a real install.

import { MODULE_OF_NAME } from "../../../core/python/airflow-modules.ts";
import signatures from "../../../worker-sandbox/python/signatures.json" with { type: "json" };
import { DAG_HELP, GROUP_HELP, type Help, OPERATOR_HELP, TASK_HELP } from "./help.ts";

export interface Parameter {
  name: string;
  help?: string;
  /** As Python writes it. */
  default?: string;
  isRequired: boolean;
  isTemplated: boolean;
  /** Every operator takes it. */
  isCommon: boolean;
}

interface Recorded {
  takes: string;
  needs?: string;
  defaults?: object;
  templateFields?: string;
}

const OPERATORS = new Map<string, Recorded>(Object.entries(signatures.operators));
const words = (text = ""): string[] => text.split(" ").filter(Boolean);

/** The operator that each decorator wraps. */
export const TASK_DECORATORS = new Map([
  ["task", "EmptyOperator"],
  ["task.bash", "BashOperator"],
  ["task.branch", "BranchPythonOperator"],
  ["task.short_circuit", "ShortCircuitOperator"],
  ["task.sensor", "PythonSensor"],
  ["task.virtualenv", "PythonVirtualenvOperator"],
  ["task.external_python", "ExternalPythonOperator"],
]);

/** A decorator fills these in from the function and its call. */
const FROM_FUNCTION = ["python_callable", "op_args", "op_kwargs", "bash_command"];

/** Each name that can be imported, with its module. */
export const IMPORTABLE: ReadonlyMap<string, string> = new Map([
  ...Object.entries(signatures.modules).flatMap(([module, names]) =>
    words(names).flatMap((name) => (OPERATORS.has(name) ? [[name, module] as const] : [])),
  ),
  ...MODULE_OF_NAME,
]);

function pythonLiteral(value: unknown): string {
  return typeof value === "boolean" ? (value ? "True" : "False") : JSON.stringify(value);
}

function parametersIn(recorded: Recorded, help: Help, isCommon = false): Parameter[] {
  const defaults = new Map(Object.entries(recorded.defaults ?? {}));
  return words(recorded.takes).map((name) => ({
    name,
    help: help.get(name),
    // The recording's ids stand in those defaults that follow from an id.
    default:
      defaults.has(name) && defaults.get(name) !== "bare" ? pythonLiteral(defaults.get(name)) : undefined,
    isRequired: words(recorded.needs).includes(name),
    isTemplated: words(recorded.templateFields).includes(name),
    isCommon: isCommon && name !== "task_id",
  }));
}

export const TASK_PARAMETERS = parametersIn({ ...signatures.task, needs: "task_id" }, TASK_HELP, true);

/** Of an operator that was not recorded, only what its name tells is known. */
function recordedOperator(name: string): Recorded | undefined {
  if (OPERATORS.has(name)) return OPERATORS.get(name);
  const { templateFields } = signatures.sqlOperators.SQLExecuteQueryOperator;
  if (name === "SQLExecuteQueryOperator") return { takes: templateFields, needs: "sql", templateFields };
  if (!/Sensor(?:Async|Operator)?$/.test(name)) return name.endsWith("Operator") ? { takes: "" } : undefined;
  const [first, ...others] = [...OPERATORS].filter(([each]) => each.endsWith("Sensor"));
  const shared = words(first![1].takes).filter((each) =>
    others.every(([, { takes }]) => words(takes).includes(each)),
  );
  return { takes: shared.join(" ") };
}

function operatorParameters(name: string): Parameter[] | undefined {
  const recorded = recordedOperator(name);
  if (!recorded) return undefined;
  const all = [...TASK_PARAMETERS, ...parametersIn(recorded, OPERATOR_HELP)];
  const rank = ({ isRequired, isCommon }: Parameter): number => (isRequired ? 0 : isCommon ? 2 : 1);
  return all.sort((a, b) => rank(a) - rank(b));
}

/** Whether `parametersOf` gives all that an operator takes. */
export const isRecorded = (name: string): boolean => OPERATORS.has(name) || !/Operator$|Sensor/.test(name);

/** By Airflow's own name, such as `DAG` or `task.branch`. Those that are required come first. */
export function parametersOf(name: string): Parameter[] | undefined {
  if (name === "DAG" || name === "dag")
    return parametersIn({ ...signatures.dag, needs: name === "DAG" ? "dag_id" : "" }, DAG_HELP);
  if (name === "TaskGroup" || name === "task_group") {
    const takes = [...new Set([...GROUP_HELP.keys(), ...Object.keys(signatures.group.defaults)])].join(" ");
    return parametersIn(
      { ...signatures.group, takes, needs: name === "TaskGroup" ? "group_id" : "" },
      GROUP_HELP,
    );
  }
  if (!TASK_DECORATORS.has(name)) return operatorParameters(name);
  return operatorParameters(TASK_DECORATORS.get(name)!)!
    .filter((each) => !FROM_FUNCTION.includes(each.name))
    .map((each) => (each.name === "task_id" ? { ...each, isRequired: false } : each));
}
