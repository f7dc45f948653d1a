// The runs that are played on a real Airflow, of the Dags in `fixtures/dags`, and what must hold of each.

import { readdirSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { simulate } from "../../simulator/session.ts";
import { runsOf } from "../source.ts";

const FOLDER = new URL("../fixtures/dags/", import.meta.url);
export const DAG_FILES = Object.fromEntries(
  readdirSync(FOLDER).map((name) => [name, readFileSync(new URL(name, FOLDER), "utf8")]),
);

/**
 * `clear` and `mark` are done once the run has ended, and `markRun` once a task runs. With `stopsAt`, it
 * never ends: it is left once a task has that state. `mayStray` says why its replay need not end as it did.
 */
export const NIGHTS = [
  ["late", "timed_out", { long: ["slow"] }],
  ["sensing", "gave_up"],
  ["parent", "child_fails"],
  ["etl", "fine"],
  ["etl", "retried", { load: ["fail", "ok"] }],
  ["etl", "broken", { load: ["fail"] }],
  ["etl", "fatal", { load: ["fatal"] }],
  ["etl", "skipped", { extract: ["skip"] }],
  ["etl", "cleared", { load: ["fail", "fail", "ok"] }, { clear: "load" }],
  ["etl", "cleared_alone", { extract: ["fail", "ok"] }, { clear: "extract", alone: true }],
  ["etl", "marked", { extract: ["fail"] }, { mark: ["extract", "success"] }],
  ["etl", "marked_late", {}, { mark: ["load", "failed"] }],
  ["etl", "marked_skip", { extract: ["skip"] }, { mark: ["extract", "success"] }],
  ["branching", "gloss", { choice: "gloss" }],
  ["branching", "marked_join", { choice: "gloss" }, { mark: ["polish", "success"] }],
  ["branching", "matte", { choice: "matte" }],
  ["branching", "neither"],
  ["branching", "both", { choice: ["gloss", "matte"], polish: ["fail"] }],
  ["branching", "undecided", { pick: ["fail"] }],
  ["gate", "shut"],
  ["gate", "open", { open: true }],
  ["mapped", "three"],
  ["mapped", "empty", { sizes: [0] }],
  ["mapped", "one_fails", { "work[1]": ["fail"], "work[2]": ["fail", "ok"] }],
  ["mapped", "one_skips", { sizes: [2], "work[0]": ["skip"] }],
  ["mapped", "no_source", { files: ["fail"] }],
  ["mapped", "shrunk", { sizes: [3, 2] }, { clear: "files" }],
  ["grouped", "one_fails", { "each.first[0]": ["fail"] }],
  ["rules", "one_fails", { a: ["fail"] }],
  ["rules", "one_skips", { a: ["skip"] }],
  ["rules", "both_fail", { a: ["fail"], b: ["fail"] }],
  ["cluster", "no_setup", { create: ["fail"] }],
  ["cluster", "bad_work", { query: ["fail"] }],
  ["cluster", "bad_teardown", { delete: ["fail"] }],
  ["hidden", "green", { risky: ["fail"] }],
  ["bounded", "timed_out", { long: ["slow"] }],
  ["wide", "thousand"],
  ["daily", "first", { sum: ["fail"] }, { date: "2026-06-01T00:00:00Z" }],
  ["starved", "waiting", {}, { stopsAt: "scheduled" }],
  ["hasty", "stopped", { quick: ["fail"], long: ["slow"] }],
  ["hidden", "given_up", { risky: ["slow"] }, { markRun: "failed" }],
  ["patient", "deferred", {}, { stopsAt: "deferred", mayStray: "it is under way" }],
  [
    "daily",
    "second",
    {},
    { date: "2026-06-02T00:00:00Z", stopsAt: null, mayStray: "it waits for another run" },
  ],
  ["changing", "old", {}, { mayStray: "the Dag has changed since" }],
].map(([dagId, runId, conf = {}, more]) => ({ dagId, runId, conf, ...more }));

export const nameOf = ({ taskId, mapIndex }) => (mapIndex < 0 ? taskId : `${taskId}[${mapIndex}]`);

export const statesOf = (source, run) => ({
  "the run": source.run(run).state,
  ...Object.fromEntries(source.instances(run).map((row) => [nameOf(row), row.state])),
});

/** Every state is accounted for, and the replay, on the Dags as the sandbox reads them, ends in the real states. */
export async function checkNight(api, dags, { dagId, runId, mayStray }) {
  const source = await runsOf(api, dagId);
  const { id } = await source.open(runId);
  const sentences = [source.runSentence(id), ...source.instances(id).map((row) => source.sentence(row.id))];
  if (dagId !== "changing")
    expect(sentences.filter((each) => /do not account|undefined/.test(each))).toEqual([]);

  const { scenario, notes } = await source.replay(id);
  const isSaidToStray = notes.some((note) => note.includes("will not end as"));
  if (dagId === "changing") return;
  const { view } = await simulate({ dags, start: [dagId], scenario: withoutHandlers(scenario, dagId) });
  if (mayStray && isSaidToStray) expect(statesOf(view, 0)).not.toEqual(statesOf(source, id));
  else expect([statesOf(view, 0), isSaidToStray]).toEqual([statesOf(source, id), false]);
}

export const withoutHandlers = (scenario, dagId) => ({
  ...scenario,
  dags: { [dagId]: { ...scenario.dags[dagId], skipHandlers: true } },
});
