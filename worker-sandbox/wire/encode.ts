import type { DagGraph, Evaluation } from "../../core/graph/graph.ts";

export type ListName = "tasks" | "declaredEdges" | "edges";

/** A Dag as JSON text, with its long lists in slices: the host reads only the text that it has not seen. */
export interface WireDag extends Record<ListName, string[]> {
  id: string;
  /** All but its id and those lists. */
  rest: string;
}

/** An evaluation as it leaves the sandbox. Sites move on every keystroke, so they travel as plain numbers. */
export interface WireEvaluation extends Pick<Evaluation, "handlers" | "problems" | "failedEntries"> {
  dags: WireDag[];
  siteFiles: string[];
  /** For each site: index into `siteFiles`, start, end, head, line, runs. */
  siteNumbers: Uint32Array;
}

export const NUMBERS_PER_SITE = 6;

const ITEMS_PER_SLICE = 64;

function slicesOf(list: unknown[]): string[] {
  const slices: string[] = [];
  for (let at = 0; at < list.length; at += ITEMS_PER_SLICE)
    slices.push(JSON.stringify(list.slice(at, at + ITEMS_PER_SLICE)));
  return slices;
}

const encoded = new WeakMap<DagGraph, WireDag>();

function encodeDag(dag: DagGraph): WireDag {
  const { id, tasks, declaredEdges, edges, ...rest } = dag;
  const wire = encoded.get(dag) ?? {
    id,
    rest: JSON.stringify(rest),
    tasks: slicesOf(tasks),
    declaredEdges: slicesOf(declaredEdges),
    edges: slicesOf(edges),
  };
  encoded.set(dag, wire);
  return wire;
}

export function encodeEvaluation({ dags, sites, ...rest }: Evaluation): WireEvaluation {
  const fileIndexes = new Map<string, number>();
  const siteNumbers = new Uint32Array(sites.length * NUMBERS_PER_SITE);
  sites.forEach(({ file, start, end, head, line, runs }, index) => {
    if (!fileIndexes.has(file)) fileIndexes.set(file, fileIndexes.size);
    let at = index * NUMBERS_PER_SITE;
    for (const number of [fileIndexes.get(file)!, start, end, head, line, runs]) siteNumbers[at++] = number;
  });
  return {
    ...rest,
    dags: dags.map(encodeDag),
    siteFiles: [...fileIndexes.keys()],
    siteNumbers,
  };
}
