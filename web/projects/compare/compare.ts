// Runs another version of the project, and compares the present one with it as that changes.

import pLimit from "p-limit";
import { compareVersions, type ProjectDiff, type Version } from "../../../core/diff/versions.ts";
import type { Evaluation } from "../../../core/graph/graph.ts";
import { isOnNoDisk } from "../../../core/project/listing.ts";
import { faultIn, receivedFiles } from "../../../core/project/project.ts";
import { isOutsideProject, isPackageFile } from "../../../core/project/resolve.ts";
import type { GitVersion } from "../../../core/share/folder-api.ts";
import { isSecretFile } from "../../../core/share/secret-files.ts";
import type { EngineRequest, Reading } from "../../../core/workspace/engine.ts";
import { guarded } from "../../state/crash-guard.ts";
import { separateEngine } from "../../state/engine.ts";
import { asLongWork, type LongWork } from "../../state/long-work.ts";
import { showSidebarTab } from "../../state/panels.ts";
import { askText } from "../../state/questions.ts";
import { projectRequest, useDocuments, useGraph, withPackages } from "../../state/workspace.ts";
import { useProject } from "../current.ts";
import { ask, askForFiles } from "../folder/server.ts";
import { showResult, startComparing, useComparison } from "./comparison.ts";
import { followEdits, WORK } from "./follow-edits.ts";
import { showOnCanvas } from "./on-canvas.ts";

const REF_CHECK_MS = 1_500;

interface Base extends Partial<Omit<GitVersion, "files">> {
  name: string;
  files: Map<string, string>;
  /** Starts to watch for a reason to compare afresh, and returns what stops that. */
  watch?(): () => void;
}

/** With the files of secrets as they are now, since neither git nor a version holds them. */
export function withPresentSecrets(files: Map<string, string>): Map<string, string> {
  return new Map([...[...useDocuments.getState().files].filter((file) => isSecretFile(...file)), ...files]);
}

/** The packages that it imports may be others than the present text does. */
async function requestFor(files: Map<string, string>): Promise<EngineRequest> {
  const isOnDisk = useProject.getState().home?.kind === "folder";
  const installed = isOnDisk ? await askForFiles("installed", [...files]) : [];
  return { ...projectRequest(), files: withPackages(new Map([...installed, ...withPresentSecrets(files)])) };
}

/** Git's word is taken for the files that the page has no text of. */
function changedFiles(
  { changed = [], ignored }: Base,
  old: Map<string, string>,
  now: Map<string, string>,
): string[] {
  const skipped = new Set(ignored);
  const isOwn = (path: string): boolean => !skipped.has(path) && !isPackageFile(path) && !isOnNoDisk(path);
  const isUnread = (path: string): boolean =>
    isOutsideProject(path) || faultIn(now.get(path) ?? "") !== undefined;
  const differing = [...old.keys(), ...now.keys()].filter(
    (path) => isOwn(path) && old.get(path) !== now.get(path),
  );
  return [...new Set([...differing, ...changed.filter(isUnread)])];
}

/** `isWanted` is asked again once the version has run. */
async function compare(base: Base, isWanted: () => boolean, progress?: LongWork): Promise<void> {
  const request = await requestFor(base.files);
  // Its own, so that the warm worker keeps the caches of the present text, and no keystroke waits.
  const sandbox = await separateEngine(request);
  const wasThere = request.entry === undefined ? base.files.size > 0 : base.files.has(request.entry);
  const goesOn = ({ done, all }: Reading): boolean => {
    progress?.count(done, all);
    return true;
  };
  const evaluation = wasThere
    ? await guarded(sandbox.evaluate(request, progress?.signal, goesOn))
    : useGraph.getInitialState().evaluation;
  if (progress?.signal.aborted || !isWanted()) return sandbox.dispose();

  let isOn = true;
  const queue = pLimit(1);
  const inTurn = <T>(work: () => Promise<T>): Promise<T> =>
    queue(() => (isOn ? work() : Promise.reject(new Error("The comparison has ended"))));
  const versionOf = (own: EngineRequest, run: Evaluation): Version => ({
    evaluation: run,
    source: {
      files: receivedFiles(own.files),
      entry: own.entry,
      survey: (asked) => inTurn(() => sandbox.survey(own, asked)),
    },
  });
  function compareNow(): Promise<ProjectDiff> {
    const present = projectRequest();
    return compareVersions(
      versionOf(request, evaluation),
      versionOf(present, useGraph.getState().evaluation),
      {
        changedFiles: changedFiles(base, request.files, present.files),
        work: WORK,
      },
    );
  }

  startComparing({ name: base.name }, () => {
    const stops = [
      followEdits(compareNow, showResult),
      showOnCanvas({ dagFor: (dag) => evaluation.dags.find(({ id }) => id === dag.id) }),
      base.watch?.(),
    ];
    return () => {
      isOn = false;
      for (const stop of stops) stop?.();
      sandbox.dispose();
    };
  });
}

async function begin(base: Base | Promise<Base>): Promise<void> {
  const { opened } = useDocuments.getState();
  const isStillOpen = (): boolean => useDocuments.getState().opened === opened;
  await asLongWork("Reading the other version", async (progress) => {
    await compare(await base, isStillOpen, progress);
    if (isStillOpen() && !progress.signal.aborted) showSidebarTab("changes");
  });
}

export const compareWith = (name: string, files: Map<string, string>): Promise<void> =>
  begin({ name, files });

/** A commit or a checkout moves a ref and need touch no file of the project, so the server is asked. */
async function baseAt(ref: string): Promise<Base> {
  const commit = await ask<string>("commit", { ref });
  const { files, ...rest } = await ask<GitVersion>("git", { ref: commit });
  function watch(): () => void {
    let isChecking = false;
    const { base } = useComparison.getState();
    const isWanted = (): boolean => useComparison.getState().base === base;
    const timer = setInterval(async () => {
      if (document.hidden || isChecking) return;
      isChecking = true;
      try {
        if ((await ask("commit", { ref })) !== commit) await compare(await baseAt(ref), isWanted);
      } catch {
        // In the midst of a rebase the ref may be gone. If the server is, saving says so.
      }
      isChecking = false;
    }, REF_CHECK_MS);
    return () => clearInterval(timer);
  }
  return { name: ref, files: new Map(files), ...rest, watch };
}

export const compareWithGit = (ref: string): Promise<void> => begin(baseAt(ref));

export async function askForRef(): Promise<void> {
  const ref = await askText({
    title: "Compare with a git ref",
    label: "Branch, tag or commit",
    initial: "main",
    accept: "Compare",
  });
  if (ref?.trim()) await compareWithGit(ref.trim());
}
