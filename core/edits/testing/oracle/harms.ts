// Judges an edit by what the code does afterwards. It shares the sandbox with the proof, and nothing else.

import { modelAfter, modelOf, nodeOf } from "../model.ts";
import { behaviourHarms, changeFor } from "./behaviour-harms.ts";
import { actualChange, inexactness, sideEffects, strayOpenInputs, wantedChange } from "./graph-harms.ts";
import { ENVIRONMENTS, observe } from "./observe.ts";
import { textHarms } from "./text-harms.ts";

/** These reach whatever is attached to the nodes that they name, which another environment may have more of. */
const SWEEPING = /^(?:rename-|remove-task|batch|duplicate-task|group|ungroup|move-to-group)/;

export async function observeEverywhere(project) {
  const seen = [];
  for (const environment of ENVIRONMENTS.keys()) seen.push(await observe(project, environment));
  return seen;
}

/** The intent, less what it names that this Dag lacks. */
function modelElsewhere(dag, intent) {
  const has = (id) => nodeOf(modelOf(dag), id);
  const narrowed = {
    ...intent,
    intents: intent.intents?.filter(({ id }) => has(id)),
    members: intent.members?.filter(has),
  };
  try {
    return modelAfter(dag, narrowed);
  } catch {
    return modelOf(dag);
  }
}

/** An operator's text becomes a function to take its first input. What that gives is compared as behaviour. */
function lessTextsMadeFunctions(change, before, after) {
  const takesFirstInput = ({ id, inputs }) =>
    before.language === "typescript" &&
    inputs.length > 0 &&
    before.tasks.find((task) => task.id === id)?.inputs.length === 0;
  const starts = (after?.tasks ?? [])
    .filter(takesFirstInput)
    .map(({ id }) => `${before.id}: ${id} has subject `);
  return { ...change, lost: change.lost.filter((line) => !starts.some((start) => line.startsWith(start))) };
}

function newErrors(before, after) {
  const errors = ({ problems }) =>
    problems.filter(({ severity, code }) => severity === "error" && code !== "unwired-input");
  return errors(after).filter(({ code }) => !errors(before).some((old) => old.code === code));
}

/**
 * The harms of turning `project`, which was `seen` in each environment, into `files` for an intent on Dag `dagId`.
 * `told` is what the edit said. The result's own `seen` is there if it can serve for the next edit.
 */
export async function harmsOf({ project, seen, dagId, intent, files, told = [] }) {
  const dagIn = ({ dags }) => dags.find(({ id }) => id === dagId);
  const isToldOf = (id) => told.some((sentence) => sentence.includes(`"${id}"`));
  const asked = wantedChange(seen[0].dags, modelAfter(dagIn(seen[0]), intent));
  const harms = textHarms(project.files, files, intent);
  const next = [];
  for (const [environment, before] of seen.entries()) {
    if (!dagIn(before)) continue;
    const wanted = (environment === 0 ? modelAfter : modelElsewhere)(dagIn(before), intent);
    const change = changeFor(dagIn(before), wanted);
    const after = await observe({ ...project, files }, environment, change);
    if (change.was.length + change.pins.length === 0 && wanted.id === wanted.was) next.push(after);
    // The bodies are called while the file loads, and one that uses an absent package gives an empty Dag a card.
    const isNewDag = ({ id, tasks }) =>
      intent.op === "new-dag" && id === intent.id && tasks.every(({ opaque }) => opaque);
    const actual = lessTextsMadeFunctions(
      actualChange(
        before.dags,
        after.dags.filter((dag) => !isNewDag(dag)),
        wanted,
      ),
      dagIn(before),
      dagIn(after),
    );
    const there = wantedChange(before.dags, wanted);
    const found = [
      ...newErrors(before, after)
        .filter(({ code, message }) => code === "load-error" || !told.includes(message))
        .map(({ message }) => `brings the error: ${message}`),
      ...(environment === 0
        ? inexactness(actual, asked)
        : sideEffects(actual, asked, {
            gained: there.gained,
            lost: SWEEPING.test(intent.op) ? there.lost : [],
          })),
      ...(intent.op === "new-dag" && !after.dags.some(isNewDag) ? ["lacks the new Dag"] : []),
      ...strayOpenInputs(before.dags, after.dags, wanted),
      ...behaviourHarms(
        before,
        after,
        wanted,
        change,
        (id) => isToldOf(id) || after.problems.some(({ message }) => message.includes(`"${id}"`)),
      ),
    ];
    harms.push(...found.map((harm) => (environment === 0 ? harm : `in another environment, ${harm}`)));
  }
  return { harms, seen: next.length === seen.length ? next : undefined };
}
