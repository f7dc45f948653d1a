// Code and graph select each other.

import { type DagGraph, edgeKey, type Site, type Trace } from "../../core/graph/graph.ts";
import { topologyOf } from "../../core/graph/topology.ts";
import type { Place } from "../../core/source/source-error.ts";
import type { GraphState } from "../../core/workspace/graph.ts";
import { leaveOverview } from "./overview.ts";
import { showCode } from "./panels.ts";
import { selectedEdge, useScene } from "./scene.ts";
import { type Selection, select, useSelection } from "./selection.ts";
import {
  caughtUp,
  isCurrent,
  presentDag,
  presentFiles,
  showDag,
  showFile,
  useDocuments,
  useGraph,
} from "./workspace.ts";

/** Empty while the sites do not fit the text or the shown graph. */
function currentSites(): Site[] {
  const { evaluation, fault } = useGraph.getState();
  return isCurrent() && !fault ? evaluation.sites : [];
}

export function placeOf(trace: Trace): Place | undefined {
  const site = currentSites()[trace[0] ?? -1];
  return site && { file: site.file, line: site.line, start: site.start, end: site.end };
}

/** Narrows a place to the first property of this name in it, if there is one. */
function propertyIn(place: Place, name: string, from = place.start!): Place {
  const text = presentFiles().get(place.file)!.slice(from, place.end);
  const escaped = name.replace(
    /[^\p{L}\p{N}_]/gu,
    (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`,
  );
  const found = new RegExp(
    `(?<=[{,]\\s*)["']?${escaped}["']?(?:\\s*:\\s*[^,{}()[\\]\\r\\n]*[^\\s,{}()[\\]]|(?=\\s*[,:}]))`,
    "u",
  ).exec(text);
  return found ? { ...place, start: from + found.index, end: from + found.index + found[0].length } : place;
}

export function placeOfSelection(): Place | undefined {
  const dag = presentDag();
  const { nodes } = useSelection.getState();
  if (!dag || nodes.length > 1) return undefined;
  const node = topologyOf(dag).tasks.get(nodes[0]!) ?? dag.groups.find(({ id }) => id === nodes[0]);
  if (node) return placeOf(node.declared);
  const edge = dag.declaredEdges[selectedEdge()?.edges[0]?.sources[0] ?? -1];
  const place = edge?.drawn[0] && placeOf(edge.drawn[0]);
  if (!place || edge.input === undefined) return place;
  return propertyIn(place, edge.input, currentSites()[edge.drawn[0]![0]!]!.head);
}

/** What the smallest call or handler round an offset declares, or else one that begins on its line. */
function selectionAt(
  dag: DagGraph,
  file: string,
  offset: number,
  line: number,
): Partial<Selection> | undefined {
  const sites = currentSites();
  let least = Infinity;
  let found: { nodes: Set<string>; edge?: number } | undefined;
  function consider(index: number, node: string | undefined, edge?: number): void {
    const site = sites[index];
    if (site?.file !== file) return;
    const start = edge === undefined ? site.start : site.head;
    const inside = start <= offset && offset <= site.end;
    const size = inside ? site.end - start : site.line === line ? Number.MAX_SAFE_INTEGER : Infinity;
    if (size < least) [least, found] = [size, { nodes: new Set(), edge }];
    if (size === least && node !== undefined) found?.nodes.add(node);
  }
  for (const { id, declared, called, handlers } of dag.tasks) {
    for (const index of [...declared, ...(called ?? []), ...handlers]) consider(index, id);
  }
  for (const { id, declared } of dag.groups) consider(declared[0]!, id);
  for (const [at, { kind, drawn }] of dag.declaredEdges.entries()) {
    if (kind !== "data") for (const trace of drawn) consider(trace[0]!, undefined, at);
  }
  if (!found || found.nodes.size > 0) return found && { nodes: [...found.nodes] };
  const edge = dag.edges.find(({ sources }) => sources.includes(found!.edge!));
  const drawn = edge && useScene.getState().scene?.edges.find(({ edges }) => edges.includes(edge));
  return edge && { edge: drawn?.key ?? edgeKey(edge) };
}

export function selectAtCursor(file: string, offset: number, line: number): void {
  const { dag: shown, dags } = useGraph.getState();
  for (const dag of shown ? [shown, ...dags.filter((each) => each !== shown)] : []) {
    const selection = selectionAt(dag, file, offset, line);
    if (!selection) continue;
    if (dag !== shown) showDag(dag.id);
    select(selection, "editor");
    return;
  }
}

function showCodeOfSelection(): void {
  const place = useSelection.getState().madeIn === "editor" ? undefined : placeOfSelection();
  if (place) showCode(place, { focus: false });
}

/** Where the shown Dag's definition begins. For one that a helper makes, it is the call in the Dag's own file. */
export function placeOfDag({ declared, entry }: DagGraph): Place | undefined {
  const sites = currentSites();
  const place = placeOf([...declared.filter((index) => sites[index]?.file === entry), ...declared]);
  return place && { ...place, end: place.start };
}

/** Shows a Dag, and its code. */
export async function openDag(id: string, { focus = false } = {}): Promise<void> {
  leaveOverview();
  showDag(id);
  if (!isCurrent()) await caughtUp();
  const { dag, fault } = useGraph.getState();
  if (dag?.id !== id) return;
  showCode(placeOfDag(dag) ?? fault ?? { file: dag.entry, line: 1 }, { focus });
}

/** The graph follows to a Dag of the file. One that has no tab yet opens at that Dag. */
export function openFile(path: string): void {
  leaveOverview();
  const dag = [presentDag(), ...useGraph.getState().dags].find((each) => each?.entry === path);
  const hasTab = useDocuments.getState().tabs.includes(path);
  showFile(path);
  if (dag) showDag(dag.id);
  const place = dag && !hasTab ? placeOfDag(dag) : undefined;
  if (place?.file === path) showCode(place, { focus: false });
}

/** Only one of the open file, so that a change elsewhere takes nothing out of sight. */
function showNewDag({ dags, dag: shown, evaluation }: GraphState, before: GraphState): void {
  if (dags === before.dags || before.dags.length === 0) return;
  const { active } = useDocuments.getState();
  const known = new Set(before.dags.map(({ id }) => id));
  const added = dags.filter(
    ({ id, entry, declared }) =>
      !known.has(id) &&
      (entry === active || declared.some((index) => evaluation.sites[index]?.file === active)),
  );
  // Later, so that the other listeners hear of the two changes in their order.
  if (added[0] && !added.includes(shown!)) queueMicrotask(() => showDag(added[0]!.id));
}

export function startCodeLinks(): void {
  useGraph.subscribe(showNewDag);
  showCodeOfSelection();
  useSelection.subscribe(showCodeOfSelection);
}
