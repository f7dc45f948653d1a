// The page's engine: the sandbox, or for a folder under `--python` the user's own Airflow.
// The sandbox's Python is large, so it is fetched and started only for a project with a Python Dag.

import { createStore } from "zustand/vanilla";
import type { DagGraph } from "../../core/graph/graph.ts";
import { isPython } from "../../core/project/paths.ts";
import { receivedFiles } from "../../core/project/project.ts";
import { isOutsideProject } from "../../core/project/resolve.ts";
import { pythonEntries } from "../../core/python/entries.ts";
import { playableDags } from "../../core/python/playable.ts";
import type { Rendering, RunToRender } from "../../core/python/render-request.ts";
import type { PythonInfo } from "../../core/share/folder-api.ts";
import type { Engine, EngineRequest } from "../../core/workspace/engine.ts";
import { spawnGraphFrame } from "../../worker-sandbox/browser/graph-sandbox.ts";
import type { GraphGuest } from "../../worker-sandbox/guest/graph-guest.ts";
import { GraphSandbox } from "../../worker-sandbox/host/graph-sandbox.ts";
import type { GuestWorker } from "../../worker-sandbox/host/guest-worker.ts";
import { guarded } from "./crash-guard.ts";
import { readOnly } from "./store.ts";

type PythonHost = typeof import("../../worker-sandbox/python/browser-host.ts");

const sandbox = new GraphSandbox(spawnGraphFrame);
let python: PythonHost | undefined;

/** Defined while the sandbox has Python. */
export const pythonHost = (): PythonHost | undefined => python;

async function startPython(): Promise<void> {
  const host = await import("../../worker-sandbox/python/browser-host.ts");
  await sandbox.switchTo(host.spawnPythonFrame);
  python = host;
  host.prepareForRuns();
}

function stopPython(): Promise<void> {
  python?.dropRunWorker();
  python = undefined;
  return sandbox.switchTo(spawnGraphFrame);
}

function startSandboxFor({ files, entry }: EngineRequest): Promise<void> | undefined {
  if (python) return [...files.keys()].some(isPython) ? undefined : stopPython();
  return pythonEntries({ files: receivedFiles(files), entry }).length > 0 ? startPython() : undefined;
}

export interface OwnEngine {
  python: PythonInfo;
  spawn(): GuestWorker<GraphGuest>;
  /** The templates of a run's one start. */
  render(question: {
    entry: string;
    run: RunToRender;
    scenario: object;
    conditions: object;
  }): Promise<Rendering>;
}

const own = createStore<{ engine?: OwnEngine; workers?: GraphSandbox }>(() => ({}));
export const useOwnEngine = readOnly(own);

const present = (): GraphSandbox => own.getState().workers ?? sandbox;

/** Comes just before each project is opened. The user's Python is no sandbox, so it lasts for that project alone. */
export function chooseEngine(engine: OwnEngine | undefined): void {
  own.getState().workers?.dispose();
  own.setState({ engine, workers: engine && new GraphSandbox(engine.spawn) });
}

/** For other versions of the open project, which may have Python Dags where it has none. */
export async function separateEngine({ files, entry }: EngineRequest): Promise<GraphSandbox> {
  const { engine } = own.getState();
  if (engine) return new GraphSandbox(engine.spawn);
  if (!python && pythonEntries({ files: receivedFiles(files), entry }).length === 0)
    return new GraphSandbox(spawnGraphFrame);
  return new GraphSandbox((await import("../../worker-sandbox/python/browser-host.ts")).spawnPythonFrame);
}

/** Tasks run in the sandbox, whichever engine drew them. */
export async function dagsToPlay(dags: DagGraph[], request: EngineRequest): Promise<DagGraph[]> {
  if (!own.getState().engine) return dags;
  await startSandboxFor(request);
  return playableDags(dags, await guarded(sandbox.evaluate(request)));
}

export const pageEngine: Required<Engine> = {
  startFor: (request) => (own.getState().engine ? undefined : startSandboxFor(request)),
  evaluate: (...question) => guarded(present().evaluate(...question)),
  glance: (...question) => guarded(present().glance(...question)),
  async edit(request, dagId, intent) {
    const outcome = await guarded(present().edit(request, dagId, intent));
    const file = outcome.ok ? outcome.edits.map(({ file }) => file).find(isOutsideProject) : undefined;
    if (file === undefined) return outcome;
    const message = `This would change ${file}, which is outside the folder that is open. Open a folder that holds both.`;
    return { ok: false, code: "outside-folder", message };
  },
  offers: (request, dagId) => present().offers(request, dagId),
  optionSources: (request, dagId, task) => present().optionSources(request, dagId, task),
  prepare: () => present().prepare(),
  dispose: () => present().dispose(),
};
