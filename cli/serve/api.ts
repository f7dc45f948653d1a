// What the page may ask of the folder. Each call takes JSON and answers JSON.

import { realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import * as v from "valibot";
import { isPackageFile } from "../../core/project/resolve.ts";
import type { FolderInfo, GitVersion, PythonInfo } from "../../core/share/folder-api.ts";
import { commitAt, withFolderAt } from "../git.ts";
import type { DiskProject } from "../project.ts";
import { Refused } from "./boundary.ts";
import { listFiles, readBytes, textsOf, walkProject } from "./listing.ts";
import { contentsOf, moveOnDisk } from "./moving.ts";
import { importedSources, packageCode, packageTypes } from "./packages.ts";
import { saveChanges } from "./saving.ts";
import type { Watcher } from "./watcher.ts";

export type Api = Map<string, (input: unknown) => unknown>;

const gitRef = v.object({ ref: v.string() });
const optionalText = v.optional(v.string());

export function call<Schema extends v.GenericSchema>(
  schema: Schema,
  answer: (input: v.InferOutput<Schema>) => unknown,
) {
  return (input: unknown): unknown => {
    const parsed = v.safeParse(schema, input);
    if (!parsed.success) throw new Refused(400, `The request is malformed. ${parsed.issues[0].message}.`);
    return answer(parsed.output);
  };
}

function textsIn(project: DiskProject): Map<string, string> {
  return textsOf(listFiles(project.root, walkProject(project)));
}

export function folderApi(
  project: DiskProject,
  watcher: Watcher,
  python?: PythonInfo,
  airflow?: string,
): Api {
  const { root, entry } = project;
  const nothing = v.object({});
  const removedModes = new Map<string, number>();
  return new Map([
    ["info", call(nothing, (): FolderInfo => ({ root, entry, name: basename(root), python, airflow }))],
    [
      "files",
      call(v.object({ known: v.array(v.tuple([v.string(), v.string()])) }), ({ known }) => {
        const stamps = new Map(known);
        // Watched before they are listed for good, so that no file falls between the two.
        watcher.follow(walkProject(project, stamps.keys()).folders);
        return listFiles(root, walkProject(project, stamps.keys()), stamps);
      }),
    ],
    [
      "save",
      call(v.array(v.object({ path: v.string(), base: optionalText, text: optionalText })), (changes) =>
        saveChanges(root, changes, removedModes),
      ),
    ],
    ["move", call(v.object({ from: v.string(), to: v.string() }), (move) => moveOnDisk(root, move))],
    ["contents", call(v.object({ path: v.string() }), ({ path }) => contentsOf(root, path))],
    [
      "packages",
      call(nothing, () => {
        const code = packageCode(root, textsIn(project));
        watcher.followOutside([
          ...new Set(Array.from(importedSources(code).keys(), (path) => dirname(path))),
        ]);
        return [...code];
      }),
    ],
    ["imports", call(nothing, () => [...packageCode(root, textsIn(project), true)])],
    ["bytes", call(v.object({ paths: v.array(v.string()) }), ({ paths }) => readBytes(root, paths))],
    ["types", call(nothing, async () => [...(await packageTypes(root, textsIn(project)))])],
    [
      "installed",
      call(v.array(v.tuple([v.string(), v.string()])), (files) =>
        [...packageCode(root, new Map(files))].filter(([path]) => isPackageFile(path)),
      ),
    ],
    ["commit", call(gitRef, ({ ref }) => commitAt(root, ref))],
    [
      "git",
      call(gitRef, ({ ref }) =>
        withFolderAt(root, ref, async (copy, listChanged): Promise<GitVersion> => {
          const old = { root: realpathSync.native(copy), entry };
          const texts = textsIn(old);
          const changed = listChanged();
          const known = new Set([...texts.keys(), ...changed]);
          return {
            files: [...importedSources(packageCode(old.root, texts)), ...texts],
            changed,
            ignored: walkProject(project).paths.filter((path) => !known.has(path)),
          };
        }),
      ),
    ],
  ]);
}
