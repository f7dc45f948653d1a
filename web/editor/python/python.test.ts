import { expect, test } from "vitest";
import { CONTEXT_KEYS } from "../../../core/python/options.ts";
import { PythonText } from "../../../core/python/text.ts";
import { applySplices } from "../../../core/source/text-edit.ts";
import signatures from "../../../worker-sandbox/python/signatures.json" with { type: "json" };
import { IMPORTABLE, parametersOf } from "./callables.ts";
import { helpAt, signatureAt } from "./calls.ts";
import { completionsAt } from "./completions.ts";
import { CONTEXT_HELP, NAME_HELP, OPERATOR_HELP } from "./help.ts";
import { looksLikePython } from "./looks-like-python.ts";

/** `|` is the caret. */
const at = (marked) => [new PythonText("a.py", marked.replace("|", "")), marked.indexOf("|")];
const labels = (marked) => completionsAt(...at(marked)).map(({ label }) => label);

function accepted(marked, wanted) {
  const [file, end] = at(marked);
  const {
    label,
    insert = label,
    start,
    also,
  } = completionsAt(file, end).find(({ label }) => label === wanted);
  return applySplices(file.text, [...(also ? [also] : []), { start, end, insert }]);
}

function hover(marked) {
  const [file, start] = at(marked);
  return helpAt(file, start, start + /\w+/.exec(file.text.slice(start))[0].length);
}

test.each([
  ["from airflow.|", "airflow.providers.standard.operators.bash"],
  ["from airflow.sdk import DAG, |", "task"],
  ["from airflow.providers.standard.operators.hitl import (\r\n    App|\r\n)", "ApprovalOperator"],
  ['with DAG("a (", sch|', "schedule"],
  ["@dag(tags=[1, 2], |)", "catchup"],
  ["@task.|", "branch"],
  ["@task.sensor(|)", "poke_interval"],
  ["BashOperator.partial(|)", "env"],
  ["from airflow.operators.bash import BashOperator as Sh\nSh(|)", "bash_command"],
  ["from airflow import models\nmodels.DAG(|)", "schedule"],
  ["from utils import PodOperator\nPodOperator(ret|)", "retries"],
  ["S3KeySensor(|)", "mode"],
  ['EmptyOperator(trigger_rule="|")', "all_done"],
  ["EmptyOperator(trigger_rule='al|", "all_done"],
  ["EmptyOperator(trigger_rule=TriggerRule.|)", "ALL_DONE"],
  ['DAG(schedule="@d|")', "@daily"],
  ["DAG(catchup=F|)", "False"],
  ['default_args = {"owner": "a", "|"}', "retries"],
  ['DAG(default_args={"trigger_rule": "|"})', "one_failed"],
  ['x = context["|"]', "logical_date"],
  ['x = """\n  {{ d| }}\n"""', "ds"],
])("%j offers %s", (marked, label) => {
  expect(labels(marked)).toContain(label);
});

test.each([
  "a >> ta|",
  "# DAG(|",
  'x = "Bash|"',
  'x = f"{{ d|"',
  "print(ret|)",
  "def DAG(|",
  "class Bash|",
  "EmptyOperator(trigger_rule=rule|)",
  'BashOperator(env={"|"})',
  "from mine import DAG\nDAG(|)",
  "from datetime import Bash|",
  "task.|",
  "constructor(|)",
])("%j offers nothing", (marked) => {
  expect(labels(marked)).toEqual([]);
});

test("required arguments come first, and those that are given are left out", () => {
  expect(labels("BashOperator(|)").slice(0, 2)).toEqual(["task_id", "bash_command"]);
  const offered = labels("BashOperator(task_id=f(cwd=1), |, env={})");
  expect(["task_id", "cwd", "env"].filter((name) => offered.includes(name))).toEqual(["cwd"]);
  expect(labels("@task.bash(|)")).not.toContain("bash_command");
});

