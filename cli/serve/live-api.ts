// Real task processes for a simulation that the page plays. Each call here runs the project's code unconfined.

import { randomUUID } from "node:crypto";
import * as v from "valibot";
import type { RealReports } from "../../core/share/folder-api.ts";
import type { ProcessCommand } from "../../core/simulator/runtime.ts";
import { liveTaskProcesses } from "../../worker-sandbox/live/live-processes.ts";
import { OwnPython } from "../../worker-sandbox/own-python/own-python.ts";
import type { DisposableProcesses } from "../../worker-sandbox/python/by-language.ts";
import { liveWithPython } from "../commands/simulate-live.ts";
import { type Api, call } from "./api.ts";
import { boundaryFault, Refused } from "./boundary.ts";

/** A tab that crashes does not end its run. */
const MOST_RUNS = 4;

const texts = v.record(v.string(), v.string());
const ofProcess = { pid: v.number(), now: v.number() };
const command = v.variant("type", [
  v.object({
    type: v.literal("start"),
    ...ofProcess,
    entry: v.string(),
    seed: v.number(),
    env: texts,
    startup: v.array(v.unknown()),
    rendersOnly: v.optional(v.boolean()),
  }),
  v.object({ type: v.literal("frames"), ...ofProcess, frames: v.array(v.array(v.unknown())) }),
  v.object({ type: v.literal("signal"), ...ofProcess, signal: v.picklist(["SIGTERM", "SIGINT"]) }),
  v.object({ type: v.picklist(["clock", "kill"]), ...ofProcess }),
]);

/** The page masks these in a recording. It hears of no value that it has not just been told in any case. */
function shellValuesIn(text: string): Record<string, string> {
  const isTold = (value: string): boolean =>
    [JSON.stringify(value).slice(1, -1), encodeURIComponent(value)].some((each) => text.includes(each));
  const shell = Object.entries(process.env as Record<string, string>);
  return Object.fromEntries(shell.filter(([, value]) => value.length > 5 && isTold(value)));
}

export function liveApi(root: string, pythonPath: string | undefined): Api {
  const runs = new Map<string, { processes: DisposableProcesses; python?: OwnPython }>();

  function end(run: string): object {
    const { processes, python } = runs.get(run) ?? {};
    runs.delete(run);
    processes?.dispose();
    void python?.dispose();
    return {};
  }

  async function start(scenario: { env: Record<string, string>; variables: Record<string, string> }) {
    // Its tasks would keep the page's own interpreter from reading any edit.
    const python = pythonPath === undefined ? undefined : new OwnPython(pythonPath, root);
    try {
      const processes = python ? await liveWithPython(python, root, scenario) : liveTaskProcesses(root);
      const run = randomUUID();
      runs.set(run, { processes, python });
      for (const oldest of [...runs.keys()].slice(0, -MOST_RUNS)) end(oldest);
      return { run };
    } catch (error) {
      await python?.dispose();
      throw error;
    }
  }

  async function resume(run: string, commands: ProcessCommand[]): Promise<RealReports> {
    const processes = runs.get(run)?.processes;
    if (!processes) throw new Refused(404, "This real run has been ended.");
    for (const each of commands) {
      const fault = each.type === "start" && boundaryFault(root, each.entry);
      if (fault) throw new Refused(403, fault);
    }
    const reports = await processes.resume(commands);
    return { reports, shell: shellValuesIn(JSON.stringify(reports)) };
  }

  return new Map([
    ["live-start", call(v.object({ env: texts, variables: texts }), start)],
    [
      "live",
      call(v.object({ run: v.string(), commands: v.array(command) }), ({ run, commands }) =>
        resume(run, commands as ProcessCommand[]),
      ),
    ],
    ["live-end", call(v.object({ run: v.string() }), ({ run }) => end(run))],
  ]);
}
