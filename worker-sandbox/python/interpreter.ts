import { loadPyodide, type PyodideAPI } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { parseCron } from "../../core/graph/cron.ts";
import { formatCount, LIMITS } from "../../core/limits.ts";
import { PROJECT_ROOT } from "../../core/project/listing.ts";
import { type Files, unlessUnreadable } from "../../core/project/project.ts";
import type { FileRecord } from "../../core/python/records.ts";
import { ticker, zoneOffset } from "../../core/simulator/schedule/ticks.ts";
import { SourceError } from "../../core/source/source-error.ts";
import { PYTHON_CONSTANTS } from "./constants.ts";
import { jinjaTree } from "./jinja-tree.ts";
import { ProjectMount, writeFiles } from "./mount.ts";
import type { DagReader, ParseRequest, ParseSurroundings } from "./reader.ts";
import { type DiskNews, RunDisk, type RunDiskUse } from "./run-disk.ts";
import { yamlNodes } from "./yaml-nodes.ts";

const LIBRARY = import.meta.glob(["./dagwright/**/*.py", "!./dagwright/own/**"], {
  query: "?raw",
  import: "default",
  eager: true,
  base: "./lib",
});

const SIGINT = 2;
const SIGNAL_PAUSE_MS = 5;

/** The surroundings of one run of user code. */
export interface Surroundings extends ParseSurroundings {
  computeMs?: number;
  disk?: DiskNews[];
  /** From JSON to JSON. */
  guessReply?(request: string): string | undefined;
}

interface WasmImports {
  env: Record<string, unknown>;
}

interface ModuleSettings {
  instantiateWasm(imports: WasmImports, done: unknown): unknown;
}

/** As on an Airflow machine, local time is UTC. */
function inUtc(settings: ModuleSettings): Promise<unknown> {
  const instantiate = settings.instantiateWasm;
  settings.instantiateWasm = (imports, done) => {
    const { env } = imports;
    if (!env._localtime_js || !env._gmtime_js)
      throw new Error("This version of Pyodide cannot be set to UTC.");
    env._localtime_js = env._gmtime_js;
    return instantiate(imports, done);
  };
  return createPyodideModule(settings);
}

