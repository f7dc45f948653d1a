// Compares Dags as lines of text, in which every task and group goes by the id that it had before the edit.

import { modelOf, nodeOf, nodesOf } from "../model.ts";

/** Gives an id of the edited Dag its old name. An id that the edit retired must be written nowhere. */
export function namerFor(wanted) {
  const retired = new Set(nodesOf(wanted).map(({ was }) => was));
  return (id) => {
    const node = nodeOf(wanted, id);
    if (node) return node.was ?? `the new ${id}`;
    return retired.has(id) ? `the stale ${id}` : id;
  };
}

/** JSON with sorted keys, and with the ids in a template's `xcom_pull` renamed. */
export function spelled(value, name) {
  const renamed = (call) =>
    call.replace(/(?<!(?:key|dag_id)\s*=\s*)(["'])([^"',=]+)\1/g, (_, __, id) => `<${name(id)}>`);
  return JSON.stringify(value, (_, each) => {
    if (typeof each === "string") return each.replace(/xcom_pull\([^)]*\)/g, renamed);
    return each?.constructor === Object ? Object.fromEntries(Object.entries(each).sort()) : each;
  });
}

function argumentLines({ operator }, wanted, isBefore, name) {
  const { python_callable, task_id, ...given } = operator?.arguments ?? {};
  const target = given.dagId ?? given.trigger_dag_id ?? given.external_dag_id;
  const isOurs = target !== undefined && target === (isBefore ? wanted.was : wanted.id);
  return Object.entries(given).map(([key, value]) => {
    if (isOurs && /dag_?id$/i.test(key)) return `${key} naming the edited Dag`;
    const rename = key.startsWith("external_task") && isOurs && !isBefore ? namerFor(wanted) : name;
    const named = /^(?:external|follow)_task/.test(key) ? [value].flat().map(rename) : value;
    return `${key} ${spelled(named, name)}`;
  });
}

function linesOf(model, wanted, isBefore) {
  const isEdited = model.id === (isBefore ? wanted.was : wanted.id);
  const name = isEdited && !isBefore ? namerFor(wanted) : (id) => id;
  // The intent's model renames no id in a text, so there they are the old ones still.
  const hasOldTexts = isBefore || model === wanted;
  const nameInText = hasOldTexts ? (id) => id : name;
  const settings = (options) =>
    Object.entries(options).flatMap(([key, value]) =>
      value === undefined ? [] : `${key} ${spelled(value, nameInText)}`,
    );
  // The writer chooses a new task's operator and queue, and a table's loop its options and fixed inputs.
  const isFree = (id) =>
    isEdited && !isBefore && nodeOf(wanted, id) && !nodeOf(wanted, id).was && !nodeOf(wanted, id).copies;
  const facts = (task) =>
    isFree(task.id)
      ? []
      : [
          ...settings(task.options),
          ...(task.operator ? [task.operator.type] : []),
          ...argumentLines(task, wanted, hasOldTexts, nameInText),
        ];
  // A branch may be given the ids that it returns.
  const literal = (to, value) =>
    spelled(typeof value === "string" && nodeOf(model, to).picksById ? nameInText(value) : value, nameInText);
  return [
    `the id is ${model.id}`,
    ...settings(model.options),
    ...nodesOf(model).map(
      ({ id, kind = "group", parent }) =>
        `${name(id)} is the ${kind} ${id} in ${parent ? name(parent) : "the Dag"}`,
    ),
    ...model.tasks.flatMap((task) => facts(task).map((fact) => `${name(task.id)} has ${fact}`)),
    ...model.inputs
      .filter(({ open, from, to }) => !open && (from || !isFree(to)))
      .map(({ to, name: input, from, key = "", value }) =>
        `${name(to)} takes ${input} from ${from ? `${name(from)} ${key}` : literal(to, value)}`.trim(),
      ),
    ...model.links.map(({ from, to, side = ">", label = "" }) =>
      `${name(from)} ${side} ${name(to)} ${label}`.trim(),
    ),
  ].map((line) => `${isEdited ? wanted.was : model.id}: ${line}`);
}

const without = (lines, others) => lines.filter((line) => !others.includes(line));

/** The lines that go and come, from the Dags `before` to `models`. */
function changeOf(before, models, wanted) {
  const old = before.flatMap((dag) => linesOf(modelOf(dag), wanted, true));
  const next = models.flatMap((model) => linesOf(model, wanted, false));
  return { old, next, lost: without(old, next), gained: without(next, old) };
}

/** What the intent asks for. The other Dags stay as they are. */
export function wantedChange(before, wanted) {
  return changeOf(
    before.filter(({ id }) => id === wanted.was),
    [wanted],
    wanted,
  );
}

export function actualChange(before, after, wanted) {
  return changeOf(before, after.map(modelOf), wanted);
}

/** Where the edit was planned, it must do all that was asked and no more. */
export function inexactness(actual, asked) {
  return [
    ...without(actual.lost, asked.lost).map((line) => `loses "${line}"`),
    ...without(actual.gained, asked.gained).map((line) => `adds "${line}"`),
    ...without(asked.lost, actual.lost).map((line) => `keeps "${line}"`),
    ...without(asked.gained, actual.gained).map((line) => `lacks "${line}"`),
  ];
}

/** In another environment it may do nothing. If it takes away there all that was asked, it must add the rest too. */
export function sideEffects(actual, asked, allowed) {
  const isWhole = asked.lost.length > 0 && without(asked.lost, actual.lost).length === 0;
  return [
    ...without(actual.lost, [...asked.lost, ...allowed.lost]).map((line) => `loses "${line}"`),
    ...without(actual.gained, [...asked.gained, ...allowed.gained]).map((line) => `adds "${line}"`),
    ...(isWhole
      ? without(
          asked.gained.filter((line) => allowed.gained.includes(line)),
          actual.next,
        )
      : []
    ).map((line) => `lacks "${line}"`),
  ];
}

/** An input may be left unwired only where the intent takes its value away, or gives it none. */
export function strayOpenInputs(before, after, wanted) {
  return after.flatMap((dag) => {
    const old = before.find(({ id }) => id === dag.id);
    const known = dag.id === wanted.id ? wanted.inputs : old ? modelOf(old).inputs : [];
    return modelOf(dag)
      .inputs.filter(({ open, optional }) => open && !optional)
      .filter(({ to, name }) => !known.some((each) => each.to === to && each.name === name))
      .map(({ to, name }) => `leaves input ${name} of ${to} unwired`);
  });
}
