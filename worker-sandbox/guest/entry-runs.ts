// Decides which entries run, in either language: those that read something which has changed, the shown one first.

import type { DagGraph, HandlerInfo, Site } from "../../core/graph/graph.ts";
import type { Problem } from "../../core/graph/problem.ts";
import { handlerWithShiftedSites, withShiftedSites } from "../../core/graph/shift-sites.ts";
import type { Mention } from "../../core/mentions/mention.ts";
import type { Files, Project } from "../../core/project/project.ts";
import { Recent, WatchedFiles } from "../../core/project/watched-files.ts";
import type { Reading } from "../../core/workspace/engine.ts";
import { stillWorking, tellOfRead } from "./progress.ts";

/** What one entry's top-level code made. It depends on no other entry. */
export interface EntryRun {
  dags: { dag: DagGraph; problems: Problem[]; mentions: Mention[] }[];
  handlers: HandlerInfo[];
  /** Those of the handlers. */
  mentions: Mention[];
  sites: Site[];
  /** Those that concern no one Dag. */
  problems: Problem[];
  failed: boolean;
  /** It read the clock or drew at random, so its checks run it again. */
  varies?: boolean;
  /** Makes the checks that can find no error. */
  check?(files: Files): Promise<Warnings>;
}

export interface Warnings {
  ofEntry: Problem[];
  /** In the order of the run's Dags. */
  ofDags: Problem[][];
}

/** How the entries of one language are run. */
export interface EntryRunner {
  /** Stands for all that a run depends on besides the files that it asks for. */
  keyOf(entry: string): string;
  run(entry: string, files: Files): Promise<EntryRun>;
}

export interface ProjectToRun extends Project {
  /** The entry of the Dag on screen. It runs first, and its sites come last, so that typing there renumbers no other Dag. */
  first?: string;
  /** Why each of these entries is not run: it took a worker down. */
  stopped?: Record<string, string>;
  /** When to break off with `Unfinished`, by `performance.now`. The entries that have run by then are checked too. */
  until?: number;
  /** Without it, every entry runs. */
  history?: RunHistory;
}

/** Thrown when the time is up. Asking again goes on from here. */
export class Unfinished extends Error {
  readonly reading: Reading;

  constructor(reading: Reading) {
    super("Some entries have yet to run.");
    this.reading = reading;
  }
}

const NO_WARNINGS: Warnings = { ofEntry: [], ofDags: [] };

export function failedRun(problems: Problem[]): EntryRun {
  return { dags: [], handlers: [], mentions: [], sites: [], problems, failed: true };
}

/** A run, with what has been derived from it. A Dag stays the same object, so nothing is made of it twice. */
export class KeptRun {
  readonly #run: EntryRun;
  readonly #warnings = new Recent<Warnings>(1);
  #placed: { start: number; run: EntryRun };

  constructor(run: EntryRun) {
    this.#run = run;
    this.#placed = { start: 0, run };
  }

  /** With traces that lead into sites among which its own begin at `start`. */
  placedAt(start: number): EntryRun {
    if (start === this.#placed.start) return this.#placed.run;
    const dags = this.#run.dags.map((found) => ({ ...found, dag: withShiftedSites(found.dag, start) }));
    const handlers = this.#run.handlers.map((handler) => handlerWithShiftedSites(handler, start));
    this.#placed = { start, run: { ...this.#run, dags, handlers } };
    return this.#placed.run;
  }

  knownWarnings(files: Files): Warnings | undefined {
    return this.#run.check ? this.#warnings.recall("", files) : NO_WARNINGS;
  }

  async warnings(files: Files): Promise<Warnings> {
    const known = this.knownWarnings(files);
    if (known) return known;
    stillWorking();
    const watched = new WatchedFiles(files);
    const warnings = await this.#run.check!(watched);
    this.#warnings.keep("", watched, warnings);
    return warnings;
  }
}

/** The text on screen, and the trial run or keystroke before it. */
const VERSIONS_KEPT = 2;

/** By entry: its last runs, and where its sites began in the last evaluation. */
export type RunHistory = Map<string, { runs: Recent<KeptRun>; start: number }>;

export interface PlacedRun extends EntryRun {
  entry: string;
  warnings(files: Files): Promise<Warnings>;
}

/**
 * The runs of `entries`, in their order. Their sites are added to `sites`. For a project's `only` entry they are
 * put where they last were, so that its Dags are equal to those of the whole project.
 */
export async function runEntries(
  { files, only, first, stopped = {}, until, history = new Map() }: ProjectToRun,
  entries: string[],
  runner: EntryRunner,
  sites: Site[],
): Promise<PlacedRun[]> {
  const [firsts, others] = [
    entries.filter((each) => each === first),
    entries.filter((each) => each !== first),
  ];
  const kept = new Map<string, KeptRun>();
  let hasWorked = false;
  for (const entry of [...firsts, ...others]) {
    if (!history.has(entry)) history.set(entry, { runs: new Recent(VERSIONS_KEPT), start: 0 });
    const { runs } = history.get(entry)!;
    const key = runner.keyOf(entry);
    let run = Object.hasOwn(stopped, entry)
      ? new KeptRun(
          failedRun([{ code: "limit", severity: "error", message: stopped[entry]!, file: entry, line: 1 }]),
        )
      : runs.recall(key, files);
    if (until !== undefined && !run?.knownWarnings(files)) {
      if (hasWorked && performance.now() > until)
        throw new Unfinished({ done: kept.size, all: entries.length });
      hasWorked = true;
    }
    if (!run) {
      const watched = new WatchedFiles(files, (path) => tellOfRead(entry, path));
      run = new KeptRun(await runner.run(entry, watched));
      runs.keep(key, watched, run);
    }
    if (until !== undefined) await run.warnings(files);
    kept.set(entry, run);
  }

  const placed = new Map<string, PlacedRun>();
  for (const entry of [...others, ...firsts]) {
    const [run, past] = [kept.get(entry)!, history.get(entry)!];
    if (only === entry) sites.length = Math.max(sites.length, past.start);
    past.start = sites.length;
    const found = run.placedAt(sites.length);
    for (const site of found.sites) sites.push(site);
    placed.set(entry, { ...found, entry, warnings: (present) => run.warnings(present) });
    // An interpreter that has ended or would not start is no property of the text, so it is tried again.
    if (found.problems.some(({ code }) => code === "python-stopped")) past.runs = new Recent(VERSIONS_KEPT);
  }
  return entries.map((entry) => placed.get(entry)!);
}

/** What the checks of `runs` find, leaving out the Dags that lost their id to another. */
export async function warningsOf(
  runs: PlacedRun[],
  kept: EntryRun["dags"],
  files: Files,
): Promise<{ ofEntries: Problem[]; ofDags: Problem[] }> {
  const ofEntries: Problem[][] = [];
  const byDag = new Map<object, Problem[] | undefined>();
  for (const run of runs) {
    const { ofEntry, ofDags } = await run.warnings(files);
    ofEntries.push(ofEntry);
    for (const [at, found] of run.dags.entries()) byDag.set(found, ofDags[at]);
  }
  return { ofEntries: ofEntries.flat(), ofDags: kept.flatMap((found) => byDag.get(found) ?? []) };
}
