// What a Dag consists of. The proof of an edit and `diff` both compare this, and nothing else.

import { cached } from "../cached.ts";
import { canonical } from "./canonical.ts";
import type { DagGraph, DeclaredEdge, JsonValue, Task } from "./graph.ts";

/** The parts of a Dag that its facts are read from. */
export type Declarations = Pick<DagGraph, "options" | "tasks" | "groups" | "declaredEdges"> &
  Pick<DagGraph, "timeZone" | "every" | "dataIntervals" | "cadence" | "assets" | "timetable" | "params">;

/** What a fact is about, and the ids and names that say which one. The Dag's own options have the id "". */
export type FactSubject =
  | [kind: "dag"]
  | [kind: "group" | "task", id: string]
  /** An `option` may be an operator's argument. A `trait` is what sort of task it is, such as its operator's type. */
  | [kind: "option" | "trait" | "input", id: string, name: string]
  | [kind: "edge", from: string, to: string, side: string];

/** The value of an `input` fact. */
export type InputFact = { literal: JsonValue } | { from: string; key?: string };

/** Values by `factKey`. Places in the source, the order of declarations and the tasks' code are not among them. */
export type Facts = Map<string, JsonValue>;

/** A side is undefined where the fact is absent. */
export interface FactChange {
  key: string;
  before: JsonValue | undefined;
  after: JsonValue | undefined;
}

// Ids are any text, so each part of a key is quoted.
export const factKey = (...subject: FactSubject): string => JSON.stringify(subject);
export const subjectOf = (key: string): FactSubject => JSON.parse(key);

/** Data edges are left out, since they are inputs. */
export function edgeFacts(edges: Omit<DeclaredEdge, "drawn">[], facts: Facts = new Map()): Facts {
  for (const { from, to, kind, side, label } of edges) {
    if (kind !== "data") facts.set(factKey("edge", from, to, side ?? "order"), label ?? "");
  }
  return facts;
}

function addEach(facts: Facts, kind: "option" | "trait", id: string, values: object | undefined): void {
  for (const [name, value] of Object.entries(values ?? {}))
    if (value !== undefined) facts.set(factKey(kind, id, name), value);
}

/** A task's own mapping shows in its inputs. That of its group shows only in the count. */
function mappingFact({ mapped }: Task): JsonValue | undefined {
  return mapped && (mapped.group !== undefined && typeof mapped.length === "number" ? mapped.length : true);
}

function addTask(facts: Facts, task: Task): void {
  const { id, kind, group, operator, setup, teardown, outlets } = task;
  facts.set(factKey("task", id), { kind, group, called: task.called !== null });
  addEach(facts, "option", id, task.options);
  if (operator) {
    const { python_callable, ...given } = operator.arguments;
    addEach(facts, "option", id, given);
    addEach(facts, "trait", id, { type: operator.type, python_callable, setup, teardown, outlets });
    addEach(facts, "trait", id, { mapped: mappingFact(task) });
  }
  for (const input of task.inputs) {
    if (input.kind === "unwired") continue;
    const value: InputFact =
      input.kind === "literal"
        ? { literal: input.value }
        : { from: input.from, ...(input.key !== undefined && { key: input.key }) };
    facts.set(factKey("input", id, input.name), value as JsonValue);
    // A template field is an argument and an input at once, and counts as the input.
    if (task.rendersInputs && !Object.hasOwn(task.options, input.name))
      facts.delete(factKey("option", id, input.name));
  }
}

function readFacts(dag: Declarations): Facts {
  const facts: Facts = new Map([[factKey("dag"), true]]);
  const { timeZone, every, dataIntervals, cadence, assets, timetable, params } = dag;
  addEach(facts, "option", "", {
    ...dag.options,
    timeZone,
    every,
    dataIntervals,
    cadence,
    assets,
    timetable,
  });
  if (Object.keys(params ?? {}).length > 0) addEach(facts, "option", "", { params });
  for (const { id, parent, prefixGroupId } of dag.groups)
    facts.set(factKey("group", id), { parent, prefixGroupId });
  for (const task of dag.tasks) addTask(facts, task);
  return edgeFacts(dag.declaredEdges, facts);
}

const known = new WeakMap<Declarations, Facts>();

/** No Dag has no facts. The result is shared, and must not be changed. */
export function factsOf(dag: Declarations | undefined): Facts {
  if (!dag) return new Map();
  return cached(known, dag, () => readFacts(dag));
}

export function isSameValue(a: JsonValue | undefined, b: JsonValue | undefined): boolean {
  if (typeof a !== "object" || typeof b !== "object") return a === b;
  return JSON.stringify(a) === JSON.stringify(b) || canonical(a) === canonical(b);
}

/** What is changed or gone, and then what is new. */
export function changedFacts(old: Facts, now: Facts): FactChange[] {
  const changes: FactChange[] = [];
  for (const [key, before] of old)
    if (!isSameValue(before, now.get(key))) changes.push({ key, before, after: now.get(key) });
  for (const [key, after] of now) if (!old.has(key)) changes.push({ key, before: undefined, after });
  return changes;
}
