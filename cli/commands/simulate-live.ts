// `simulate --live --python`: Python tasks run for real too.

import type { Scenario } from "../../core/simulator/scenario/schema.ts";
import { variablesOf } from "../../core/simulator/scenario/settings.ts";
import { type LiveProcesses, liveTaskProcesses } from "../../worker-sandbox/live/live-processes.ts";
import { PythonTries } from "../../worker-sandbox/live/python-tries.ts";
import { diskFiles } from "../../worker-sandbox/node/disk-files.ts";
import type { OwnPython } from "../../worker-sandbox/own-python/own-python.ts";
import { UsageError } from "../command.ts";

export async function liveWithPython(
  python: OwnPython,
  root: string,
  scenario: Scenario,
): Promise<LiveProcesses> {
  const { airflow } = await python.start();
  if (/^(?:[12]|3\.0)\./.test(airflow))
    throw new UsageError(
      `--live needs Airflow 3.1 or later for Python tasks, and ${python.path} has ${airflow}.`,
    );
  const tries = new PythonTries(python, diskFiles(root), scenario.env ?? {}, variablesOf(scenario));
  return liveTaskProcesses(root, tries);
}
