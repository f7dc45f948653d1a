// `diff` on single changes to whole projects: our examples, or the folders in DAGWRIGHT_CORPUS_PROJECTS.

import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { NO_CHANGE, verdictOf } from "../../core/diff/lines.ts";
import { versionOf } from "../../core/diff/testing/compare-files.ts";
import { compareVersions } from "../../core/diff/versions.ts";
import { overlay, unlessUnreadable } from "../../core/project/project.ts";
import { seededRandom } from "../../core/random.ts";
import { diskFiles } from "../../worker-sandbox/node/disk-files.ts";
import { NO_TIME_LIMIT, SEED, shuffled } from "../sampling.ts";
import { mutationsOf, reformatted } from "./mutations.ts";

const EXAMPLES = join(import.meta.dirname, "../../web/examples");
const FOLDERS =
  process.env.DAGWRIGHT_CORPUS_PROJECTS?.split(delimiter) ??
  readdirSync(EXAMPLES).flatMap((name) => (/^\d/.test(name) ? join(EXAMPLES, name) : []));
const PER_FOLDER = Math.ceil(Number(process.env.DAGWRIGHT_CORPUS_SIZE ?? 100) / FOLDERS.length);

/** A file that its own language's parser refuses is left out. */
function sourcesIn(files) {
  return [...files.keys()].flatMap((path) => {
    const text = /(?<!\.d)\.(?:py|ts|sql|ya?ml|json)$/.test(path) && unlessUnreadable(() => files.get(path));
    try {
      return text ? { path, text, mutations: mutationsOf(path, text), tidy: reformatted(path, text) } : [];
    } catch {
      return [];
    }
  });
}

/** The tasks whose own function holds a change, below the line or decorator that begins it. */
function tasksAround({ dags, sites }, { path, text }, { start, end }) {
  const holds = (site) =>
    site.file === path &&
    site.start < start &&
    end <= site.end &&
    /\)[^\n]*(?::\s*\n|=>|\{)/.test(
      text.slice(site.start, start).replace(/^@[\s\S]*?(?=\bdef |$(?![\s\S]))/, ""),
    );
  return dags.flatMap((dag) =>
    dag.tasks
      .filter(({ handlers }) => handlers.some((at) => holds(sites[at])))
      .map((task) => [dag.id, task.id]),
  );
}

test.each(FOLDERS)(
  "each change to %s is named or listed, and formatting is no change",
  NO_TIME_LIMIT,
  async (folder) => {
    const random = seededRandom(SEED);
    const files = diskFiles(folder);
    const before = await versionOf(files);
    const compare = async (path, text) => {
      const after = await versionOf(overlay(files, new Map([[path, text]])));
      return { ...(await compareVersions(before, after, { changedFiles: [path], work: 0 })), after };
    };
    const sources = sourcesIn(files);
    const all = sources.flatMap((source) =>
      shuffled(source.mutations, random)
        .slice(0, PER_FOLDER)
        .map((change) => ({ source, change })),
    );
    const counts = { named: 0, listed: 0, "does not load": 0, silent: 0, reformatted: 0 };
    const faults = [];

    for (const { source, change } of shuffled(all, random).slice(0, PER_FOLDER)) {
      const { path, text } = source;
      const result = await compare(
        path,
        text.slice(0, change.start) + change.insert + text.slice(change.end),
      );
      const breaks = result.after.evaluation.failedEntries.length > before.evaluation.failedEntries.length;
      const isNamed = result.dags.some(({ status }) => status !== "unchanged");
      const outcome = breaks
        ? "does not load"
        : isNamed
          ? "named"
          : result.unexplained.includes(path)
            ? "listed"
            : "silent";
      counts[outcome]++;
      const place = `${path}:${text.slice(0, change.start).split("\n").length} ${JSON.stringify(change.insert.slice(0, 60))}`;
      if (outcome === "silent") faults.push(`${place}: neither named nor listed`);
      for (const [dag, task] of breaks ? [] : tasksAround(before.evaluation, source, change))
        if (!result.dags.find(({ id }) => id === dag)?.tasks.changed.includes(task))
          faults.push(`${place}: ${task} is not named`);
    }
    for (const { path, tidy } of shuffled(sources, random).slice(0, Math.ceil(PER_FOLDER / 3))) {
      const result = await compare(path, tidy);
      counts.reformatted++;
      if (verdictOf({ ...result, problems: [], unseen: [] }) !== NO_CHANGE)
        faults.push(`${path}: formatting is a change`);
    }
    console.info(folder, JSON.stringify(counts));
    expect(faults).toEqual([]);
    expect(counts.named).toBeGreaterThan(0);
  },
);
