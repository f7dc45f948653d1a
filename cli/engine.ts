// Which engine reads a project. Only the flag or the environment can name the user's own Python: it is no sandbox.

import { readdirSync, realpathSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { GraphGuest } from "../worker-sandbox/guest/graph-guest.ts";
import { GraphSandbox } from "../worker-sandbox/host/graph-sandbox.ts";
import type { GuestWorker } from "../worker-sandbox/host/guest-worker.ts";
import { findRoot } from "../worker-sandbox/node/project-root.ts";
import { spawnInThread } from "../worker-sandbox/node/spawn.ts";
import { statOf } from "../worker-sandbox/node/walk.ts";
import type { OwnPython } from "../worker-sandbox/own-python/own-python.ts";
import { hasPythonDags, spawnPythonThread } from "../worker-sandbox/python/node-host.ts";
import { UsageError } from "./command.ts";
import { printable } from "./print.ts";
import { showDetail, withProgress } from "./progress.ts";
import type { DiskProject } from "./project.ts";

const ENVIRONMENTS = [".venv", "venv", ".env", "env", ".conda", ".pixi/envs/default"];

const pythons = new Map<string, OwnPython>();

/** A bare name is looked for on PATH, and a folder is taken for an environment. */
export function namedInterpreter(): string | undefined {
  const name = process.env.DAGWRIGHT_PYTHON;
  if (!name) return undefined;
  if (statOf(join(name, "bin/python"))) return resolve(name, "bin/python");
  return name.includes("/") ? resolve(name) : name;
}

/** The user's interpreter on a project, if they named one. It is started, and lasts as long as the command. */
export async function ownPythonFor({ root }: DiskProject): Promise<OwnPython | undefined> {
  const path = namedInterpreter();
  if (!path) return undefined;
  const { OwnPython } = await import("../worker-sandbox/own-python/own-python.ts");
  const python = pythons.get(root) ?? new OwnPython(path, root);
  pythons.set(root, python);
  await withProgress("Starting Airflow", () => python.start()).catch(({ message }: Error) => {
    throw new UsageError(message);
  });
  return python;
}

/** They would end just after the command in any case, which is all that happens if it is killed. */
export async function endOwnPythons(): Promise<void> {
  await Promise.all(Array.from(pythons.values(), (python) => python.dispose()));
}

function asIfAt(copy: string, original: string): (json: string) => string {
  const inJson = (location: string): string => JSON.stringify(location).slice(1, -1);
  const moves = [realpathSync.native, findRoot].map((place) => [
    inJson(place(copy)),
    inJson(place(original)),
  ]);
  return (json) => moves.reduce((text, [from, to]) => text.split(from!).join(to), json);
}

let hasSuggested = false;

/** It only looks: a project's own interpreter is never run unasked. */
export function suggestOwnPython({ root }: DiskProject): void {
  const namesIn = (folder: string): string[] => (statOf(folder)?.isDirectory() ? readdirSync(folder) : []);
  const hasAirflow = (place: string): boolean =>
    statOf(join(place, "bin/python")) !== undefined &&
    namesIn(join(place, "lib")).some((version) =>
      statOf(join(place, "lib", version, "site-packages/airflow")),
    );
  const places = [root, findRoot(root)].flatMap((folder) => ENVIRONMENTS.map((name) => join(folder, name)));
  const found = hasSuggested ? undefined : places.find(hasAirflow);
  if (!found) return;
  hasSuggested = true;
  const path = printable(relative(".", join(found, "bin/python")));
  console.error(`This project has its own Airflow. To read the Dags with it, add --python ${path}`);
}

/** On a terminal it counts the files, and names the one that is running. */
function sandboxOf(spawn: () => GuestWorker<GraphGuest>): GraphSandbox {
  const ran = new Set<string>();
  return new GraphSandbox(spawn, (entry) => showDetail(`file ${ran.add(entry).size}: ${entry}`));
}

export function pythonSandbox({ root }: DiskProject): GraphSandbox {
  return sandboxOf(() => spawnPythonThread(root));
}

export async function engineFor(project: DiskProject): Promise<GraphSandbox> {
  const { root, entry, copyOf } = project;
  if (!hasPythonDags(root, entry)) return sandboxOf(() => spawnInThread<GraphGuest>("graph-worker", root));
  const python = await ownPythonFor(project);
  if (!python) {
    if (!copyOf) suggestOwnPython(project);
    return pythonSandbox(project);
  }
  const { spawnOwnPythonThread } = await import("../worker-sandbox/own-python/thread.ts");
  const respell = copyOf ? asIfAt(root, copyOf) : undefined;
  return sandboxOf(() => spawnOwnPythonThread(python, { listsDisk: true, respell }));
}
