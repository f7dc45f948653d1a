// Python that is pasted into a script is offered a file of its own.

import { freePath } from "../../core/project/paths.ts";
import { orFault } from "../../core/project/project.ts";
import { isScript } from "../../core/project/resolve.ts";
import { SourceError } from "../../core/source/source-error.ts";
import type { TextEdit } from "../../core/source/text-edit.ts";
import type { AppliedChange, Inverse } from "../../core/workspace/change.ts";
import { undoAction } from "../state/gestures.ts";
import { dismissNotice, type Notice, notify, useNotice } from "../state/notices.ts";
import { showCode } from "../state/panels.ts";
import { applyChange, onChange, presentFiles, useDocuments } from "../state/workspace.ts";

const SHORTEST_PASTE = 12;

const pythonPathFor = (file: string): string =>
  freePath(file.replace(/\.\w+$/, ".py"), (path) => presentFiles().has(path));

/** One undo step: the script is as it was before the paste, and the new file holds what was pasted. */
function move({ file, insert }: TextEdit, unpaste: Inverse): void {
  const path = pythonPathFor(file);
  applyChange({ edits: [...unpaste.edits, { file: path, start: 0, end: 0, insert }] }, "outside");
  showCode({ file: path, line: 1 });
  const { entry } = useDocuments.getState();
  const details = entry === undefined ? [] : [`Only ${entry} is run here. Open its folder to see every Dag.`];
  notify({ tone: "done", message: `Made ${path}. ${file} is as it was.`, details, action: undoAction() });
}

async function offer(paste: TextEdit, unpaste: Inverse): Promise<void> {
  const { file } = paste;
  const { files, opened } = useDocuments.getState();
  const text = files.get(file)!;
  const isAsPasted = (): boolean =>
    presentFiles().get(file) === text && useDocuments.getState().opened === opened;
  const { looksLikePython } = await import("./python/looks-like-python.ts");
  if (!looksLikePython(paste.insert)) return;
  // In a string or a comment, Python is in its right place.
  const { parseFile } = await import("../../core/source/parse.ts");
  if (!isAsPasted() || !(orFault(() => parseFile(file, text)) instanceof SourceError)) return;
  const notice: Notice = {
    tone: "error",
    message: `That looks like Python, which ${file} cannot hold.`,
    action: { label: `Move it to ${pythonPathFor(file)}`, perform: () => move(paste, unpaste) },
  };
  notify(notice);
  const stop = useDocuments.subscribe(() => {
    if (isAsPasted()) return;
    stop();
    if (useNotice.getState().notice === notice) dismissNotice();
  });
}

export function watchForPastedPython(): void {
  onChange(({ origin, change: { edits }, inverse }: AppliedChange) => {
    const [edit] = edits;
    if (
      origin === "typing" &&
      edits.length === 1 &&
      edit!.insert.length >= SHORTEST_PASTE &&
      isScript(edit!.file)
    )
      void offer(edit!, inverse);
  });
}
