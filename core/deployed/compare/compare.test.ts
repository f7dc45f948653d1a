import { expect, test } from "vitest";
import { evaluate } from "../../../worker-sandbox/python/testing/python.ts";
import { diffText } from "../../diff/text.ts";
import { AirflowError } from "../api.ts";
import { DAG_FILES } from "../testing/nights.ts";
import { readReplies, recordedApi } from "../testing/recorded.ts";
import { compareWithDeployed } from "./compare.ts";

const replies = readReplies();

/** Compares the deployed files, with each `[old, new]` replaced in `nights.py`. */
async function compare(edits = [], { change, files: more, entry, dagId } = {}) {
  let text = DAG_FILES["nights.py"];
  for (const [old, now] of edits) {
    expect(text).toContain(old);
    text = text.replace(old, now);
  }
  const all = Object.entries({ ...DAG_FILES, "nights.py": text, ...more }).filter(
    ([, each]) => each !== null,
  );
  const evaluation = await evaluate(Object.fromEntries(all), { entry });
  const { api, asked } = recordedApi(change, replies);
  const result = await compareWithDeployed(api, { evaluation, files: new Map(all), entry }, { dagId });
  const changed = result.dags.filter(({ status }) => status !== "unchanged");
  return { ...result, changed, asked, text: diffText(result).join("\n") };
}

const details = (dagId, fields) => (target, body) => {
  if (target === `/dags/${dagId}/details`) Object.assign(body, fields);
};

