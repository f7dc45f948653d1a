// A real Airflow with a scheduler, in a folder of its own, on the loopback address.

import { execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

export const USER = { username: "admin", password: randomBytes(12).toString("hex") };

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function until(isSo, what) {
  for (let turn = 0; turn < 240; turn++) {
    if (await isSo()) return;
    await sleep(1_000);
  }
  throw new Error(`Waited in vain for ${what}.`);
}

/** Airflow's example Dags are loaded too, and stay paused. */
export async function startAirflow(python, files) {
  const home = mkdtempSync(join(tmpdir(), "dagwright-airflow-"));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/airflow`;
  const env = {
    ...process.env,
    PATH: `${dirname(python)}:${process.env.PATH}`,
    DO_NOT_TRACK: "True",
    AIRFLOW_HOME: home,
    AIRFLOW__API__HOST: "127.0.0.1",
    AIRFLOW__API__PORT: `${port}`,
    AIRFLOW__API__BASE_URL: url,
    AIRFLOW__API__WORKERS: "1",
    AIRFLOW__API_AUTH__JWT_SECRET: randomBytes(48).toString("hex"),
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: `${url}/execution/`,
    AIRFLOW__CORE__PARALLELISM: "12",
    AIRFLOW__CORE__HOSTNAME_CALLABLE: "socket.gethostname",
    AIRFLOW__SCHEDULER__USE_JOB_SCHEDULE: "False",
  };
  const command = (...args) =>
    promisify(execFile)(python, ["-m", "airflow", ...args], { env, maxBuffer: 2 ** 26 });
  const deploy = (changed, ...options) => {
    for (const [name, text] of Object.entries(changed)) writeFileSync(join(home, "dags", name), text);
    return command("dags", "reserialize", ...options);
  };
  mkdirSync(join(home, "dags"));
  writeFileSync(
    join(home, "simple_auth_manager_passwords.json.generated"),
    JSON.stringify({ admin: USER.password }),
  );
  await command("db", "migrate");
  await deploy(files);

  // Each in a group of its own, so that its workers end with it.
  const children = [["api-server"], ["scheduler", "--skip-serve-logs"]].map((args) =>
    spawn(python, ["-m", "airflow", ...args], { env, detached: true, stdio: "ignore" }),
  );
  let token = "";
  async function call(method, path, body) {
    const headers = {
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
    };
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  }
  const api = (method, path, body) => call(method, `/api/v2${path}`, body);

  return {
    url,
    home,
    api,
    deploy,
    ready: until(async () => {
      token = (await call("POST", "/auth/token", USER).catch(() => ({}))).access_token;
      return token;
    }, "the API server"),
    async play({ dagId, runId, conf, date = null, clear, alone, mark, markRun, stopsAt }) {
      const path = `/dags/${dagId}/dagRuns/${runId}`;
      const ended = () =>
        until(async () => /success|failed/.test((await api("GET", path)).state), `${path} to end`);
      const reached = (state) =>
        until(async () => {
          const { task_instances } = await api("GET", `${path}/taskInstances`);
          return (
            (await api("GET", path)).state === "running" && task_instances.some((row) => row.state === state)
          );
        }, `a task of ${path} to be ${state}`);
      await api("PATCH", `/dags/${dagId}`, { is_paused: false });
      await api("POST", `/dags/${dagId}/dagRuns`, { dag_run_id: runId, conf, logical_date: date });
      if (stopsAt !== undefined) return reached(stopsAt);
      if (markRun) await reached("running").then(() => api("PATCH", path, { state: markRun }));
      await ended();
      if (mark) await api("PATCH", `${path}/taskInstances/${mark[0]}`, { new_state: mark[1] });
      if (clear) {
        const selection = {
          dag_run_id: runId,
          task_ids: [clear],
          only_failed: false,
          include_downstream: !alone,
        };
        await api("POST", `/dags/${dagId}/clearTaskInstances`, { dry_run: false, ...selection });
      }
      return ended();
    },
    async stop() {
      const running = children.filter(({ exitCode }) => exitCode === null);
      for (const { pid } of running) process.kill(-pid, "SIGKILL");
      await Promise.all(running.map((child) => once(child, "exit")));
      rmSync(home, { recursive: true, maxRetries: 3 });
    },
  };
}
