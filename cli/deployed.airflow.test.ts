// Plays runs on a real Airflow, and reads them back. With DAGWRIGHT_RECORD=1 it keeps the replies for the other tests.

import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import pLimit from "p-limit";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { compareWithDeployed } from "../core/deployed/compare/compare.ts";
import { restApi } from "../core/deployed/rest/rest-api.ts";
import { runsOf } from "../core/deployed/source.ts";
import { checkNight, DAG_FILES, NIGHTS } from "../core/deployed/testing/nights.ts";
import { recording, writeReplies } from "../core/deployed/testing/recorded.ts";
import { evaluate } from "../worker-sandbox/python/testing/python.ts";
import { httpTransport } from "./airflow/http.ts";
import { startAirflow, USER } from "./testing/real-airflow.ts";
import { dagwright, folderWith } from "./testing/run-command.ts";

const python = process.env.DAGWRIGHT_PYTHON;
const ask = (code) => execFileSync(python, ["-c", code], { encoding: "utf8" }).trim();
const SECRET = "a-value-that-is-never-fetched";

const replies = new Map();
let [airflow, api, evaluation] = [];

beforeAll(async () => {
  const old = DAG_FILES["changing.py"].replace("new_name", "old_name");
  airflow = await startAirflow(python, { ...DAG_FILES, "changing.py": old });
  [evaluation] = await Promise.all([evaluate(DAG_FILES), airflow.ready]);
  for (const key of ["region", "bucket_name", "db", "db_to_db"])
    await airflow.api("POST", "/variables", { key, value: SECRET });
  await airflow.api("POST", "/connections", { connection_id: "warehouse", conn_type: "http", host: SECRET });
  await pLimit(10).map(NIGHTS, airflow.play);
  await airflow.deploy(DAG_FILES, "--bundle-name", "dags-folder");
  api = restApi(recording(httpTransport(airflow.url, USER), replies));
}, 600_000);

afterAll(() => airflow?.stop());

test.each(NIGHTS)("$dagId $runId is explained and replayed", (night) =>
  checkNight(api, evaluation.dags, night),
);

test("a name is found to be lacking with no value fetched", async () => {
  const variables = ["region", "bucket_name", "db", "bucket", "name", "gio", "absent"];
  const lacks = await Promise.all(variables.map((name) => api.lacks({ kind: "variable", name })));
  expect(lacks).toEqual([false, false, false, true, true, true, true]);
  expect(await api.lacks({ kind: "connection", name: "warehouse" })).toBe(false);
  expect(await api.lacks({ kind: "connection", name: "crm" })).toBe(true);
  expect(JSON.stringify([...replies])).not.toContain(SECRET);
});

test("our Dags compare as unchanged", async () => {
  const { dags } = await compareWithDeployed(api, { evaluation, files: new Map(Object.entries(DAG_FILES)) });
  expect(dags.map(({ id, status }) => [id, status])).toEqual(
    evaluation.dags.map(({ id }) => [id, "unchanged"]),
  );
});

test("Airflow's example Dags compare as unchanged, whichever Python reads them", () => {
  const own = ask("import importlib.util as u; print(u.find_spec('airflow').submodule_search_locations[0])");
  const folder = folderWith({});
  cpSync(join(own, "example_dags"), folder, { recursive: true, dereference: true });
  vi.stubEnv("AIRFLOW_USERNAME", USER.username).stubEnv("AIRFLOW_PASSWORD", USER.password);
  for (const interpreter of ["", python]) {
    const { dags } = dagwright(
      folder,
      "diff",
      ".",
      "--airflow",
      airflow.url,
      "--python",
      interpreter,
      "--format=json",
    ).json;
    expect(dags.length).toBeGreaterThan(70);
    expect(dags.filter(({ status }) => status !== "unchanged")).toEqual([]);
  }
});

test("every log, try and XCom can be read", async () => {
  expect(await api.dag({ dagId: "elt" })).toBeNull();
  expect(await api.run({ dagId: "etl", runId: "none" })).toBeNull();
  for (const dagId of new Set(NIGHTS.map((night) => night.dagId))) {
    const source = await runsOf(api, dagId);
    await Promise.all([source.open(), source.refresh(), api.runs({ dagId, limit: 1, state: "success" })]);
    for (const run of dagId === "wide" ? [] : source.runs()) {
      await source.open(run.runId);
      for (const { id, taskId, mapIndex, tries } of source.instances(run.id)) {
        const key = { dagId, runId: run.runId, taskId, mapIndex };
        for (const name of await api.xcomKeys(key))
          expect(await api.xcom({ ...key, key: name })).not.toBeNull();
        for (const { tryNumber } of tries) {
          await source.readLog(id, tryNumber);
          expect(source.logs(id, tryNumber).filter(({ line }) => line.logger === "dagwright")).toEqual([]);
        }
      }
    }
  }
  if (!process.env.DAGWRIGHT_RECORD) return;
  const prefix = ask("import sys; print(sys.prefix)");
  writeReplies(replies, (text) =>
    text
      .replaceAll(airflow.home, "/srv/airflow")
      .replaceAll(prefix, "/usr/local")
      .replace(new RegExp(`\\b${hostname()}\\b`, "g"), "hostname")
      .replace(/"(unixname|file_token|continuation_token)":"[^"]+"/g, '"$1":"$1"')
      .replace(/http:\/\/[^\s"\\]+/g, "http://airflow.example"),
  );
});

test("every request so far is one that Airflow's OpenAPI file describes", async () => {
  const { paths } = await (await fetch(`${airflow.url}/openapi.json`)).json();
  const endpoints = Object.entries(paths).map(([path, { get }]) => ({
    pattern: new RegExp(`^${path.replace(/\{\w+\}/g, "[^/]+")}$`),
    names: get?.parameters?.map(({ name }) => name),
  }));
  const isDescribed = (target) => {
    const { pathname, searchParams } = new URL(`/api/v2${target}`, airflow.url);
    const given = [...searchParams.keys()];
    return endpoints.some(
      ({ pattern, names }) => pattern.test(pathname) && names && given.every((name) => names.includes(name)),
    );
  };
  expect(replies.size).toBeGreaterThan(500);
  expect([...replies.keys()].filter((target) => !isDescribed(target))).toEqual([]);
});
