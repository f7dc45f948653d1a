// What the browser keeps. docs/internals.md states the format, which later versions must go on reading.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";

const FORMAT = 1;

export interface WorkspaceRecord {
  id: string;
  name: string;
  entry?: string;
  usedAt: number;
}

export interface VersionRecord {
  home: string;
  at: number;
  name: string;
  /** Saved by the user, and so never dropped to make room. */
  kept: boolean;
  /** The one file that it is a version of. Without it, it is a version of the whole project. */
  only?: string;
  /** It can be brought back for some days after this time. */
  deletedAt?: number;
}

interface Schema extends DBSchema {
  workspaces: { key: string; value: WorkspaceRecord };
  files: { key: [home: string, path: string]; value: { home: string; path: string; text: string } };
  settings: { key: [home: string, name: string]; value: { home: string; name: string; value: unknown } };
  versions: { key: [home: string, at: number]; value: VersionRecord };
  versionFiles: {
    key: [home: string, at: number];
    value: { home: string; at: number; files: [string, string][] };
  };
}

type Database = IDBPDatabase<Schema>;

let opening: Promise<Database> | undefined;

function open(): Promise<Database> {
  return openDB<Schema>("dagwright", FORMAT, {
    upgrade(database) {
      database.createObjectStore("workspaces", { keyPath: "id" });
      database.createObjectStore("files", { keyPath: ["home", "path"] });
      database.createObjectStore("settings", { keyPath: ["home", "name"] });
      database.createObjectStore("versions", { keyPath: ["home", "at"] });
      database.createObjectStore("versionFiles", { keyPath: ["home", "at"] });
    },
    blocking(_from, _to, event) {
      (event.target as IDBDatabase).close();
      opening = undefined;
    },
  });
}

function explain({ name, message }: DOMException): string {
  if (name === "QuotaExceededError")
    return "The browser's storage is full. Delete workspaces or earlier versions to make room.";
  if (name === "VersionError")
    return "A newer Dagwright has stored its work here. Reload the page to get it.";
  return `The browser does not let this page store anything. ${message}`;
}

export async function withDatabase<T>(work: (database: Database) => Promise<T>): Promise<T> {
  try {
    opening ??= open();
    return await work(await opening);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    if (error.name !== "QuotaExceededError") opening = undefined;
    throw new Error(explain(error));
  }
}

/** Waits for a transaction, which keeps all of its requests or none. */
export async function commit(
  transaction: { done: Promise<void>; abort(): void },
  requests: () => Promise<unknown>[],
): Promise<void> {
  try {
    await Promise.all([...requests(), transaction.done]);
  } catch (error) {
    transaction.done.catch(() => {});
    // A request that throws at once does not end the transaction by itself, as one that fails later does.
    await Promise.resolve()
      .then(() => transaction.abort())
      .catch(() => {});
    throw error;
  }
}

/** Every key of one project. An array sorts after any text or number. */
export function keysOf(home: string): IDBKeyRange {
  return IDBKeyRange.bound([home], [home, []]);
}
