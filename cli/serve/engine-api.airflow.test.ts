// `open --python`, asked as the page asks.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeAll, expect, inject, onTestFinished, test, vi } from "vitest";
import { fileChangesBetween } from "../../worker-sandbox/wire/file-changes.ts";
import { folderWith } from "../testing/run-command.ts";
import { startOpen } from "../testing/start-open.ts";

const dagFile = (top, id = '"d"') => `from airflow.sdk import DAG\n${top}\nwith DAG(${id}): pass\n`;

beforeAll(() => mkdirSync(join(inject("command"), "../../site"), { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

async function serve(folder) {
  const { url, kill } = await startOpen(inject("command"), folder);
  onTestFinished(kill);
  const ask = (name, input) =>
    fetch(new URL(`/api/${name}${url.search}`, url), { method: "POST", body: JSON.stringify(input) });
  async function evaluate(texts, worker = "w") {
    const changes = [...fileChangesBetween(new Map(), new Map(Object.entries(texts)))];
    const question = { worker, isFirst: true, method: "evaluate", conditions: { now: 0, seed: 1 }, changes };
    const { dags, problems } = (await (await ask("engine", question)).json()).answer;
    return dags[0]?.id ?? problems[0].message;
  }
  return { ask, evaluate, kill };
}

/** One that has ended, and that nothing has waited for yet, counts as gone. */
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync("/proc") || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

test("unsaved and new files are read, and so is a package that has changed", async () => {
  const packages = folderWith({ "theirs.py": 'NAME = "old"' });
  vi.stubEnv("PYTHONPATH", packages);
  const folder = folderWith({ "d.py": dagFile("") });
  const { evaluate } = await serve(folder);
  const unsaved = {
    "d.py": dagFile("from lib.names import NAME", "NAME"),
    "lib/names.py": 'NAME = "unsaved"',
  };
  expect(await evaluate(unsaved)).toBe("unsaved");
  expect(readFileSync(join(folder, "d.py"), "utf8")).toBe(dagFile(""));
  expect(existsSync(join(folder, "lib"))).toBe(false);

  const importing = { "d.py": dagFile("from theirs import NAME", "NAME") };
  expect(await evaluate(importing)).toBe("old");
  expect(await evaluate(importing)).toBe("old");
  writeFileSync(join(packages, "theirs.py"), 'NAME = "newer"');
  expect(await evaluate(importing)).toBe("newer");
});

test("a hang yields to the next keystroke, and no process outlives a command that is killed", async () => {
  const folder = folderWith({ "d.py": dagFile("") });
  const { ask, evaluate, kill } = await serve(folder);
  async function hang(name) {
    const top = `import os, subprocess, time
child = subprocess.Popen(["sleep", "600"])
open("${name}.new", "w").write(f"{os.environ['AIRFLOW_HOME']} {os.getpid()} {child.pid} {os.getppid()}")
os.rename("${name}.new", "${name}")
time.sleep(600)`;
    evaluate({ "d.py": dagFile(top) }, name).catch(() => {});
    await expect.poll(() => existsSync(join(folder, name)), { timeout: 20_000 }).toBe(true);
    const [home, ...pids] = readFileSync(join(folder, name), "utf8").split(" ");
    return { home, pids: pids.map(Number) };
  }

  const first = await hang("first");
  await ask("engine-end", { worker: "first" });
  expect(await evaluate({ "d.py": dagFile("", '"next"') })).toBe("next");
  expect(first.pids.map(isRunning)).toEqual([false, false, true]);

  const { home, pids } = await hang("second");
  await kill();
  await expect.poll(() => pids.some(isRunning) || existsSync(home), { timeout: 10_000 }).toBe(false);
});

test("the page has a task's templates rendered, with secrets masked", async () => {
  const { ask } = await serve(
    folderWith({
      "d.py": `from airflow.sdk import DAG
from airflow.providers.standard.operators.bash import BashOperator
with DAG("d"): BashOperator(task_id="a", bash_command="{{ run_id }} {{ conn.db.login }} {{ conn.db.password }}")`,
    }),
  );
  const [ids, date] = [{ dag_id: "d", run_id: "r" }, "2027-01-05T00:00:00Z"];
  const start = {
    start_date: date,
    ti: { ...ids, id: crypto.randomUUID(), task_id: "a", try_number: 1, map_index: -1 },
    ti_context: { max_tries: 0, dag_run: { ...ids, run_after: date, run_type: "manual" } },
  };
  const response = await ask("render", {
    entry: "d.py",
    run: { starts: [start], scripted: [], xcoms: {} },
    scenario: { connections: { db: { type: "postgres", login: "ada", password: "open-sesame" } } },
    conditions: { now: 0, seed: 1 },
  });
  expect(await response.json()).toMatchObject({ rendered: { bash_command: "r ada ***" } });
});
