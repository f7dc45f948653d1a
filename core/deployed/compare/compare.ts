// Compares a project with what a running Airflow has. The command and the page both call this.

import type { Untold } from "../../diff/compare.ts";
import type { DagDiff } from "../../diff/diff.ts";
import { compareVersions, type ProjectDiff, type VersionOptions } from "../../diff/versions.ts";
import type { DagGraph, Evaluation } from "../../graph/graph.ts";
import type { Files } from "../../project/project.ts";
import { listOf, plural, quote } from "../../words.ts";
import type { AirflowApi, DeployedDag, ListedDag } from "../api.ts";
import { unlessRefused } from "../refusals.ts";
import { defaultsOf } from "./defaults.ts";
import { deployedSide, hasOwnTimetable, hasUnreadTasks } from "./deployed-side.ts";
import { lackingLookups, lackingPools } from "./lacking.ts";
import { type RunLength, runLengthOf, runLengthSentence } from "./run-length.ts";

export interface Code {
  evaluation: Evaluation;
  files: Files;
  /** Set if only one file was run. */
  entry?: string;
}

export interface DeployedDiff extends ProjectDiff {
  dags: (DagDiff & { runLength?: RunLength })[];
  /** The deployed version to hold a Dag of the code against, even one that has been edited since. */
  deployedOf(dag: DagGraph): DagGraph | undefined;
}

export const isUntoldByApi: Untold = ([kind]) => kind === "input";

const UNTOLD =
  "Airflow's API does not tell time zones, inputs, operators' arguments, groups, edge labels, branching, setups, outlets or callbacks, nor options such as `failFast`, `maxRetryDelay` and `maxActiveTisPerDag`.";

const named = (dags: { id: string }[]): string => listOf(dags.map(({ id }) => quote(id)));
const endsIn = (path: string, end: string): boolean => path === end || path.endsWith(`/${end}`);

/**
 * The deployed Dags that came from this code, each with the path that its file has here. An Airflow often has
 * others too, so the code's place in it is found from the Dags that both have.
 */
function cameFrom({ evaluation, entry }: Code, listed: ListedDag[]): Map<string, string> {
  const own = new Map(evaluation.dags.map((dag) => [dag.id, dag.entry]));
  const places = new Map<string, { bundle: string | null; there: string; here: string }>();
  for (const { id, file, bundle } of listed) {
    const path = own.get(id);
    if (path === undefined || !(endsIn(file, path) || endsIn(path, file))) continue;
    const shared = Math.min(file.length, path.length);
    const place = { bundle, there: file.slice(0, -shared), here: path.slice(0, -shared) };
    places.set(JSON.stringify(place), place);
  }
  const found = new Map<string, string>();
  for (const { id, file, bundle } of listed) {
    const place = [...places.values()].find((each) => each.bundle === bundle && file.startsWith(each.there));
    const path = own.get(id) ?? (place ? place.here + file.slice(place.there.length) : file);
    const isOurs =
      own.has(id) ||
      (entry === undefined ? place !== undefined || evaluation.failedEntries.includes(path) : path === entry);
    if (isOurs) found.set(id, path);
  }
  return found;
}

export async function compareWithDeployed(
  api: AirflowApi,
  code: Code,
  options: Omit<VersionOptions, "changedFiles"> = {},
): Promise<DeployedDiff> {
  const [{ evaluation }, { dagId }] = [code, options];
  const isChosen = ({ id }: { id: string }): boolean => (dagId ?? id) === id;
  const listed = await api.dags();
  const paths = cameFrom(code, listed);
  const wanted = listed.filter(({ id }) => (dagId === undefined ? paths.has(id) : id === dagId));
  const deployed = (await Promise.all(wanted.map(({ id }) => api.dag({ dagId: id })))).filter(
    (each) => each !== null,
  );
  const own = new Map(evaluation.dags.filter(isChosen).map((dag) => [dag.id, dag]));
  const pairs = deployed.flatMap((told): [DagGraph, DeployedDag][] =>
    own.has(told.graph.id) ? [[own.get(told.graph.id)!, told]] : [],
  );
  const defaults = defaultsOf(pairs);
  const graphs = new Map(deployed.map(({ graph }) => [graph.id, graph]));
  const deployedOf = (dag: DagGraph): DagGraph | undefined =>
    graphs.has(dag.id) ? deployedSide(dag, graphs.get(dag.id)!, defaults) : undefined;
  const sides = new Map(
    deployed.map(({ graph }) => [
      graph.id,
      own.has(graph.id)
        ? deployedOf(own.get(graph.id)!)!
        : { ...graph, entry: paths.get(graph.id) ?? graph.entry },
    ]),
  );
  const before = { dags: [...sides.values()], problems: [], failedEntries: [] };
  const result: Omit<DeployedDiff, "deployedOf"> = await compareVersions(
    { evaluation: before, isUntold: isUntoldByApi },
    { evaluation: { ...evaluation, dags: [...own.values()] } },
    options,
  );

  const unseen = new Map<string, string>();
  const dags = [...own.values()];
  const [pools, lookups] = await Promise.all([
    unlessRefused(unseen, "Pools", () => api.pools()),
    lackingLookups(api, { ...code, dags }, unseen),
  ]);
  for (const diff of result.dags.filter(({ id, status }) => status === "changed" && own.get(id)!.loads)) {
    const versions: [DagGraph, DagGraph] = [sides.get(diff.id)!, own.get(diff.id)!];
    diff.runLength = await unlessRefused(unseen, "Durations", () =>
      runLengthOf(api, versions, diff.renamed, pools ?? []),
    );
    const sentence = diff.runLength && runLengthSentence(diff.runLength);
    if (sentence) diff.effects.push(sentence);
  }

  const both = pairs.map(([dag]) => dag);
  const [unread, timed] = [both.filter(hasUnreadTasks), both.filter(hasOwnTimetable)];
  const others =
    dagId === undefined && code.entry === undefined ? listed.filter(({ id }) => !paths.has(id)) : [];
  const notes = [
    both.length > 0 && UNTOLD,
    timed.length > 0 && `The timetable of ${named(timed)} was not compared.`,
    unread.length > 0 && `Some tasks of ${named(unread)} could not be read here, so none is called removed.`,
    ...Object.entries({ ...defaults.dag, ...defaults.task }).map(
      ([name, value]) =>
        `${quote(name)} is ${JSON.stringify(value)} wherever the code does not set it, which is taken for this Airflow's default.`,
    ),
    others.length > 0 &&
      `Airflow has ${plural(others.length, "more Dag")} that ${others.length > 1 ? "seem" : "seems"} to come from other code: ${named(others)}.`,
  ];
  return {
    ...result,
    deployedOf,
    lacking: [...(pools ? lackingPools(dags, pools) : []), ...lookups],
    unseen: [...result.unseen, ...notes.filter((each) => each !== false), ...unseen.values()],
  };
}