async function startPyodide(indexURL: string | undefined, snapshot?: Uint8Array): Promise<PyodideAPI> {
  const pyodide = await loadPyodide({
    indexURL,
    createPyodideModule: inUtc as never,
    jsglobals: {},
    env: { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" },
    stdin: () => null,
    _loadSnapshot: snapshot,
    _makeSnapshot: !snapshot,
  });
  // Files are no part of a snapshot.
  writeFiles(pyodide.FS, "/library", LIBRARY);
  return pyodide;
}

/** A snapshot can hold no JavaScript object, so `_host` begins with only what is fixed. */
const IMPORT_LIBRARY = `
def import_library(constants, root, limits):
    import json, sys, types
    host = sys.modules["_host"] = types.ModuleType("_host")
    vars(host).update(constant=json.loads(constants).get, root=lambda: root, installed=list)
    host.set_clock = host.zone_offset = lambda *_: 0
    sys.path[0] = "/library"
    import dagwright.main
    dagwright.main.start(limits)
import_library`;

export interface StartOptions {
  /** Pyodide reads its files from here, which in Node is its own folder. */
  indexURL?: string;
  /** One that this same build has made. Starting from it takes a fraction of the time. */
  snapshot?: Uint8Array;
  /** Given a new snapshot, if there was none to use. It is of Python with our library, and has seen no project. */
  keep?(snapshot: Uint8Array): void;
}

/** One Python, with our `airflow` in it. Each run sees it as a new process. */
export class Interpreter implements DagReader {
  /** By the last run. */
  diskUse: RunDiskUse = { read: [], written: [], seen: [] };
  readonly #disk: RunDisk;
  readonly #main: Record<"parse" | "run" | "syntax", (json: string) => string>;
  readonly #PythonError: PyodideAPI["ffi"]["PythonError"];
  readonly #mount: ProjectMount;
  #surroundings: Pick<Surroundings, "files" | "guessReply"> = { files: new Map() };
  #unreadable: SourceError | undefined;
  #clockWasRead = false;
  #now = 0;
  #deadline = Number.POSITIVE_INFINITY;

  static async load({ indexURL, snapshot, keep }: StartOptions = {}): Promise<Interpreter> {
    // Pyodide refuses the snapshot of another version of itself.
    const restored = snapshot && (await startPyodide(indexURL, snapshot).catch(() => undefined));
    if (restored) return new Interpreter(restored);
    const pyodide = await startPyodide(indexURL);
    pyodide.runPython(IMPORT_LIBRARY)(
      JSON.stringify(PYTHON_CONSTANTS),
      `${PROJECT_ROOT}/`,
      JSON.stringify(LIMITS),
    );
    keep?.(pyodide.makeMemorySnapshot());
    return new Interpreter(pyodide);
  }

  private constructor(pyodide: PyodideAPI) {
    this.#PythonError = pyodide.ffi.PythonError;
    this.#mount = new ProjectMount(pyodide.FS);
    Object.assign(pyodide.pyimport("_host"), {
      read: (path: string) => this.#read(path),
      peek: (path: string) => unlessUnreadable(() => this.#surroundings.files.get(path)),
      is_folder: (path: string) => this.#mount.hasFolder(path),
      show_in_dags_folder: (name: string) => this.#mount.showInDagsFolder(name),
      folder: () => this.#mount.folder,
      unseen: () => [...this.#mount.unseen].slice(0, 5).join(", "),
      guess_reply: (request: string) => this.#surroundings.guessReply?.(request),
      jinja_tree: jinjaTree,
      yaml_nodes: yamlNodes,
      set_clock: (now: number) => {
        this.#now = now;
      },
      previous_tick: (cron: string, zone: string, at: number) => {
        const tick = ticker(parseCron(cron), zone)(at, -1);
        return tick === null ? undefined : new Date(tick).toISOString();
      },
      zone_offset: (zone: string, at: number) => {
        try {
          return zoneOffset(zone)(at) / 1000;
        } catch {
          return undefined;
        }
      },
    });
    this.#main = pyodide.pyimport("dagwright.main");
    this.#disk = new RunDisk(pyodide.FS, () => this.#now);
    // Python polls this for a signal, in every loop and call, so no guards need be written into the code.
    const signals = { get: () => this.#signal(), set() {} };
    pyodide.setInterruptBuffer(Object.defineProperty({}, 0, signals) as never);
  }

  dataVersion(files: Files): number {
    return this.#mount.show(files);
  }

  parse(request: ParseRequest, surroundings: Surroundings): FileRecord {
    return { ...this.run<FileRecord>("parse", request, surroundings), clockWasRead: this.#clockWasRead };
  }

  /** Throws a `SourceError` if the code imports a file that cannot be read. */
  run<Result>(what: "parse" | "run", request: object, surroundings: Surroundings): Result {
    const { files, computeMs = LIMITS.computeMs, now, seed, env, disk = [] } = surroundings;
    const tooLong = `Stopped here after the limit of ${formatCount(computeMs / 1000)} s of computing. Is this an endless loop?`;
    const realNow = Date.now;
    this.#surroundings = surroundings;
    this.#mount.begin(files);
    this.#unreadable = undefined;
    this.#deadline = performance.now() + computeMs;
    this.#clockWasRead = false;
    Date.now = () => {
      this.#clockWasRead ||= !this.#mount.isAdding;
      return this.#now;
    };
    try {
      const [answer, use] = this.#disk.use(disk, () =>
        this.#main[what](JSON.stringify({ ...request, now, seed, env, tooLong })),
      );
      this.diskUse = use;
      if (this.#unreadable) throw this.#unreadable;
      // A try has failed by itself, at the `open`.
      if (what === "parse" && this.#mount.unreadable) throw this.#mount.unreadable;
      return JSON.parse(answer);
    } catch (error) {
      // Pyodide words an exception by printing it, which a run's log has taken.
      throw error instanceof this.#PythonError ? new Error(`Python raised ${error.type}.`) : error;
    } finally {
      Date.now = realNow;
      this.#deadline = Number.POSITIVE_INFINITY;
    }
  }

  syntaxOf(text: string): unknown {
    return JSON.parse(this.#main.syntax(JSON.stringify(text.replace(/^\uFEFF/, ""))));
  }

  #signal(): number {
    if (performance.now() <= this.#deadline) return 0;
    // The handler polls too, and must be left time to finish.
    this.#deadline = performance.now() + SIGNAL_PAUSE_MS;
    return SIGINT;
  }

  #read(path: string): string | undefined {
    try {
      return this.#surroundings.files.get(path);
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      this.#unreadable ??= error;
      return "";
    }
  }
}
