import { Session } from "../../../core/simulator/session.ts";
import { applyEdits } from "../../../core/source/text-edit.ts";
import { editProject } from "../../guest/edit.ts";
import { TaskGuest } from "../../guest/task-guest.ts";
import { CONDITIONS } from "../../testing/evaluate-source.ts";
import { tasksOf } from "../../testing/run-source.ts";
import { Decoder } from "../../wire/decode.ts";
import { encodeEvaluation } from "../../wire/encode.ts";
import { decodeReport } from "../../wire/reports.ts";
import { byLanguage } from "../by-language.ts";
import { pythonTasks } from "../guest.ts";
import { Interpreter } from "../interpreter.ts";
import { pythonSide } from "../side.ts";

const interpreter = await Interpreter.load();
export const python = pythonSide(interpreter);

const filesOf = (source) =>
  new Map(Object.entries(typeof source === "string" ? { "dag.py": source } : source));

const IMPORTS = [
  "from airflow.sdk import *",
  "from airflow.exceptions import AirflowSkipException, AirflowFailException",
  "from airflow.providers.standard.operators.empty import EmptyOperator",
  "from datetime import datetime, timedelta; import time",
];

/** A file whose Dag "d" holds `code`, from line 5 on. `add(id)` is a task to call, with the inputs `x` and `y`. */
export function inDag(code, options = "") {
  const lines = code.replace(/^\n/, "").trimEnd().split("\n");
  const margin = /^ */.exec(lines[0])[0].length;
  return [
    IMPORTS.join("; "),
    "def body(x=None, y=None): return x",
    "def add(id, **options): return task(body, task_id=id, **options)",
    `with DAG("d"${options && `, ${options}`}) as dag:`,
    ...lines.map((line) => line && `    ${line.slice(margin)}`),
    "",
  ].join("\n");
}

/** One file's text, or several files by path. The result has been over the wire. */
export async function evaluate(source, { entry, ...conditions } = {}) {
  const trial = await python.trial({ files: filesOf(source), entry }, { ...CONDITIONS, ...conditions });
  return new Decoder().evaluation(encodeEvaluation(await trial.complete()));
}

export async function problemsOf(source, conditions) {
  const { problems } = await evaluate(source, conditions);
  return problems.map(
    ({ severity, code, file, line, message }) => `${severity} ${code} ${file}:${line} ${message}`,
  );
}

const withEdits = (files, edits) => ({
  ...Object.fromEntries(files),
  ...Object.fromEntries(applyEdits(files, edits)),
});

/** The outcome, with the edited `files`, and the `text` of dag.py. */
export async function edit(source, intent, dagId, entry) {
  const files = filesOf(source);
  const outcome = await editProject({ files, entry, python }, CONDITIONS, dagId, intent);
  const edited = withEdits(files, outcome.ok ? outcome.edits : []);
  return { ...outcome, files: edited, text: edited["dag.py"] };
}

/** The files once the fix of the first problem with this code is applied. */
export async function fixed(source, code) {
  const { fix, dag } = (await evaluate(source)).problems.find((problem) => problem.code === code);
  if (fix.edits) return withEdits(filesOf(source), fix.edits);
  const outcome = await edit(source, fix.intent, dag);
  if (!outcome.ok) throw new Error(outcome.message);
  return outcome.files;
}

/** Plays the Dag "d", or those in `start`, with real bodies in both languages. */
export async function run(source, scenario = {}, { start = ["d"], computeMs } = {}) {
  const files = filesOf(source);
  const { dags, problems } = await evaluate(source);
  if (!dags.some((dag) => dag.loads)) throw new Error(`No Dag loads: ${JSON.stringify(problems)}`);
  const checked = (guest) => ({
    resume: async (commands) => (await guest.resume(commands)).map(decodeReport),
  });
  const processes = byLanguage(
    checked(new TaskGuest(files)),
    checked(pythonTasks(interpreter, files, computeMs)),
  );
  const session = new Session({
    dags,
    start,
    processes,
    scenario: { now: "2027-01-05T15:00:00Z", ...scenario },
  });
  await session.play();
  const { view } = session;
  const rows = view.instances(0);
  return {
    session,
    view,
    tasks: tasksOf(session),
    states: Object.fromEntries(
      rows.map((row) => [row.taskId + (row.mapIndex < 0 ? "" : `[${row.mapIndex}]`), row.state]),
    ),
  };
}
