// The pools, Connections and Variables that the code needs and a deployment does not have.

import { findLookups } from "../../deploy/lookups.ts";
import type { Lack } from "../../diff/versions.ts";
import type { DagGraph, Evaluation } from "../../graph/graph.ts";
import { addUnder } from "../../lists-by-key.ts";
import type { Files } from "../../project/project.ts";
import { listOf, quote } from "../../words.ts";
import type { AirflowApi, Pool } from "../api.ts";
import { unlessRefused } from "../refusals.ts";

const NOUNS = { connection: "Connection", variable: "Variable" };

export function lackingPools(dags: DagGraph[], pools: Pool[]): Lack[] {
  const users = new Map<string, string[]>();
  for (const dag of dags)
    for (const { id, options } of dag.tasks)
      if (typeof options.pool === "string") addUnder(users, options.pool, quote(`${dag.id}.${id}`));
  return [...users]
    .filter(([name]) => pools.every((pool) => pool.name !== name))
    .map(([name, tasks]) => ({
      kind: "pool",
      name,
      message: `The pool ${quote(name)}, without which ${listOf(tasks)} would stay scheduled.`,
    }));
}

/** `dags` are those of `evaluation` that are in question. What is left open goes into `unseen`. */
export async function lackingLookups(
  api: AirflowApi,
  { files, evaluation, dags }: { files: Files; evaluation: Evaluation; dags: DagGraph[] },
  unseen: Map<string, string>,
): Promise<Lack[]> {
  const lookups = findLookups(files, { ...evaluation, dags });
  const entries = new Set(dags.map(({ entry }) => entry));
  const others = new Set(evaluation.dags.map(({ entry }) => entry).filter((entry) => !entries.has(entry)));
  const placesOf = (places: { file: string; line: number }[]): string[] => [
    ...new Set(places.filter(({ file }) => !others.has(file)).map(({ file, line }) => `${file}:${line}`)),
  ];
  const needed = lookups.found.filter(({ optional, places }) => !optional && placesOf(places).length > 0);
  const answers = await Promise.all(
    needed.map(({ kind, name }) => unlessRefused(unseen, `${NOUNS[kind]}s`, () => api.lacks({ kind, name }))),
  );
  const lacks = needed.filter((_, at) => answers[at]);
  const open = placesOf(lookups.unseen);
  if (open.length > 0)
    unseen.set("names", `Which Connection or Variable is read could not be told at ${listOf(open)}.`);
  const matched = needed.filter((_, at) => answers[at] === false).map(({ name }) => quote(name));
  if (matched.length > 0)
    unseen.set(
      "spelling",
      `Airflow has a match for ${listOf(matched)}, but whether it is spelled just so could not be told: its search ignores case, and takes \`_\` for any character.`,
    );
  if (lacks.length > 0)
    unseen.set(
      "backends",
      "A Connection or Variable that Airflow takes from its environment or a secrets backend counts as lacking, since the API does not list it.",
    );
  return lacks.map(({ kind, name, places }) => ({
    kind,
    name,
    message: `The ${NOUNS[kind]} ${quote(name)}, which is read at ${listOf(placesOf(places))}.`,
  }));
}
