// The commands that take `--airflow`, against the recorded replies.

import { execFile } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, expect, inject, onTestFinished, test, vi } from "vitest";
import { relayedAirflow } from "../../core/deployed/relay.ts";
import { runsOf } from "../../core/deployed/source.ts";
import { DAG_FILES } from "../../core/deployed/testing/nights.ts";
import { connect } from "../airflow/connect.ts";
import { mockAirflow, TOKEN } from "../testing/mock-airflow.ts";
import { folderWith } from "../testing/run-command.ts";
import { startOpen } from "../testing/start-open.ts";

const airflow = await mockAirflow();
afterAll(airflow.close);
beforeEach(() => {
  vi.stubEnv("AIRFLOW_TOKEN", TOKEN);
});

/** It does not block, since the server is in this process. */
const dagwright = (cwd, ...args) =>
  new Promise((resolve) => {
    execFile(process.execPath, [inject("command"), ...args], { cwd }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
const explain = (cwd, ...args) => dagwright(cwd, "explain", "--airflow", `${airflow.url}/`, ...args);

test("a failure is told back to its first cause, with the end of that log", async () => {
  const { status, stdout } = await explain(".", "--dag", "etl", "--run", "broken");
  expect(status).toBe(1);
  expect(stdout).toMatch(/^etl broken: failed after .*\n {2}Failed: the leaf `report` is upstream_failed\./);
  expect(stdout).toMatch(/The end of the log of load:\n.*^ {2}load: fail$/ms);
  expect(stdout).toMatch(/Critical path: extract \(.*\) → load/);
  expect(stdout).not.toContain("hunter2");
});

test("--task starts from any task", async () => {
  const { status, stdout } = await explain(".", "--dag", "etl", "--run", "skipped", "--task", "report");
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /first cause:\n {2}report: .*\n {2}load: .*\n {2}extract: Skipped: try 1 skipped itself: nothing to do\./,
  );
});

test("simulate replays the saved scenario to the real states and results", async () => {
  const folder = folderWith(DAG_FILES);
  const chosen = ["--dag", "etl", "--format", "json"];
  const real = await explain(folder, ...chosen, "--run", "cleared", "--save-scenario", "night.json");
  const played = await dagwright(folder, "simulate", "nights.py", ...chosen, "--scenario", "night.json");
  const ends = ({ stdout }) =>
    JSON.parse(stdout).runs[0].tasks.map((each) => [each.id, each.state, each.tryNumber, each.returnValue]);
  expect(ends(real)).toContainEqual(["load", "success", 3, 3]);
  expect(ends(played)).toEqual(ends(real));
  expect(readFileSync(join(folder, "night.json"), "utf8")).not.toMatch(new RegExp(`hunter2|${TOKEN}`));
});

test.each([
  [[], "explain needs --airflow URL and --dag ID."],
  [["--dag", "elt"], 'Airflow has no Dag "elt". Did you mean "etl"?'],
  [["--dag", "etl", "--run", "none"], '"etl" has no run "none".'],
  [["--dag", "etl", "--task", "laod"], 'Did you mean "load"?'],
  [
    ["--dag", "etl", "--save-scenario", "package.json"],
    "is no scenario, so --save-scenario will not replace it",
  ],
  [["--dag", "etl", "--airflow", "localhost:1"], "starts with http:// or https://"],
  [["--dag", "etl", "--airflow", airflow.url.replace("//", "//ada:lovelace@")], "Leave the user out"],
  [["--dag", "etl", "--airflow", new URL(airflow.url).origin], "with its base path"],
])("wrong usage: %j", async (args, message) => {
  const { status, stderr } = await explain(folderWith({ "package.json": '{"name": "x"}' }), ...args);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(stderr).not.toContain("lovelace");
});

test("the credentials leave the environment, which the project's code would inherit", () => {
  vi.stubEnv("AIRFLOW_USERNAME", "ada").stubEnv("AIRFLOW_PASSWORD", "lovelace");
  connect(airflow.url);
  expect(
    Object.keys(process.env).filter((name) => /^AIRFLOW_(?:TOKEN|USERNAME|PASSWORD)$/.test(name)),
  ).toEqual([]);
});

test("diff compares a TypeScript Dag too", async () => {
  const code = `import { Bundle, Dag } from "@apache-airflow/ts-sdk";
const dag = new Dag("changing");
dag.task("start", async () => {})().before(dag.task("new_name", async () => {}, { pool: "gpu" })());
await new Bundle(dag).serve();`;
  const { stdout } = await dagwright(
    folderWith({ "a.ts": code }),
    "diff",
    "a.ts",
    "--airflow",
    airflow.url,
    "--format=json",
  );
  expect(JSON.parse(stdout)).toMatchObject({
    dags: [{ options: [], taskChanges: [{ task: "new_name", changes: [{ name: "pool", after: "gpu" }] }] }],
    lacking: [{ kind: "pool", name: "gpu" }],
    problems: [],
  });
});

test("under open, the page reads runs through the command, which keeps the token and only reads", async () => {
  mkdirSync(join(inject("command"), "../../site"), { recursive: true });
  const { url, kill } = await startOpen(inject("command"), folderWith({}), "0", "--airflow", airflow.url);
  onTestFinished(kill);
  const post = (name, input, search = url.search) =>
    fetch(new URL(`/api/${name}${search}`, url), { method: "POST", body: JSON.stringify(input) });
  let heard = "";
  const { api } = await relayedAirflow(async (name, input) => {
    const text = await (await post(name, input)).text();
    heard += text;
    return JSON.parse(text);
  });
  const source = await runsOf(api, "etl");
  const { id } = await source.open("broken");
  expect(source.whyRun(id).chain.at(-1).sentence).toContain("ValueError: load found no rows");
  await expect(api.instances({ dagId: "etl", runId: ".." })).rejects.toMatchObject({ status: 404 });
  expect(heard).not.toContain(TOKEN);
  const refused = [
    post("airflow-dags", {}, ""),
    post("airflow-variables", {}),
    post("airflow-run", { path: "/config" }),
  ];
  expect((await Promise.all(refused)).map(({ status }) => status)).toEqual([403, 404, 400]);
  expect(new Set(airflow.requests.map(({ method }) => method))).toEqual(new Set(["GET"]));
});
