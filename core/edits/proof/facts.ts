import { canonical } from "../../graph/canonical.ts";
import { changedFacts, type Facts, factKey, factsOf, type InputFact, subjectOf } from "../../graph/facts.ts";
import type { JsonValue } from "../../graph/graph.ts";
import type { DagShape } from "./shape.ts";

/** A changed fact of one Dag, with its values as text that can be both compared and shown. */
export interface DagChange {
  dag: string;
  key: string;
  /** Undefined where the fact is absent. */
  before: string | undefined;
  after: string | undefined;
}

function textOf(kind: string, value: JsonValue | undefined): string | undefined {
  if (value === undefined || kind === "edge") return value as string | undefined;
  if (kind !== "input") return canonical(value);
  const input = value as InputFact;
  if ("literal" in input) return canonical(input.literal);
  return `${input.key === undefined ? "" : `key ${canonical(input.key)} of `}the result of ${input.from}`;
}

/** A step does not say how a new task is spelled, so the traits of one that comes or goes are not listed. */
export function changesBetween<D extends DagShape>(
  before: D[],
  after: D[],
  read: (dag: D | undefined) => Facts = factsOf,
): DagChange[] {
  const [olds, news] = [before, after].map((dags) => new Map(dags.map((dag) => [dag.id, dag])));
  return [...new Set([...olds!.keys(), ...news!.keys()])].flatMap((dag) => {
    if (olds!.get(dag) === news!.get(dag)) return [];
    const sides = [read(olds!.get(dag)), read(news!.get(dag))] as const;
    return changedFacts(...sides).flatMap(({ key, before, after }) => {
      const [kind, id] = subjectOf(key);
      if (kind === "trait" && !sides.every((facts) => facts.has(factKey("task", id)))) return [];
      return { dag, key, before: textOf(kind, before), after: textOf(kind, after) };
    });
  });
}
