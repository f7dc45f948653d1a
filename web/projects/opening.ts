// Files that the user picks or drops.

import { freePath } from "../../core/project/paths.ts";
import { type Intake, takeIn, withoutCommonFolder } from "../../core/share/intake.ts";
import { asLongWork } from "../state/long-work.ts";
import { dismissNotice, notify } from "../state/notices.ts";
import { showFile, useDocuments } from "../state/workspace.ts";
import { changeFiles } from "./current.ts";
import { reportLeftOut } from "./left-out.ts";
import { blockerOf, clashOf } from "./path-faults.ts";
import { incomingOf, type Picked, picked } from "./picked.ts";
import { openWorkspace } from "./switching.ts";

/** Undefined if the user cancels. */
async function read(chosen: Picked[], { keepFolder }: { keepFolder: boolean }): Promise<Intake | undefined> {
  const [first] = chosen;
  if (!first) throw new Error("That folder is empty.");
  const plain = chosen.map(incomingOf);
  const zip = chosen.length === 1 && /^[^/]*\.zip$/i.test(first.path) && first.file;
  const intake = await asLongWork("Opening", async ({ count }) =>
    takeIn(
      zip instanceof File
        ? await (await import("./zip.ts")).readZip(first.path, zip)
        : keepFolder
          ? plain
          : withoutCommonFolder(plain),
      count,
    ),
  );
  if (intake?.files.size === 0) throw new Error(intake.leftOut[0] ?? "It holds no source files.");
  return intake;
}

async function reporting(work: () => Promise<string[]>): Promise<void> {
  try {
    dismissNotice();
    reportLeftOut(await work());
  } catch (error) {
    notify({ tone: "error", message: `Nothing was opened. ${(error as Error).message}` });
  }
}

export function openAsWorkspace(chosen: Picked[] | Promise<Picked[]>): Promise<void> {
  return reporting(async () => {
    const intake = await read(await chosen, { keepFolder: false });
    if (!intake) return [];
    const { files, leftOut, unopened, binaries } = intake;
    const { path } = (await chosen)[0]!;
    const name = path.includes("/") ? path.split("/")[0]! : path.replace(/(?<=.)\.[^.]*$/, "");
    const blobs = new Map(Array.from(binaries, ([each, bytes]) => [each, new Blob([bytes as BlobPart])]));
    return (await openWorkspace({ name, files, unopened, binaries: blobs, isRepository: true }))
      ? leftOut
      : [];
  });
}

/** A file whose name is taken gets another. */
export function addToProject(chosen: Picked[] | Promise<Picked[]>): Promise<void> {
  return reporting(async () => {
    const intake = await read(await chosen, { keepFolder: true });
    if (!intake) return [];
    const { files, leftOut } = intake;
    const taken = [...useDocuments.getState().files.keys()];
    const changes = Array.from(files, ([wanted, text]) => {
      const blocked = blockerOf(wanted, taken);
      if (blocked) throw new Error(blocked);
      const path = freePath(wanted, (each) => clashOf(each, taken) !== undefined);
      taken.push(path);
      return { path, text };
    });
    changeFiles(changes);
    showFile(changes[0]!.path);
    return leftOut;
  });
}

/** Shows the system's dialog. It never resolves if that is cancelled. */
export function choose(what: "files" | "folder"): Promise<Picked[]> {
  const input = document.createElement("input");
  Object.assign(input, { type: "file", multiple: true, webkitdirectory: what === "folder" }).click();
  return new Promise((resolve) => input.addEventListener("change", () => resolve(picked(input.files!))));
}
