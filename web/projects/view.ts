// Where a project opens: where it was left, or the first time, where there is most to see.

import { placeOfDag } from "../state/code-links.ts";
import { leaveOverview, showOverview, useOverview } from "../state/overview.ts";
import { releaseDock, showCode, showSidebarTab, usePanels } from "../state/panels.ts";
import { openProject, setTabs, showDag, useDocuments, useGraph } from "../state/workspace.ts";
import type { Home } from "./autosave.ts";
import { type View, writeSetting } from "./storage/settings.ts";

/** A repository with this many opens on the overview. */
const MANY_DAGS = 5;
const DECLARES_DAG = /\bnew Dag\b|\bDAG\(|^\s*@dag\b/m;

function codeIn(files: Map<string, string>): string[] {
  return [...files.keys()].filter((path) => /(?<!\.test|\.spec|\.d)\.(?:m?[jt]s|py)$/.test(path));
}

/** The file to show first: one that makes Dags, else one that serves them, else any code; src/ leads. */
function mainFile(files: Map<string, string>): string | undefined {
  const code = codeIn(files)
    .sort()
    .sort((a, b) => Number(b.startsWith("src/")) - Number(a.startsWith("src/")));
  const holding = (sign: RegExp): string | undefined => code.find((path) => sign.test(files.get(path)!));
  return holding(/new Dag/) ?? holding(/\.serve\(/) ?? holding(DECLARES_DAG) ?? code[0];
}

function presentView(): View {
  const { tabs, active } = useDocuments.getState();
  const { isOpen, tab } = useOverview.getState();
  return { tabs, active, dag: useGraph.getState().dag?.id, overview: isOpen ? tab : undefined };
}

function seemsToHaveManyDags(files: Map<string, string>): boolean {
  return codeIn(files).filter((path) => DECLARES_DAG.test(files.get(path)!)).length >= MANY_DAGS;
}

/** Goes by the text until the code has run, which for Python takes seconds. Returns what to call then. */
function offerOverview(files: Map<string, string>, signal: AbortSignal): () => void {
  if (seemsToHaveManyDags(files)) showOverview("table");
  let hasActed = false;
  for (const type of ["pointerdown", "keydown"])
    addEventListener(type, () => (hasActed = true), { capture: true, once: true, signal });
  return () => {
    if (hasActed) return;
    const { evaluation, dag } = useGraph.getState();
    if (evaluation.dags.length + evaluation.failedEntries.length < MANY_DAGS) return leaveOverview();
    const place = dag && placeOfDag(dag);
    if (place) showCode(place, { focus: false });
    showOverview("table");
  };
}

/** Opens the files at `view`, which is absent the first time, and keeps the view stored. Returns what stops that. */
export function openAtView(home: Home, files: Map<string, string>, view: View | undefined): () => void {
  const entry = [home.entry].find((path) => files.has(path!));
  const tabs = view?.tabs.filter((path) => files.has(path)) ?? [];
  const active = tabs.find((path) => path === view?.active) ?? tabs[0] ?? entry ?? mainFile(files);
  releaseDock();
  openProject(files, { entry, active });
  if (tabs.length > 0) setTabs(tabs);
  // Many Dags are found in the overview, and their graphs need the tree's room.
  if (files.size > 1 && !seemsToHaveManyDags(files)) showSidebarTab(usePanels.getState().sidebar ?? "files");
  // A file that was asked for by name is what the user came to see.
  const isNamed = entry !== undefined && view?.active !== entry;
  if (view?.overview && !isNamed) showOverview(view.overview);
  else leaveOverview();

  const closing = new AbortController();
  const isRepository = !view && entry === undefined && files.size > 1;
  const settleOverview = isRepository ? offerOverview(files, closing.signal) : undefined;
  const store = (): Promise<void> =>
    writeSetting(home.id, "view", { ...presentView(), dag: presentView().dag ?? view?.dag });
  const stops = [
    useDocuments.subscribe(
      (now, before) => (now.tabs !== before.tabs || now.active !== before.active) && store(),
    ),
    useOverview.subscribe(store),
    useGraph.subscribe((now, before) => {
      if (now.dag?.id !== before.dag?.id) store();
      if (before.evaluated || !now.evaluated) return;
      settleOverview?.();
      if (view?.dag !== undefined) queueMicrotask(() => showDag(view.dag!));
    }),
  ];
  return () => {
    closing.abort();
    for (const stop of stops) stop();
  };
}
