// Each lesson and example has a workspace of its own, so that none touches the user's work.

import type { Lesson } from "../../lessons/lesson.ts";
import { showArchitecture } from "../architecture/store.ts";
import { useProject } from "../projects/current.ts";
import { readSettings } from "../projects/storage/settings.ts";
import { openWorkspace, replaceFiles } from "../projects/switching.ts";
import { player } from "../run/store.ts";
import { dismissNotice, notify } from "../state/notices.ts";
import { chooseDockTab } from "../state/panels.ts";
import { setScenario } from "../state/scenario.ts";
import { caughtUp, setTabs, showDag, useDocuments, useEvaluator } from "../state/workspace.ts";
import { isLesson, keyOf, type Material, materialIn, materialOf, setupOf } from "./material.ts";
import { forget, preferPython, useProgress } from "./progress.ts";
import { showEvidence } from "./room.ts";
import { showOpenMaterial } from "./store.ts";

export const openMaterial = (): Material => materialOf(useProject.getState().home?.id)!;

/** Answers false if the user chose to stay with unsaved work. */
export async function open(material: Material): Promise<boolean> {
  const { title, start: files, scenario } = material;
  const { dag, file } = setupOf(material);
  const name = isLesson(material) && material.isTwin ? `${title} in Python` : title;
  // An empty scenario may be the learner's own doing, as when it only stopped a component.
  const { scenario: asLeft } = await readSettings(keyOf(material));
  if (!(await openWorkspace({ key: keyOf(material), name, files, active: file }))) return false;
  dismissNotice();
  // The Learn tab stands where the file tree would.
  const now = useDocuments.getState();
  setTabs([...new Set([...now.tabs, ...now.files.keys()])]);
  if (!asLeft) setScenario(scenario);
  if (dag !== undefined) void caughtUp().then(() => showDag(dag));
  chooseDockTab("task");
  showOpenMaterial();
  return true;
}

/** In the language that the learner last chose, where it has that. */
export function openLesson(lesson: Lesson): Promise<boolean> {
  return open((useProgress.getState().python && lesson.twin) || lesson);
}

/** It leaves the address, or a reload would lead back here from wherever the user has gone since. */
export async function openAddress(): Promise<boolean> {
  const url = new URL(location.href);
  const asked = new URLSearchParams(url.search);
  for (const name of ["lesson", "example", "python"]) url.searchParams.delete(name);
  history.replaceState(null, "", url);
  if (asked.has("python")) preferPython(true);
  return open(materialIn(asked));
}

/** The run that the text speaks of. Resolves when it stops. */
export async function play(material: Material): Promise<void> {
  // The Task tab would give a puzzle away.
  const usualTab = isLesson(material) && material.isPuzzle ? "timeline" : "task";
  const { dag, tab = usualTab, pauseAt } = setupOf(material);
  const { restart, playFirst } = await player();
  // Paused code never catches up, and the player says what to do about that.
  if (!useEvaluator.getState().paused) await caughtUp();
  if (openMaterial() !== material) return;
  if (dag !== undefined) showDag(dag);
  showEvidence(tab);
  if (tab === "architecture") showArchitecture({ size: "pane" });
  return pauseAt === undefined ? restart() : playFirst(pauseAt);
}

export async function startAgain(): Promise<void> {
  const material = openMaterial();
  (await player()).reset();
  await replaceFiles(material.start, "Before starting again");
  setScenario(material.scenario);
  forget(keyOf(material));
  notify({ tone: "done", message: "Back at the start. Your code is kept under Earlier versions." });
}

export async function applySolution({ solution }: Lesson): Promise<void> {
  await replaceFiles(solution.files, "Before the solution");
  setScenario(solution.scenario);
}
