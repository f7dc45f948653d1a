import { formatCount, LIMITS } from "../../core/limits.ts";
import { isBuiltIn } from "../../core/project/resolve.ts";
import { seededRandom } from "../../core/random.ts";
import { type Place, SourceError } from "../../core/source/source-error.ts";
import { createSdk, type Sdk } from "../../sdk/create-sdk.ts";
import { OLD_SDK_PACKAGE, SDK_PACKAGE, sdkModuleOf } from "../../sdk/package.ts";
import type { DagRecord, HandlerRecord, SdkHost } from "../../sdk/records.ts";
import { VirtualClock } from "./clock.ts";
import { createGlobals } from "./globals.ts";
import { Guard } from "./guard.ts";
import { builtInName } from "./modules/absent.ts";
import type { Catalog } from "./modules/catalog.ts";
import { Loader } from "./modules/loader.ts";
import type { Module } from "./modules/module.ts";
import { SandboxOutside } from "./modules/sandbox-outside.ts";
import type { Network } from "./network.ts";
import { createBuiltIns } from "./node/built-ins.ts";
import { Disk } from "./node/disk.ts";
import type { Print } from "./node/process.ts";
import type { EventEmitter } from "./node/shared.ts";
import { currentFrames } from "./stack.ts";
import { StandIns } from "./stand-ins.ts";
import { placeOfFrame, Tracer } from "./tracer.ts";

export interface ProcessOptions extends Pick<SdkHost, "serve" | "scope"> {
  catalog: Catalog;
  entry: string;
  now: number;
  seed: number;
  env?: Record<string, string>;
  print?: Print;
  computeMs?: number;
  /** Answers `fetch`, once a task is running. */
  network?(): Network;
}

/** One fresh run of a project's modules, as a new Node process would make, with an SDK of its own. */
export class GuestProcess {
  readonly clock: VirtualClock;
  readonly disk: Disk;
  readonly guard: Guard;
  readonly tracer: Tracer;
  readonly standIns: StandIns;
  readonly globals: object;
  readonly dags: DagRecord[] = [];
  readonly handlers: HandlerRecord[] = [];
  /** Uses of what version 1.0.0 lacks, once for each place. */
  readonly absences = new Map<string, { message: string; place: Place }>();
  readonly entry: string;
  readonly env: Record<string, string>;
  /** The `process` global, on which user code may listen for signals. */
  readonly events: EventEmitter;
  drewAtRandom = false;
  /** What `process.exit` was given, once it is called. */
  exitCode: number | undefined;
  readonly #catalog: Catalog;
  readonly #sdk: Sdk;
  readonly #builtIn: (name: string) => object | undefined;
  readonly #loader: Loader;
  #tasks = 0;
  #edges = 0;

  constructor(options: ProcessOptions) {
    const { catalog, entry, now, seed, env, print = () => {}, computeMs, serve, scope, network } = options;
    this.entry = entry;
    this.env = { ...env };
    this.#catalog = catalog;
    this.clock = new VirtualClock(now, (timers) => this.#limit(timers, LIMITS.timers, "timers"));
    this.disk = new Disk(catalog.files);
    this.guard = new Guard(computeMs);
    this.tracer = new Tracer(this.guard);
    this.standIns = new StandIns({ isInTask: () => scope() !== undefined, place: () => this.#line });
    const draw = seededRandom(seed);
    const random = (): number => {
      this.drewAtRandom = true;
      return draw();
    };
    const { clock, guard, tracer, standIns } = this;
    const globals = createGlobals(
      { clock, env: this.env, cwd: this.disk.folder, print, exit: (code) => this.#exit(code) },
      random,
      standIns,
      () => scope() && network?.(),
    );
    this.globals = globals;
    this.events = globals.process as EventEmitter;
    this.#sdk = createSdk({
      origin: () => tracer.top,
      added: (record) => this.#added(record),
      absentFromRelease: (advice) =>
        this.#noteAbsence(`Version 1.0.0 of the SDK will not run this. ${advice}`),
      serve,
      scope,
    });
    const require = (from: string, specifier: string): unknown => this.#loader.require(from, specifier);
    this.#builtIn = createBuiltIns({ disk: this.disk, random, clock, globals, require });
    const outside = new SandboxOutside({
      files: catalog.files,
      guard,
      standIns,
      provided: (specifier, place) => this.#provided(specifier, place),
    });
    this.#loader = new Loader({ catalog, root: this.disk.folder, globals, tracer, outside });
  }

  /** Settles when the entry's top-level code has ended. */
  async run(): Promise<Module> {
    Object.assign(this.env, { ...this.#catalog.dotenv, ...this.env });
    return this.#loader.runFile(this.entry);
  }

  /** The latest call that was made. */
  get place(): Place {
    return this.tracer.top ? placeOfFrame(this.tracer.top) : this.#line;
  }

  /** Ends the process for passing a limit. */
  stop(message: string): never {
    this.guard.trip(new SourceError("limit", message, this.place));
  }

  /** The line of user code that is running now. */
  get #line(): Place {
    const { file, line } = currentFrames()[0] ?? { file: this.entry, line: 1 };
    return { file, line };
  }

  #exit(code = 0): never {
    this.exitCode ??= Number(code) || 0;
    this.guard.trip(
      new SourceError("load-error", `process.exit(${code}) ended the process here.`, this.place),
    );
  }

  #provided(specifier: string, place: Place): object | undefined {
    if (isBuiltIn(specifier)) return this.#builtIn(builtInName(specifier));
    const module = sdkModuleOf(specifier);
    if (module && specifier.startsWith(OLD_SDK_PACKAGE)) {
      const released = specifier.replace(OLD_SDK_PACKAGE, SDK_PACKAGE);
      this.#noteAbsence(
        `"${specifier}" is the SDK's old name. Import version 1.0.0 from "${released}".`,
        place,
      );
    }
    return module && this.#sdk[module];
  }

  #noteAbsence(message: string, at?: Place): void {
    if (this.#catalog.mode !== "traced") return;
    const place = at ?? this.place;
    this.absences.set(`${place.start}:${place.file}`, { message, place });
  }

  #added(record: Parameters<SdkHost["added"]>[0]): void {
    if (record.type === "edge") this.#limit(++this.#edges, LIMITS.edges, "edges");
    else if (record.type === "task") this.#limit(++this.#tasks, LIMITS.tasks, "tasks");
    else if (record.type === "group") {
      this.#limit(record.depth, LIMITS.groupDepth, "nested groups");
      this.#limit(record.dag.groups.size + 1, LIMITS.tasks, "groups");
    } else {
      if (record.type === "dag") this.dags.push(record);
      else this.handlers.push(record);
      this.#limit(this.dags.length + this.handlers.length, LIMITS.tasks, "Dags and handlers");
    }
  }

  #limit(count: number, limit: number, what: string): void {
    if (count > limit) this.stop(`This goes past the limit of ${formatCount(limit)} ${what}.`);
  }
}
