import * as v from "valibot";
import type { Offer } from "../../core/edits/offer.ts";
import type { EditOutcome } from "../../core/edits/outcome.ts";
import type { OptionSource } from "../../core/edits/typescript/option-sources.ts";
import type { DagGraph, Evaluation, Site } from "../../core/graph/graph.ts";
import type { Reading } from "../../core/workspace/engine.ts";
import { conformsTo } from "./conforms.ts";
import { type ListName, NUMBERS_PER_SITE, type WireDag } from "./encode.ts";
import {
  dagSchema,
  editOutcomeSchema,
  evaluationSchema,
  offersSchema,
  optionSourcesSchema,
  readingSchema,
} from "./schemas.ts";

function refersOnlyToItself({ tasks, groups, edges, declaredEdges }: DagGraph): boolean {
  const groupIds = new Set<string | null>([null]);
  const taskIds = new Set(tasks.map((task) => task.id));
  return (
    groups.every(
      (group) => groupIds.has(group.parent) && !groupIds.has(group.id) && groupIds.add(group.id),
    ) &&
    tasks.every((task) => groupIds.has(task.group)) &&
    edges.every(
      ({ from, to, sources }) =>
        taskIds.has(from) && taskIds.has(to) && sources.every((at) => at in declaredEdges),
    )
  );
}

function checkerOf<T>(schema: v.GenericSchema<T>): (sent: unknown) => T {
  const conforms = conformsTo(schema);
  return (sent) => (conforms(sent) ? (sent as T) : v.parse(schema, sent));
}

const checkDag = checkerOf(dagSchema);
const LISTS: ListName[] = ["tasks", "declaredEdges", "edges"];
const SLICE_CHECKERS = new Map(LISTS.map((name) => [name, checkerOf<unknown[]>(dagSchema.entries[name])]));

interface Decoded {
  wire: WireDag;
  slices: Partial<Record<ListName, unknown[][]>>;
  dag: DagGraph;
}

function isSame(a: WireDag, b: WireDag): boolean {
  const isSameList = (name: ListName): boolean =>
    a[name].length === b[name].length && a[name].every((json, at) => json === b[name][at]);
  return a.rest === b.rest && LISTS.every(isSameList);
}

function decodeDag(wire: WireDag, last: Decoded | undefined): Decoded {
  if (last && isSame(wire, last.wire)) return last;
  const dag: DagGraph = checkDag({
    ...JSON.parse(wire.rest),
    id: wire.id,
    tasks: [],
    declaredEdges: [],
    edges: [],
  });
  const slices: Decoded["slices"] = {};
  for (const [name, check] of SLICE_CHECKERS) {
    slices[name] = wire[name].map((json, at) =>
      json === last?.wire[name][at] ? last.slices[name]![at]! : check(JSON.parse(json)),
    );
    for (const slice of slices[name]) (dag[name] as unknown[]).push(...slice);
  }
  if (!refersOnlyToItself(dag)) throw new Error(`Dag "${dag.id}" refers to tasks or groups that it lacks`);
  return { wire, slices, dag };
}

/** Validates what a sandbox sends. A Dag that is the same as last time is the same object. */
export class Decoder {
  #known = new Map<string, Decoded>();

  evaluation(wire: unknown): Evaluation {
    const { dags, siteFiles, siteNumbers: numbers, ...rest } = v.parse(evaluationSchema, wire);
    const sites: Site[] = [];
    for (let at = 0; at + NUMBERS_PER_SITE <= numbers.length; at += NUMBERS_PER_SITE) {
      sites.push({
        file: siteFiles[numbers[at]!] ?? "",
        start: numbers[at + 1]!,
        end: numbers[at + 2]!,
        head: numbers[at + 3]!,
        line: numbers[at + 4]!,
        runs: numbers[at + 5]!,
      });
    }
    const decoded = dags.map((dag) => decodeDag(dag, this.#known.get(dag.id)));
    // Half-typed code has no Dags, and the next keystroke is likely to bring the last ones back.
    if (decoded.length > 0) this.#known = new Map(decoded.map((each) => [each.dag.id, each]));
    return { ...rest, sites, dags: decoded.map(({ dag }) => dag) };
  }

  /** The Dags of one entry. The others stay known. */
  someDags(wire: unknown): DagGraph[] {
    return v.parse(evaluationSchema, wire).dags.map((each) => {
      this.#known.set(each.id, decodeDag(each, this.#known.get(each.id)));
      return this.#known.get(each.id)!.dag;
    });
  }

  /** Undefined for an answer that is finished. */
  reading(wire: unknown): Reading | undefined {
    return v.is(readingSchema, wire) ? { done: wire.done, all: wire.all } : undefined;
  }

  offers(wire: unknown): Offer[] {
    return v.parse(offersSchema, wire);
  }

  optionSources(wire: unknown): OptionSource[] {
    return v.parse(optionSourcesSchema, wire);
  }

  editOutcome(wire: unknown): EditOutcome {
    const outcome = v.parse(editOutcomeSchema, wire);
    return outcome.ok ? { ...outcome, evaluation: this.evaluation(outcome.evaluation) } : outcome;
  }
}
