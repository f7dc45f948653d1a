// Dags and assets that the project names and lacks. They may lie outside it, so only a likely slip is a warning.

import { distance } from "fastest-levenshtein";
import { type AssetName, assetsIn, namesAsset, namesOf } from "../../graph/assets.ts";
import { addUnder } from "../../lists-by-key.ts";
import { isWithin } from "../../mentions/in-arguments.ts";
import { COMPUTED, respell } from "../../mentions/mention.ts";
import { MOST_SEARCHED, type ProjectCheck } from "./project-check.ts";

const wordsOf = (name: string): string[] => name.toLowerCase().match(/\p{L}+|\p{N}+/gu) ?? [];
const lettersOf = (word: string): string => [...word].sort().join("");

/** Other capitals or signs, or one slip of the hand in a long word. `load_us` is no slip of `load_eu`. */
function isSlip(name: string, meant: string): boolean {
  const [ours, theirs] = [wordsOf(name), wordsOf(meant)];
  if (ours.join("") === theirs.join("")) return true;
  const differing = ours.flatMap((word, at) => (word === theirs[at] ? [] : at));
  if (ours.length !== theirs.length || differing.length !== 1) return false;
  const [a, b] = [ours[differing[0]!]!, theirs[differing[0]!]!];
  const isLong = /^\p{L}{5,}$/u.test(a.length > b.length ? a : b);
  return isLong && distance(a, b) <= (lettersOf(a) === lettersOf(b) ? 2 : 1);
}

function slipFinder(known: string[]): (name: string) => string | undefined {
  let searches = 0;
  return (name) =>
    searches++ < MOST_SEARCHED
      ? known.find((each) => Math.abs(each.length - name.length) < 4 && isSlip(name, each))
      : undefined;
}

export const unknownDagId: ProjectCheck = {
  code: "unknown-dag-id",
  *find(project) {
    const { dags, mentions, isOneFile, evaluation } = project;
    const known = new Set([...dags.keys(), ...evaluation.handlers.map(({ dagId }) => dagId)]);
    const slipOf = slipFinder([...known]);
    for (const { by, role, dag, id, written } of mentions) {
      if ((role !== "trigger" && role !== "wait") || id !== undefined) continue;
      if (known.has(dag) || dag === COMPUTED || !dags.has(by.dag)) continue;
      const does = `"${by.task}" ${role === "wait" ? "waits for" : "triggers"} Dag "${dag}"`;
      const meant = slipOf(dag);
      if (meant !== undefined && meant !== by.dag && !isOneFile) {
        const { at, spellings } = written();
        const spelling = spellings.find((each) => isWithin(at, each));
        const edit = spelling && respell(spelling, meant);
        yield {
          severity: "warning",
          message: `${does}, which is not in this project. Did you mean "${meant}"?`,
          ...project.placeOfSpan(at),
          ...by,
          fix: edit && { title: `Change it to "${meant}"`, edits: [edit] },
        };
      } else if (!isOneFile) {
        const message = `${does}, which was not seen in this project. The task cannot succeed unless Airflow has that Dag.`;
        yield { severity: "info", message, ...project.placeOf(by) };
      }
    }
  },
};

/** Airflow drops the last slash of a URI. */
const trimmed = ({ name, uri, alias }: AssetName): AssetName => ({
  name: name?.replace(/\/$/, ""),
  uri: uri?.replace(/\/$/, ""),
  alias,
});

export const assetNeverUpdated: ProjectCheck = {
  code: "asset-never-updated",
  *find(project) {
    const awaiting = project.evaluation.dags.filter(({ assets }) => assets);
    if (project.isOneFile || awaiting.length === 0) return;
    const outlets = new Map<string, AssetName[]>();
    for (const { tasks } of project.evaluation.dags)
      for (const outlet of tasks.flatMap((task) => task.outlets ?? []).map(trimmed))
        for (const name of namesOf(outlet)) addUnder(outlets, name, outlet);
    const slipOf = slipFinder([...outlets.keys()]);

    for (const { id, assets } of awaiting) {
      for (const asset of assetsIn(assets).filter(({ watched }) => !watched)) {
        const names = namesOf(trimmed(asset));
        const alike = names.flatMap((name) => outlets.get(name) ?? []);
        if (alike.some((outlet) => namesAsset(trimmed(asset), outlet))) continue;
        const lack = `Dag "${id}" waits for the asset "${namesOf(asset)[0]}", which no task that was seen has among its outlets.`;
        const slip = alike.length > 0 ? undefined : slipOf(names[0]!);
        const doubt = alike[0]
          ? `One has the name "${alike[0].name}" and the URI "${alike[0].uri}", and both must match.`
          : slip && `Did you mean "${slip}"?`;
        yield {
          severity: doubt ? "warning" : "info",
          message: `${lack} ${doubt ?? "An update would have to come from elsewhere, such as another project, an alias or the API."}`,
          ...project.placeOf({ dag: id }),
        };
      }
    }
  },
};
