// New, rename and delete. A path stands for a file, or for a folder and all that it holds.

import { isWithin, type Move, movedPaths, trashPlace } from "../../core/share/moves.ts";
import { changesBetween } from "../../core/share/sync.ts";
import type { Errand } from "../../core/workspace/change.ts";
import { undoAction } from "../state/gestures.ts";
import { notify } from "../state/notices.ts";
import { showCode } from "../state/panels.ts";
import { askChoice, askText } from "../state/questions.ts";
import { setEntry, setTabs, showFile, useDocuments } from "../state/workspace.ts";
import { changeFiles, currentHome, currentSync } from "./current.ts";
import { moveErrand } from "./move-errand.ts";
import { newPathFault, renameFault } from "./path-faults.ts";

const allPaths = (): string[] => [...useDocuments.getState().files.keys()];
const warn = (message: string): void => notify({ tone: "error", message });

/** A disk makes the move first, so that the page never shows what the disk refused. */
async function afterMove(move: Move, apply: (errand?: Errand) => void): Promise<void> {
  if (!currentHome().move) return apply();
  const { opened } = useDocuments.getState();
  const errand = moveErrand(currentSync(), move, warn);
  await errand
    .run(() => {
      if (useDocuments.getState().opened !== opened) throw new Error(`${move.from} was left as it is.`);
      apply(errand);
    })
    .catch(({ message }: Error) => warn(message));
}

export async function newFile(folder = ""): Promise<void> {
  const answer = await askText({
    title: "New file",
    label: "Name, with / for folders",
    initial: `${folder && `${folder}/`}untitled.ts`,
    accept: "Create",
    fault: (text) => newPathFault(text.trim(), allPaths()),
  });
  const path = answer?.trim();
  if (path === undefined || useDocuments.getState().files.has(path)) return;
  changeFiles([{ path, text: "" }]);
  showCode({ file: path, line: 1 });
}

export async function renamePath(from: string): Promise<void> {
  const answer = await askText({
    title: `Rename ${from}`,
    label: "Name, with / for folders",
    initial: from,
    accept: "Rename",
    fault: (text) => renameFault({ from, to: text.trim() }, allPaths()),
  });
  if (answer === undefined || answer.trim() === from) return;
  const move = { from, to: answer.trim() };
  const { withMovedFiles } = await import("../../core/edits/typescript/moved-files.ts");
  await afterMove(move, (errand) => {
    const { files, tabs, active, entry } = useDocuments.getState();
    const moved = movedPaths(files.keys(), move);
    const now = (path: string): string => moved.get(path) ?? path;
    const { files: after, unread } = withMovedFiles(files, moved);
    setEntry(entry && now(entry));
    changeFiles(changesBetween(files, after), errand);
    setTabs(tabs.map(now));
    if (active !== undefined) showFile(now(active));
    if (unread.length > 0)
      notify({
        tone: "info",
        message: "These files have an error, so their imports were left as they are:",
        details: unread,
      });
  });
}

export async function deletePath(path: string): Promise<void> {
  const { contents } = currentHome();
  if (contents) {
    const details = await contents(path).catch(({ message }: Error) => void warn(message));
    const question = { title: `Delete ${path}?`, message: "This deletes from the disk:", details };
    if (
      !details ||
      (await askChoice({ ...question, choices: ["Delete"], isDestructive: true })) === undefined
    )
      return;
  }
  const to = trashPlace(crypto.getRandomValues(new Uint32Array(4)).join("-"));
  await afterMove({ from: path, to }, (errand) => {
    const paths = allPaths().filter((each) => isWithin(each, path));
    changeFiles(
      paths.map((each) => ({ path: each })),
      errand,
    );
    notify({ tone: "done", message: `Deleted ${path}.`, action: undoAction() });
  });
}