test.each([
  ["from airflow.sdk import DAG  # ours\n@|", "task", "from airflow.sdk import DAG, task  # ours\n@task"],
  ["from airflow.sdk import (\n  DAG,\n)\nDA|", "DAG", "from airflow.sdk import (\n  DAG,\n)\nDAG"],
  [
    "from airflow import DAG\r\n@|",
    "task",
    "from airflow import DAG\r\nfrom airflow.decorators import task\r\n@task",
  ],
  [
    '# Licence\n"""Doc."""\nfrom __future__ import annotations\n\nx = DA|',
    "DAG",
    '# Licence\n"""Doc."""\nfrom __future__ import annotations\n\nfrom airflow.sdk import DAG\nx = DAG',
  ],
  ["DAG(sch|)", "schedule", "DAG(schedule=)"],
  ["DAG(sch|=None)", "schedule", "DAG(schedule=None)"],
  ["FileSensor(mode=|)", "poke", 'FileSensor(mode="poke")'],
])("accepting in %j writes %s, with its import", (marked, label, after) => {
  expect(accepted(marked, label)).toBe(after);
});

test("a hover explains names, arguments, rules and context keys, and nothing of the user's own", () => {
  expect(hover("|BashOperator(task_id='a')")).toContain("BashOperator(task_id, bash_command, ");
  expect(hover("BashOperator(|bash_command='a')")).toBe("The shell command to run. Required. Templated.");
  expect(hover("DAG(|max_active_runs=1)")).toBe("How many runs may be active at once. Default: `16`.");
  expect(hover("@task.|branch")).toContain("The others are skipped");
  expect(hover('f(trigger_rule="|one_failed")')).toContain("One upstream task has failed");
  expect(hover('default_args = {"|retries": 1}')).toContain("more tries");
  expect(hover('"{{ |ds }}"')).toContain("logical date");
  for (const own of [
    "for |task in tasks: pass",
    "f(|retries=1)",
    "# |DAG",
    '"|DAG"',
    "class Label: pass\n|Label()",
  ])
    expect(hover(own)).toBeUndefined();
});

test("a signature marks the argument that is being written", () => {
  const marked = (text) => {
    const { label, parameters, active } = signatureAt(...at(text));
    return parameters[active] && label.slice(...parameters[active].span);
  };
  expect(marked('DAG("|")')).toBe("dag_id");
  expect(marked('BashOperator(task_id="a,b", retries=|)')).toBe("retries=0");
  expect(marked('BashOperator(task_id="a", |)')).toBeUndefined();
});

test("help is only for what the recorded Airflow has", () => {
  const operators = [...Object.keys(signatures.operators), "SQLExecuteQueryOperator"];
  const taken = operators.flatMap((name) => parametersOf(name).map((each) => each.name));
  expect([...OPERATOR_HELP.keys()].filter((name) => !taken.includes(name))).toEqual([]);
  expect([...CONTEXT_HELP.keys()].filter((key) => !CONTEXT_KEYS.includes(key))).toEqual([]);
  expect([...NAME_HELP.keys()].filter((name) => !IMPORTABLE.has(name.split(".")[0]))).toEqual([]);
  const ofGroups = signatures.group.has.split(" ");
  expect(parametersOf("TaskGroup").filter(({ name }) => !ofGroups.includes(name))).toEqual([]);
});

test.each([
  ["from airflow.sdk import DAG", true],
  ["\uFEFFimport pendulum\r\n", true],
  ['@task\ndef load():\n    """Uses `x` => y"""', true],
  ['t = BashOperator(\n  task_id="a")', true],
  ['with DAG(\n  "a",\n) as dag:\n  pass', true],
  ['import dag from "./dag"', false],
  ["const code = `\nfrom airflow.sdk import DAG\n", false],
  ["/*\ndef load():\n*/ oops(", false],
  ["const a = dag.task(", false],
])("%j looks like Python: %s", (text, expected) => {
  expect(looksLikePython(text)).toBe(expected);
});