test("the deployed code is unchanged, and what was not seen is said", async () => {
  const { dags, changed, text } = await compare();
  expect([dags.length, changed]).toEqual([18, []]);
  expect(text).toMatch(
    /code of the tasks was not compared.*does not tell time zones.*more Dags that seem to come from other code/s,
  );
  expect(text).toMatch(/Nothing was seen to differ in 18 Dags, as far as Airflow's API tells\.$/);
});

test("tasks, edges, options, schedule and behaviour", async () => {
  const { changed, text } = await compare([
    ['>> named("report")', '>> named("audit", retries=2) >> named("report")'],
    ["none_failed_min_one_success", "all_done"],
    ['DAG("gate")', 'DAG("gate", schedule="@daily")'],
    ['named("risky")', 'EmptyOperator(task_id="risky")'],
    ["dagrun_timeout=timedelta(seconds=20)", "max_active_runs=16"],
  ]);
  expect(changed.map(({ id }) => id)).toEqual(["etl", "branching", "gate", "hidden", "late"]);
  for (const line of [
    "+ task audit",
    "- edge load → report",
    'task ship: triggerRule: "none_failed_min_one_success" → "all_done"',
    "`ship` used to be blocked and now runs",
    'schedule: (default) → "@daily"',
    'task risky: type: "@task" → "EmptyOperator"',
    "dagrunTimeout: 20 → (default)",
  ])
    expect(text).toContain(line);
});

test("what the API does not tell is never a change", async () => {
  const { changed } = await compare([
    ['DAG("hasty", fail_fast=True)', 'DAG("hasty")'],
    ["item=[1, 2]", "item=[1, 2, 3]"],
    ["    def extract():\n", '    def extract():\n        """A doc."""\n'],
    ['named("report")', 'named("report", max_active_tis_per_dag=1)'],
  ]);
  expect(changed).toEqual([]);
});

const asset = (name) => ({ asset: { name, uri: `s3://${name}` } });
const both = { timetable_summary: "Asset", asset_expression: { all: [asset("b"), asset("a")] } };
test.each([
  ['"@daily"', { timetable_summary: "0 0 * * *" }, "unchanged"],
  ['"@daily"', { timetable_summary: "0 1 * * *" }, "changed"],
  ["timedelta(days=1, hours=2)", { timetable_summary: "1 day, 2:00:00" }, "unchanged"],
  ["timedelta(hours=2)", { timetable_summary: "1 day, 2:00:00" }, "changed"],
  ['[Asset("a", uri="s3://a"), Asset("b", uri="s3://b")]', both, "unchanged"],
  ['Asset("a", uri="s3://a") | Asset("b", uri="s3://b")', both, "changed"],
  ["None", { timetable_summary: "Workdays" }, "changed"],
])("the schedule %s against %j is %s", async (schedule, fields, status) => {
  const edits = [
    ["import DAG,", "import Asset, DAG,"],
    ['DAG("gate")', `DAG("gate", schedule=${schedule})`],
  ];
  const { dags } = await compare(edits, { change: details("gate", fields), dagId: "gate" });
  expect(dags.map((dag) => dag.status)).toEqual([status]);
});

test.each([
  ['start_date=pendulum.datetime(2026, 1, 1, tz="Asia/Tokyo")', { start_date: "2025-12-31T15:00:00Z" }],
  ["start_date=datetime.now() + timedelta(milliseconds=5)", { start_date: "2026-01-01T10:11:12.131415Z" }],
  ["dagrun_timeout=timedelta(days=400, seconds=1.5)", { dag_run_timeout: "P1Y35DT1.5S" }],
  ['dag_display_name="gate", doc_md="One\\ntwo"', { doc_md: "\n    One\n    two\n" }],
])("%s is what the API gives as %j", async (options, fields) => {
  const edits = [
    ["import time\n", "import time, pendulum\n"],
    ['DAG("gate")', `DAG("gate", ${options})`],
  ];
  const { dags } = await compare(edits, { change: details("gate", fields), dagId: "gate" });
  expect(dags.map(({ status }) => status)).toEqual(["unchanged"]);
});

test("a default of the deployment's is no change, and a default_args that has gone is one", async () => {
  const change = (_, body) => {
    for (const task of body?.tasks ?? []) task.queue = "main";
  };
  const configured = await compare([], { change });
  expect(configured.changed).toEqual([]);
  expect(configured.text).toContain('`queue` is "main" wherever the code does not set it');
  const dropped = await compare([[', default_args={"retry_delay": SOON}', ""]], { dagId: "etl" });
  expect(dropped.text).toContain("retryDelay: 2 → (default)");
});

test("a Dag is removed if its file is gone, and not if the file is only broken or was not named", async () => {
  const statuses = ({ changed }) => changed.map(({ id, status }) => `${id} ${status}`);
  expect(statuses(await compare([], { files: { "wide.py": null } }))).toEqual(["wide removed"]);
  const broken = await compare([], { files: { "wide.py": "from airflow.sdk import DAG\n1 / 0" } });
  expect([statuses(broken), broken.problems.length]).toEqual([[], 1]);
  expect((await compare([], { entry: "changing.py" })).dags.map(({ id }) => id)).toEqual(["changing"]);
});

const READS = `from airflow.sdk import Connection, Variable
def read():
    return Variable.get("region"), Variable.get("bucket"), Variable.get("spare", default=1), Connection.get("crm")
`;

test("what the deployment lacks is named, and no row with a value is asked for", async () => {
  const { lacking, asked, text } = await compare([], { files: { "reads.py": READS } });
  expect(lacking.map(({ kind, name }) => `${kind} ${name}`)).toEqual([
    "pool warehouse",
    "connection crm",
    "variable bucket",
  ]);
  expect(text).toContain("a match for `region`, but whether it is spelled just so could not be told");
  const lookups = asked.filter((target) => /^\/(?:variables|connections)/.test(target));
  expect(lookups.length).toBeGreaterThan(0);
  for (const target of lookups)
    expect(target).toMatch(/^\/\w+\?\w+_pattern=[^&]+&limit=0&offset=2147483647$/);
});

test("a list that may not be read is unseen, and not lacking", async () => {
  const change = (target) => {
    if (/^\/(?:variables|pools)/.test(target)) throw new AirflowError("No permission.", 403);
  };
  const { lacking, unseen } = await compare([], { change, files: { "reads.py": READS } });
  expect(lacking.map(({ name }) => name)).toEqual(["crm"]);
  expect(unseen).toContain("Variables could not be read. No permission.");
});

test("real durations say how much shorter a run would get", async () => {
  const minutes = { extract: 10, load: 20, report: 5 };
  const change = (target, body) => {
    for (const row of target.includes("/taskInstances?") ? body.task_instances : []) {
      const [start_date, end_date] = [0, minutes[row.task_id] * 60_000].map((at) =>
        new Date(at).toISOString(),
      );
      Object.assign(row, { state: "success", try_number: 1, pid: 1, start_date, end_date });
    }
  };
  const edit = [
    'load(extract()) >> named("report")',
    'load(extract())\n    named("report") >> named("mail")',
  ];
  const { changed, text } = await compare([edit], { change, dagId: "etl" });
  expect(changed[0].runLength).toMatchObject({ before: 2_100, after: 1_800, untimed: ["mail"] });
  expect(text).toContain(
    "a run would take 5 min less: 30 min in place of 35 min. That counts no time for `mail`",
  );
});
