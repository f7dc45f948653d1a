import { type Files, receivedFiles } from "../../core/project/project.ts";
import { createGraphGuest, type GraphGuest } from "../guest/graph-guest.ts";
import { TaskGuest, type TaskWorkerApi } from "../guest/task-guest.ts";
import type { Interpreter, StartOptions } from "./interpreter.ts";
import { PythonProcess } from "./python-process.ts";
import { ReplyGuesses } from "./reply-guesses.ts";
import { pythonSide } from "./side.ts";

/** What a worker with Python exposes. It reads and edits mixed projects, and runs the tries of Python tasks. */
export interface PythonGuest extends GraphGuest, TaskWorkerApi {
  /** Comes first. In a browser it gives back a new snapshot, unless it could use the one that it was given. */
  start(runtime?: Runtime): Promise<Blob | undefined>;
}

/** What a page hands to its worker, which can fetch and store nothing. */
export interface Runtime {
  /** Pyodide's, by name. */
  files: Record<string, Blob>;
  snapshot?: Blob;
}

export function pythonTasks(interpreter: Interpreter, files: Files, computeMs?: number): TaskGuest {
  interpreter.dataVersion(files);
  const guesses = new ReplyGuesses();
  return new TaskGuest(files, {
    begin: (command) => new PythonProcess(interpreter, files, guesses, command, computeMs),
  });
}

export function createPythonGuest(
  load: (keep: StartOptions["keep"], runtime?: Runtime) => Promise<Interpreter>,
  disk?: Files,
): PythonGuest {
  let interpreter: Interpreter;
  let graphs: GraphGuest;
  let tasks: TaskGuest;
  return {
    async start(runtime) {
      let made: Uint8Array | undefined;
      interpreter = await load((snapshot) => (made = snapshot), runtime);
      graphs = createGraphGuest(disk, pythonSide(interpreter));
      return made && new Blob([made as Uint8Array<ArrayBuffer>]);
    },
    evaluate: (...request) => graphs.evaluate(...request),
    edit: (...request) => graphs.edit(...request),
    offers: (...request) => graphs.offers(...request),
    optionSources: (...request) => graphs.optionSources(...request),
    survey: (...request) => graphs.survey(...request),
    async load(files) {
      tasks = pythonTasks(interpreter, receivedFiles(files, disk));
    },
    resume: (commands, sliceMs) => tasks.resume(commands, sliceMs),
  };
}
