// Finds the expressions behind those arguments of a task or Dag that the graph holds only by name, such as callbacks.

import type { Lookup } from "../../code/pieces.ts";
import type { DagGraph, JsonValue, Task, Trace } from "../../graph/graph.ts";
import { type PyNode, stringOf, textOf } from "../edits/syntax.ts";
import { snakeCase } from "../names.ts";
import { Follower, isNode, type Sources } from "./follow.ts";

/** How the recorder writes a value that is not JSON. */
const OBJECT = /<[\w.<>]+>/;

/** Other facts, or the task's body, tell all about these. */
const TOLD = new Set(
  `task_id dag_id dag task_group python_callable outlets default_args op_args op_kwargs schedule schedule_interval
  timetable start_date end_date`.split(/\s+/),
);

const CONFIGURES = /^(?:override|partial|expand|expand_kwargs)$/;

const NO_TRACE: Lookup = { via: [], trace: () => [], entersLoop() {} };

/** The calls of `f.override(…).expand(…)`, last first, and the `f`, unless that is computed. */
export function chainOf(last: PyNode | undefined): { calls: PyNode[]; callee: PyNode | undefined } {
  const calls: PyNode[] = [];
  let callee = last;
  while (callee?.node === "Call") {
    calls.push(callee);
    const func = callee.func!;
    const isComputed = func.node === "Call" && !CONFIGURES.test(func.func!.attr ?? "");
    callee = CONFIGURES.test(func.attr ?? "") ? func.value : isComputed ? undefined : func;
  }
  return { calls, callee };
}

const syntaxBehind = (sources: Sources, node: PyNode): PyNode[] =>
  new Follower(sources, { ...NO_TRACE, via: [] })
    .follow(node)
    .flatMap(({ value }) => (isNode(value) ? [value] : []));

/** The call at a site, and the decorators of the function that it calls. */
function callsAt(sources: Sources, site: number | undefined): PyNode[] {
  const { calls, callee } = chainOf(site === undefined ? undefined : sources.call(site));
  const decorators = (callee ? syntaxBehind(sources, callee) : []).flatMap(
    (each) => each.decorator_list ?? [],
  );
  return [...calls, ...decorators.filter(({ node }) => node === "Call")];
}

/** An expression and the name that it is given for. It has none if it is spread, or given by position. */
type Given = [name: string | undefined, value: PyNode];

function entriesOf(sources: Sources, map: PyNode, open: PyNode[] = []): Given[] {
  const [only, ...others] = syntaxBehind(sources, map);
  if (only?.node !== "Dict" || others.length > 0 || open.includes(only)) return [[undefined, map]];
  return only.values!.flatMap((value, at): Given[] => {
    const key = only.keys![at];
    return key ? [[stringOf(key), value]] : entriesOf(sources, value, [...open, only]);
  });
}

/** A later one overrides an earlier. */
function givenTo(sources: Sources, calls: PyNode[]): Given[] {
  return calls
    .toReversed()
    .flatMap(({ args, keywords }) => [
      ...args!.map((value): Given => [undefined, value]),
      ...keywords!.flatMap(({ arg, value }): Given[] => (arg ? [[arg, value!]] : entriesOf(sources, value!))),
    ]);
}

function heldValues(dag: DagGraph, task: Task | undefined): Map<string, JsonValue> {
  const { options, otherOptions } = task ?? dag;
  return new Map([
    ...Object.entries(options).map(([name, value]) => [snakeCase(name), value] as const),
    ...Object.entries({ ...otherOptions, ...task?.operator?.arguments }),
    ...(task?.inputs ?? []).map((each) => [each.name, each.kind === "literal" ? each.value : null] as const),
    ...(!task && dag.timetable ? [["schedule", `<${dag.timetable}>`] as const] : []),
  ]);
}

/** By the argument's name. What is given under no name that can be told is under "arguments". */
export function argumentsWithCode(sources: Sources, dag: DagGraph, task?: Task): Map<string, PyNode[]> {
  const givenAt = ([site]: Trace): Given[] => givenTo(sources, callsAt(sources, site));
  const { declared } = task ?? dag;
  const own = givenAt(declared);
  const defaults = (task ? [...givenAt(dag.declared), ...own] : [])
    .filter(([name]) => name === "default_args")
    .flatMap(([, value]) => entriesOf(sources, value));
  const named = new Map([...defaults, ...own]);
  const held = heldValues(dag, task);
  const found = new Map<string, PyNode[]>();
  // The graph leaves out None, and what comes from a package that the sandbox lacks. Defaults may be for other operators.
  for (const [name, value] of named) {
    if (name === undefined || held.has(name) || TOLD.has(name) || textOf(value) === "None") continue;
    if (/_callback$/.test(name) || own.some(([each]) => each === name)) found.set(name, [value]);
  }
  for (const [name, value] of held) {
    if (name === "python_callable" || !OBJECT.test(JSON.stringify(value))) continue;
    const outer = (): Given[] => declared.slice(1).flatMap((site) => givenAt([site]));
    const given = named.get(name) ?? outer().find(([each]) => each === name)?.[1];
    const unnamed = [...defaults, ...own].filter(
      ([each, { node }]) =>
        /^(?:|op_(?:kw)?args|timetable|schedule_interval)$/.test(each ?? "") && node !== "Constant",
    );
    if (given) found.set(name, [given]);
    else
      found.set(
        "arguments",
        unnamed.map(([, each]) => each),
      );
  }
  return found;
}
