import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { startOpen } from "../../cli/testing/start-open.ts";
import { plural } from "../../core/words.ts";
import { withPage } from "../browser.ts";
import { COMMAND, folderWith } from "../command.ts";
import { makeShape } from "../shapes.ts";
import { type Row, type Suite, timed } from "../suite.ts";
import { keystrokeToGraph, pythonSource } from "./python.ts";

const TYPED_TASKS = 200;
const CHECKED_TASKS = 20;
const LOAD = `
import sys
from airflow.models.dagbag import DagBag
assert len(DagBag(sys.argv[1], include_examples=False).dags) == int(sys.argv[2])`;

async function typingTime(file: string, nodes: number): Promise<number> {
  const server = await startOpen(COMMAND, file);
  try {
    return await withPage(async (page) => {
      await page.goto(server.url.href);
      await page.locator(`.canvas[data-nodes="${nodes}"]`).waitFor();
      return keystrokeToGraph(page);
    });
  } finally {
    await server.kill();
  }
}

/** Of the user's settings it takes none, so that it touches no database of theirs. */
function dagBagTime(python: string, home: string, folder: string, dags: number): Promise<number> {
  const env = { PATH: process.env.PATH, AIRFLOW_HOME: home, DO_NOT_TRACK: "True" };
  return timed(() => execFileSync(python, ["-B", "-c", LOAD, folder, `${dags}`], { env, stdio: "pipe" }));
}

/** In the sandbox. The first run after an install also makes Python's snapshot, and the median leaves it out. */
function checkTime(folder: string, dags: number): Promise<number> {
  return timed(() => {
    const said = execFileSync(process.execPath, [COMMAND, "check", folder, "--python", ""]).toString();
    if (!said.includes(`Checked ${dags} Dag`)) throw new Error(`check printed: ${said.slice(-500)}`);
  });
}

function against(baseline: number, times: number, row: Pick<Row, "measure" | "input" | "ours">): Row {
  return { ...row, baseline, goal: { text: `${times}× a cold DagBag`, met: row.ours * times <= baseline } };
}

export const suite: Suite = {
  name: "own-python",
  async *run({ seed }) {
    const python = process.env.DAGWRIGHT_PYTHON;
    if (!python) return console.log("own-python: skipped, as DAGWRIGHT_PYTHON names no Airflow.");
    const home = folderWith();
    const project = async (dags: number, tasks: number): Promise<{ folder: string; baseline: number }> => {
      const files = Array.from({ length: dags }, (_, at) => [
        `d${at}.py`,
        pythonSource(makeShape("dbt", tasks, seed + at), `d${at}`),
      ]);
      const folder = folderWith(Object.fromEntries(files));
      return { folder, baseline: await dagBagTime(python, home, folder, dags) };
    };
    const { folder, baseline } = await project(1, TYPED_TASKS);
    yield against(baseline, 15, {
      measure: "--python: keystroke to graph",
      input: `dbt, ${TYPED_TASKS} tasks, written out`,
      ours: await typingTime(join(folder, "d0.py"), TYPED_TASKS + 1),
    });
    for (const dags of [1, 300]) {
      const { folder, baseline } = await project(dags, CHECKED_TASKS);
      const input = `${plural(dags, "file")} of ${CHECKED_TASKS} tasks`;
      yield against(baseline, 2, {
        measure: "check, in Python",
        input,
        ours: await checkTime(folder, dags),
      });
    }
  },
};
