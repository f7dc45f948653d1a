import fc from "fast-check";
import { expect, test } from "vitest";
import { reportRun } from "../../core/simulator/report.ts";
import { Session } from "../../core/simulator/session.ts";
import { dagsOf, NOW } from "../../core/simulator/testing/play.ts";
import { damagedValue } from "../../core/testing/damage.ts";
import { decodeReport } from "./reports.ts";

const dags = await dagsOf(`add("a").before(add("b"));
  const other = new Dag("other", { queue: "typescript" }); task("c", other); bundle.register(other);`);

const run_id = "manual__2027-01-05T15:00:00+00:00";
const xcom = { key: "k", dag_id: "d", run_id, task_id: "a", map_index: -1 };
const stored = { ti_id: "1", key: "k" };
const later = "2027-01-05T16:00:00Z";
const SUCCEED = { type: "SucceedTask", end_date: NOW, task_outlets: [], outlet_events: [] };
const DEFER = { type: "DeferTask", classpath: "T", trigger_kwargs: { moment: later }, next_method: "go" };

const REQUESTS = [
  { type: "GetXCom", ...xcom, include_prior_dates: true },
  { type: "GetXComSequenceSlice", ...xcom },
  { type: "SetXCom", ...xcom, value: [1] },
  { type: "PutVariable", key: "k", value: "v", description: "d" },
  { type: "GetConnection", conn_id: "db" },
  { type: "SetTaskStateStore", ...stored, value: 1, expires_at: later },
  { type: "GetTaskStateStore", ...stored },
  { type: "SkipDownstreamTasks", tasks: ["b"] },
  { type: "GetDagRunState", dag_id: "d", run_id },
  { type: "GetTICount", dag_id: "d", run_ids: [run_id], task_ids: ["b"], states: ["null"], map_index: -1 },
  { type: "GetTaskStates", dag_id: "d", logical_dates: [NOW], task_group_id: "g" },
  { type: "GetAssetEventByAsset", name: "sales", uri: null },
  { type: "TriggerDagRun", dag_id: "other", run_id: "r", logical_date: NOW, conf: {}, reset_dag_run: true },
  { type: "CreateHITLDetailPayload", ti_id: "1", subject: "?", options: ["y"], params: { p: { value: 1 } } },
];
const TERMINALS = [
  { ...SUCCEED, outlet_events: [{ name: "sales", uri: "sales", extra: {} }] },
  { type: "RetryTask", end_date: NOW, retry_reason: "r" },
  { type: "TaskState", end_date: NOW, state: "skipped" },
  { ...DEFER, trigger_timeout: "PT30S", next_kwargs: { n: 1 } },
  { ...DEFER, foreseen: { at: later, event: 1, error: "e" } },
  {
    ...DEFER,
    classpath: "airflow.providers.standard.triggers.external_task.DagStateTrigger",
    trigger_kwargs: { dag_id: "d", run_ids: [run_id], states: ["running"], poll_interval: 60 },
  },
  { type: "RescheduleTask", end_date: NOW, reschedule_date: later },
  { type: "AwaitInputTask", timeout: "PT30S", next_method: "go" },
];
const FRAMES = [...REQUESTS.map((body) => [0, body]), ...TERMINALS.map((body) => [0, body, null])];

const reportOf = (frame) => decodeReport({ outputs: [{ type: "frame", frame }], nextTimer: null });

test("the undamaged frames are accepted", () => {
  for (const frame of FRAMES) expect(reportOf(frame).outputs).toMatchObject([{ type: "frame", frame }]);
});

test("a damaged frame is served or fails its try, and the run goes on", async () => {
  await fc.assert(
    fc.asyncProperty(fc.oneof(...FRAMES.map(damagedValue)), async (frame) => {
      const reports = [reportOf(frame)];
      const processes = {
        resume: async (commands) => commands.map(() => reports.pop() ?? reportOf([0, SUCCEED, null])),
      };
      const session = new Session({ dags, start: ["d"], scenario: { now: NOW }, processes });
      await session.play();
      const runs = session.view.runs().map((run) => reportRun(session.view, run));
      expect(runs[0].tasks[0].state).toMatch(
        /^(?:success|failed|skipped|up_for_retry|deferred|awaiting_input)$/,
      );
      expect(runs[0].tasks[0].why).not.toMatch(/NaN|\(undefined/);
    }),
    { seed: 1, numRuns: 1_000 },
  );
});

test("a request that is not simulated is refused by name, and its try goes on", async () => {
  const reports = [reportOf([0, { type: "GetPreviousDagRun", dag_id: "d" }])];
  const replies = [];
  const resume = async (commands) => {
    replies.push(...commands.flatMap(({ frames = [] }) => frames));
    return commands.map(() => reports.pop() ?? reportOf([0, SUCCEED, null]));
  };
  const session = new Session({ dags, start: ["d"], scenario: { now: NOW }, processes: { resume } });
  await session.play();
  expect(replies).toMatchObject([
    [0, null, { detail: { message: expect.stringContaining("GetPreviousDagRun") } }],
  ]);
  expect(session.view.runs()[0].state).toBe("success");
});
