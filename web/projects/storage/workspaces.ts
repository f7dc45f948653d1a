// Projects that live in the browser.

import type { FileChange } from "../../../core/share/sync.ts";
import type { Home } from "../autosave.ts";
import { commit, keysOf, type WorkspaceRecord, withDatabase } from "./database.ts";

/** A message is the id of a workspace whose files have changed, or `{ id, name }` for a new name. */
const otherTabs = new BroadcastChannel("dagwright.workspaces");

function assertPresent(record: WorkspaceRecord | undefined): void {
  if (!record) throw new Error("This workspace is no longer in the browser's storage.");
}

/** The last used comes first. */
export async function listWorkspaces(): Promise<WorkspaceRecord[]> {
  const records = await withDatabase((database) => database.getAll("workspaces"));
  return records.sort((a, b) => b.usedAt - a.usedAt);
}

export function updateWorkspace(id: string, change: Partial<WorkspaceRecord>): Promise<void> {
  return withDatabase(async (database) => {
    const transaction = database.transaction("workspaces", "readwrite");
    const record = await transaction.store.get(id);
    await commit(transaction, () => (record ? [transaction.store.put({ ...record, ...change })] : []));
  });
}

export async function renameWorkspace(id: string, name: string): Promise<void> {
  await updateWorkspace(id, { name });
  otherTabs.postMessage({ id, name });
}

/** Calls back when another tab has renamed a workspace. */
export function onRenamed(listener: (id: string, name: string) => void): void {
  otherTabs.addEventListener(
    "message",
    ({ data }) => typeof data === "object" && listener(data.id, data.name),
  );
}

export async function deleteWorkspace(id: string): Promise<void> {
  await withDatabase((database) => {
    const parts = ["files", "settings", "versions", "versionFiles"] as const;
    const transaction = database.transaction(["workspaces", ...parts], "readwrite");
    return commit(transaction, () => [
      transaction.objectStore("workspaces").delete(id),
      ...parts.map((part) => transaction.objectStore(part).delete(keysOf(id))),
    ]);
  });
  otherTabs.postMessage(id);
}

/** Leaves alone one that is there already. */
function create(record: WorkspaceRecord, files: Map<string, string>): Promise<void> {
  return withDatabase(async (database) => {
    const transaction = database.transaction(["workspaces", "files"], "readwrite");
    if (await transaction.objectStore("workspaces").get(record.id)) return;
    await commit(transaction, () => [
      transaction.objectStore("workspaces").put(record),
      ...Array.from(files, ([path, text]) =>
        transaction.objectStore("files").put({ home: record.id, path, text }),
      ),
    ]);
  });
}

function read(home: string): Promise<Map<string, string>> {
  return withDatabase(async (database) => {
    const transaction = database.transaction(["workspaces", "files"]);
    const [record, files] = await Promise.all([
      transaction.objectStore("workspaces").get(home),
      transaction.objectStore("files").getAll(keysOf(home)),
    ]);
    assertPresent(record);
    return new Map(files.map(({ path, text }) => [path, text]));
  });
}

function write(home: string, changes: FileChange[]): Promise<boolean> {
  return withDatabase(async (database) => {
    const transaction = database.transaction(["workspaces", "files"], "readwrite");
    const files = transaction.objectStore("files");
    const [record, ...stored] = await Promise.all([
      transaction.objectStore("workspaces").get(home),
      ...changes.map(({ path }) => files.get([home, path])),
    ]);
    assertPresent(record);
    if (changes.some(({ base }, at) => stored[at]?.text !== base)) return false;
    await commit(transaction, () =>
      changes.map(({ path, text }) =>
        text === undefined ? files.delete([home, path]) : files.put({ home, path, text }),
      ),
    );
    otherTabs.postMessage(home);
    return true;
  });
}

/** With `first`, the workspace is new. It is stored when first read or written, or as soon after as it can be. */
export function workspaceHome(record: WorkspaceRecord, first?: Map<string, string>): Home {
  const { id, name, entry } = record;
  let unstored = first;
  const store = async (): Promise<void> => {
    if (unstored) await create(record, unstored);
    unstored = undefined;
  };
  return {
    kind: "workspace",
    id,
    name,
    entry,
    read: () => store().then(() => read(id)),
    write: (changes) => store().then(() => write(id, changes)),
    watch(changed) {
      const listen = ({ data }: MessageEvent): unknown => data === id && changed();
      otherTabs.addEventListener("message", listen);
      return () => otherTabs.removeEventListener("message", listen);
    },
  };
}
