// Compares what each task's body does before and after an edit, given the same values.

import { modelOf, nodeOf, nodesOf } from "../model.ts";
import { namerFor, spelled } from "./graph-harms.ts";

/** What `observe` needs to give each body, after the edit, the values that it had before. */
export function changeFor(dag, wanted) {
  const old = modelOf(dag).inputs;
  const name = namerFor(wanted);
  const pins = wanted.inputs.flatMap((input) => {
    const had = old.find((each) => each.to === nodeOf(wanted, input.to).was && each.name === input.was);
    const isSame =
      had?.from === (input.from && name(input.from)) &&
      had?.key === input.key &&
      JSON.stringify(had?.value) === JSON.stringify(input.value);
    return !had || isSame ? [] : { ...had, task: input.to, name: input.name };
  });
  const was = nodesOf(wanted).flatMap(({ id, was }) => (was && was !== id ? [[id, was]] : []));
  return { dag: wanted.id, dagWas: wanted.was, was, pins };
}

function outcomeOf({ result, error, said }, picksById, name) {
  const picks = picksById && [result].flat().map((id) => (typeof id === "string" ? name(id) : id));
  return spelled({ result: picks || result, error, said }, name);
}

function newTaskHarm({ id, kind, passesOn }, { error, result, given }) {
  if (kind !== "handler") return undefined;
  if (error) return `the new task ${id} fails with ${error}`;
  const passes = passesOn === undefined || JSON.stringify(result) === JSON.stringify(Object.values(given)[0]);
  return passes ? undefined : `the new task ${id} does not pass its input on`;
}

function bodyHarm(task, old, next, { wanted, change, isToldOf, oldEdges }) {
  const name = wanted ? namerFor(wanted) : (id) => id;
  const isGone = (id) => wanted && !nodesOf(wanted).some(({ was }) => was === id);
  const picks = task.picksById ? [old.result].flat().filter((id) => typeof id === "string") : [];
  const isCutOff = (id) =>
    task.kind === "switch" &&
    wanted &&
    oldEdges.some(({ from, to, side }) => side && from === old.task && to === id) &&
    !wanted.links.some(({ from, to, side }) => side && from === task.id && name(to) === id);
  // What relied on a task that was taken away cannot go on as it did. It must stop relying on it, or the user be told.
  const lost = [
    ...old.reads.filter(isGone),
    ...picks.filter((id) => !task.heirs?.[id] && (isGone(id) || isCutOff(id))),
  ];
  if (lost.length > 0) {
    const picksAnother =
      picks.length > 0 && !next.error && ![next.result].flat().some((id) => lost.includes(id));
    return picksAnother || lost.every(isToldOf)
      ? undefined
      : `${task.id} still relies on ${lost}, and nothing says so`;
  }
  // Part of an argument was rewired, so no call is like the old one.
  if (wanted && change.pins.some((pin) => pin.task === task.id && /[[.]/.test(pin.name))) return undefined;
  if (next.isUncalled) return undefined;
  // A condition is negated to keep its `else`. If that goes too, it may stay as it was.
  const mayStay = task.isNegated && !wanted.links.some(({ from, side }) => side && from === task.id);
  const isNegated = task.isNegated && !(mayStay && next.result === old.result);
  const result = isNegated && !old.error ? !old.result : old.result;
  const heirOf = (id) => (task.heirs?.[id] ? name(task.heirs[id]) : id);
  const before = outcomeOf({ ...old, result }, task.picksById, heirOf);
  const after = outcomeOf(next, task.picksById, name);
  const isSame = before === after || (old.readsOwnId && before === after.replaceAll(task.id, old.task));
  return isSame ? undefined : `${task.id} gave ${before}, and now gives ${after}`;
}

export function behaviourHarms(before, after, wanted, change, isToldOf) {
  const models = new Map(after.dags.map((dag) => [dag.id, dag.id === wanted.id ? wanted : modelOf(dag)]));
  return after.behaviours.flatMap((next) => {
    const model = models.get(next.dag);
    const task = model && nodeOf(model, next.task);
    if (!task) return [];
    const old = before.behaviours.find(
      (each) => each.dag === model.was && each.task === (task.was ?? task.copies),
    );
    if (next.refused && !old?.refused) return `Airflow refuses the signature of ${task.id}: ${next.refused}`;
    if (!old) return (model === wanted && !task.was && newTaskHarm(task, next)) || [];
    // A copied decider has no sides yet, so there is nothing that it could pick.
    if (task.copies && task.kind === "switch") return [];
    const oldEdges = before.dags.find(({ id }) => id === old.dag).declaredEdges;
    return (
      bodyHarm(task, old, next, { wanted: model === wanted && wanted, change, isToldOf, oldEdges }) ?? []
    );
  });
}
