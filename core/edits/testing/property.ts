// Tries random intents on programs, and has the oracle judge each edit.

import { editProject } from "../../../worker-sandbox/guest/edit.ts";
import { python } from "../../../worker-sandbox/python/testing/python.ts";
import { CONDITIONS } from "../../../worker-sandbox/testing/evaluate-source.ts";
import { seededRandom } from "../../random.ts";
import { applyEdits } from "../../source/text-edit.ts";
import { guardTypes } from "../../workspace/type-guard.ts";
import { hasCycle, modelAfter } from "./model.ts";
import { harmsOf, observeEverywhere } from "./oracle/harms.ts";
import { filesOf } from "./oracle/observe.ts";
import { randomProgram, stylesOf } from "./programs/programs.ts";
import { pickWith } from "./programs/tasks.ts";
import { INTENT_KINDS, randomIntent } from "./random-intents.ts";
import { typeErrorsOf, typeErrorsOfEach } from "./type-check.ts";

const EDITS_PER_PROGRAM = 6;
const PROGRAMS_PER_COMPILER = 10;

async function edit(project, dag, intent) {
  const files = filesOf(project);
  const guest = { files, entry: project.entry, python: dag.language === "python" ? python : undefined };
  const outcome = await editProject(guest, { ...CONDITIONS, ...project.environments?.[0] }, dag.id, intent);
  return {
    ...outcome,
    files: { ...project.files, ...Object.fromEntries(applyEdits(files, outcome.edits ?? [])) },
  };
}

async function refusalFaults(project, dag, intent, { code, message, changesWithAll }) {
  if (code === "internal-error") return [message];
  const all = changesWithAll && (await edit(project, dag, { ...intent, all: true }));
  return all && !all.ok ? [`offers changes that it then refuses: ${all.message}`] : [];
}

/** `outcome` is "applied", "cycle" or "refused". A shared site is refused, and so is a cycle that is none. */
async function tryEdit(project, seen, dag, intent) {
  const result = await edit(project, dag, intent);
  const trial = { intent, before: project.files, result, harms: [] };
  if (!result.ok) {
    const isCycle = result.code === "cycle" && hasCycle(modelAfter(dag, intent));
    return {
      ...trial,
      outcome: isCycle ? "cycle" : "refused",
      harms: await refusalFaults(project, dag, intent, result),
    };
  }
  const { files, notes, evaluation } = result;
  const told = [...notes, ...evaluation.problems.map(({ message }) => message)];
  return {
    ...trial,
    outcome: "applied",
    ...(await harmsOf({ project, seen, dagId: dag.id, intent, files, told })),
  };
}

/** Half of the edits are kept, so that later ones meet their work. */
async function tryProgram(language, seed) {
  const random = seededRandom(seed);
  const styles = stylesOf(language);
  const style = styles[seed % styles.length];
  let project = { files: randomProgram(language, style, random) };
  let seen = await observeEverywhere(project);
  const errors = seen.flatMap(({ problems }) => problems.filter(({ severity }) => severity === "error"));
  if (errors.length > 0)
    throw new Error(`Program ${seed}, in the style "${style}", is faulty: ${errors[0].message}`);
  const start = { files: project.files, problems: [] };
  let [version, dagId] = [start, "d"];
  const trials = [];
  while (trials.length < EDITS_PER_PROGRAM) {
    const kind = pickWith(random)(INTENT_KINDS);
    const dag = seen[0].dags.find(({ id }) => id === dagId);
    const intent = randomIntent(kind, dag, random);
    if (!intent) continue;
    const { seen: next, ...trial } = await tryEdit(project, seen, dag, intent);
    const { ok, files, evaluation } = trial.result;
    const made = ok ? { files, problems: evaluation.problems } : version;
    trials.push({ ...trial, seed, style, kind, versions: [version, made] });
    const isSpent = ok && evaluation.dags.every(({ tasks }) => tasks.length < 2);
    if (random() < 0.5 || !ok || isSpent || trial.harms.length > 0 || intent.op === "batch") continue;
    [project, version] = [{ files }, made];
    seen = next ?? (await observeEverywhere(project));
    if (intent.op === "rename-dag") dagId = intent.to;
  }
  return trials;
}

/** The page and the command show an edit to a handler to the compiler, and may refuse it after all. */
function guarded(old, result) {
  const errorsIn = async (scripts, evaluation) =>
    typeErrorsOf({ ...old.files, ...Object.fromEntries(scripts) }, evaluation).map((message) => ({
      severity: "error",
      message,
      file: ".",
      line: 1,
    }));
  return guardTypes({ files: () => filesOf(old), errorsIn }, result, async () => old);
}

/** Each trial has `versions`: the `files` and `problems` before and after it. */
async function withTypeHarms(trials) {
  const versions = [...new Set(trials.flatMap((trial) => trial.versions))];
  const errors = new Map(typeErrorsOfEach(versions).map((found, at) => [versions[at], found]));
  const judged = [];
  for (const { versions, ...trial } of trials) {
    const [old, next] = versions.map((version) => errors.get(version));
    const added = next.length > old.length ? next : [];
    const { evaluation, ...result } =
      added.length > 0 ? await guarded(versions[0], trial.result) : trial.result;
    const isWithdrawn = trial.result.ok && !result.ok;
    judged.push({
      ...trial,
      result,
      ...(isWithdrawn ? { outcome: "refused", harms: [] } : { harms: [...trial.harms, ...added] }),
    });
  }
  return judged;
}

/** At least `count` edits. Each program has a seed of its own, counting up from `seed`, and can be tried alone. */
export async function tryRandomEdits(language, seed, count) {
  const judged = [];
  while (judged.length < count) {
    const trials = [];
    for (let left = PROGRAMS_PER_COMPILER; left > 0 && judged.length + trials.length < count; left--)
      trials.push(...(await tryProgram(language, seed++)));
    judged.push(...(await withTypeHarms(trials)));
  }
  return judged;
}
