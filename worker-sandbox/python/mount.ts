import { dirname, relative } from "pathe";
import type { PyodideAPI } from "pyodide";
import { LIMITS } from "../../core/limits.ts";
import { foldersOf, isOnNoDisk, NAMES_FILE, PROJECT_ROOT, placeOf } from "../../core/project/listing.ts";
import { isPython } from "../../core/project/paths.ts";
import { type Files, orFault, unlessUnreadable } from "../../core/project/project.ts";
import { isPackageFile } from "../../core/project/resolve.ts";
import { sizeIn } from "../../core/source/decode.ts";
import { SourceError } from "../../core/source/source-error.ts";

type Operations = Record<string, (...args: never[]) => unknown>;

/** A file or folder of Emscripten's file system in memory. */
interface Node {
  /** A folder's nodes by name, or a file's bytes. */
  contents: Record<string, Node> | Uint8Array | null;
  usedBytes?: number;
  mode: number;
  node_ops: Operations;
  stream_ops: Operations;
}

type FileSystem = PyodideAPI["FS"];

/** What Pyodide's declarations leave out. */
interface Internals {
  filesystems: { MEMFS: { createNode(parent: Node, name: string, mode: number, device: number): Node } };
  isDir(mode: number): boolean;
  destroyNode(node: Node): void;
  ErrnoError: new (code: number) => Error;
}

const MODES = { folder: 0o40755, file: 0o100644 };
const NOT_SUPPORTED = 138;

/** `operations`, with something done ahead of some. If that gives a value, it is the answer. */
function preceded(operations: Operations, steps: Operations): Operations {
  const joined = Object.entries(steps).map(([name, step]) => [
    name,
    (...args: never[]) => step(...args) ?? operations[name]?.(...args),
  ]);
  return { ...operations, ...Object.fromEntries(joined) };
}

export function writeFiles(fs: FileSystem, folder: string, texts: Record<string, string>): void {
  for (const each of new Set(Object.keys(texts).map(dirname))) fs.mkdirTree(`${folder}/${each}`);
  // Emscripten's own encoder is slow.
  for (const [path, text] of Object.entries(texts))
    fs.writeFile(`${folder}/${path}`, new TextEncoder().encode(text));
}

/** The project from its root down, where Python's `open` and `glob` find it. A file is read when it is touched. */
export class ProjectMount {
  /** The first file that this run tried to open, and that is there but not as text. */
  unreadable: SourceError | undefined;
  /** What this run looked for outside the given folder, where a page cannot see. */
  readonly unseen = new Set<string>();
  /** Set while a file is put in place. That reads the clock, and is not the user's code reading it. */
  isAdding = false;
  readonly #fs: Internals;
  readonly #root: Node;
  readonly #folderOperations: Operations;
  #files: Files = new Map();
  #listing: string | undefined;
  #version = 0;
  /** From the root to the given folder, with a last slash unless it is empty. */
  #place = "";
  /** By folder, from the root. A folder's name ends in a slash. */
  #names = new Map<string, Set<string>>();
  #pythonFolders = new Set<string>();
  #isListed = false;

  constructor(fs: FileSystem) {
    this.#fs = fs as unknown as Internals;
    fs.mkdirTree(dirname(PROJECT_ROOT));
    this.#root = fs.mkdir(PROJECT_ROOT) as unknown as Node;
    this.#folderOperations = this.#root.node_ops;
  }

  /** Where Python finds the folder that was given, with a last slash. */
  get folder(): string {
    return `${PROJECT_ROOT}/${this.#place}`;
  }

  /** Takes in a listing. The number that it gives changes whenever a file comes or goes. */
  show(files: Files): number {
    const listed = unlessUnreadable(() => [...files.keys()].filter((path) => !isPackageFile(path)));
    const place = placeOf(files).map((name) => `${name}/`);
    const listing = JSON.stringify([place, listed]);
    if (listing === this.#listing) return this.#version;
    [this.#listing, this.#place, this.#isListed] = [listing, place.join(""), listed !== undefined];
    const paths = (listed ?? [])
      .filter((path) => !isOnNoDisk(path))
      .map((path) => relative(PROJECT_ROOT, this.folder + path) + (path.endsWith("/") ? "/" : ""))
      .filter((path) => !path.startsWith("../"));
    this.#names = new Map();
    for (const path of [this.#place, ...paths].filter(Boolean)) {
      for (const [at, folder] of foldersOf(path).entries()) {
        const name = path.split(/(?<=\/)/)[at]!;
        this.#names.set(folder, (this.#names.get(folder) ?? new Set<string>()).add(name));
      }
    }
    this.#pythonFolders = new Set([...paths.filter(isPython), `${this.#place}.`].flatMap(foldersOf));
    return ++this.#version;
  }

  /** Forgets what the last run touched, so that this one asks `files` for all that it reads. */
  begin(files: Files): void {
    this.#empty(this.#root);
    this.#fillOnDemand(this.#root, "");
    this.#files = files;
    this.unreadable = undefined;
    this.unseen.clear();
  }

  /** For this run, the root is also `dags/NAME`. */
  showInDagsFolder(name: string): void {
    const child = (parent: Node, called: string, fromRoot: string): Node =>
      (parent.contents as Record<string, Node>)[called] ?? this.#add(parent, called, fromRoot);
    child(child(this.#root, "dags", "dags/"), name, "");
  }

  /** Whether a folder, by its path from the root, may hold Python, which makes it a package. */
  hasFolder(fromRoot: string): boolean {
    const holder = foldersOf(fromRoot).at(-1)!;
    return (
      this.#pythonFolders.has(`${fromRoot}/`) ||
      (this.#namesOnDisk(holder)?.includes(`${fromRoot.slice(holder.length)}/`) ?? false)
    );
  }

  #pathOf(fromRoot: string): string {
    return relative(this.folder, `${PROJECT_ROOT}/${fromRoot}`);
  }

  /** Of a folder that the listing does not cover. */
  #namesOnDisk(folder: string): string[] | undefined {
    if (this.#isListed && folder.startsWith(this.#place)) return undefined;
    const names = unlessUnreadable(() => this.#files.get(this.#pathOf(folder + NAMES_FILE)));
    return names === undefined ? undefined : JSON.parse(names);
  }

  #namesIn(folder: string, wanted?: string): Set<string> {
    const known = this.#names.get(folder) ?? new Set();
    if (wanted !== undefined && (known.has(wanted) || known.has(`${wanted}/`))) return known;
    const onDisk = this.#namesOnDisk(folder);
    if (!onDisk && !folder.startsWith(this.#place)) this.unseen.add(this.#pathOf(folder + (wanted ?? "")));
    return onDisk ? new Set([...onDisk, ...known]) : known;
  }

  #add(parent: Node, name: string, fromRoot: string): Node {
    const isFolder = fromRoot === "" || fromRoot.endsWith("/");
    this.isAdding = true;
    const node = this.#fs.filesystems.MEMFS.createNode(parent, name, MODES[isFolder ? "folder" : "file"], 0);
    this.isAdding = false;
    if (isFolder) this.#fillOnDemand(node, fromRoot);
    else this.#readOnDemand(node, this.#pathOf(fromRoot));
    return node;
  }

  /** Each name is put there once, so that what the run removes stays away. */
  #fillOnDemand(folder: Node, fromRoot: string): void {
    const added = new Set<string>();
    const add = (entry: string): Node | undefined => {
      const name = entry.replace(/\/$/, "");
      if (added.has(name) || Object.hasOwn(folder.contents!, name)) return undefined;
      added.add(name);
      return this.#add(folder, name, fromRoot + entry);
    };
    folder.node_ops = preceded(this.#folderOperations, {
      lookup: (_: Node, name: string) => {
        const names = this.#namesIn(fromRoot, name);
        const entry = [name, `${name}/`].find((each) => names.has(each));
        return entry && add(entry);
      },
      readdir: () => this.#namesIn(fromRoot).forEach(add),
    });
  }

  #readOnDemand(file: Node, path: string): void {
    let found: Uint8Array | SourceError | undefined;
    const load = (): void => {
      if (found) return;
      found = orFault(() => new TextEncoder().encode(this.#files.get(path)));
      if (found instanceof Uint8Array) Object.assign(file, { contents: found, usedBytes: found.length });
    };
    const { getattr } = file.node_ops;
    let streams = 0;
    file.node_ops = preceded(file.node_ops, {
      getattr: () => {
        load();
        // Before it reads an open file, Python would set aside that much memory.
        if (!(found instanceof SourceError) || streams > 0) return undefined;
        return { ...(getattr!(file as never) as object), size: sizeIn(found.message) };
      },
      setattr: (_: Node, { size }: { size?: number }) => {
        load();
        // It is written afresh, so what it held no longer matters.
        if (size === 0) found = new Uint8Array();
      },
    });
    file.stream_ops = preceded(file.stream_ops, {
      open: () => {
        streams++;
        load();
      },
      close: () => void streams--,
      read: (_stream: unknown, _into: unknown, _offset: number, length: number) => {
        if (length === 0 || !(found instanceof SourceError)) return;
        const message = `The sandbox lists ${path} and cannot open it. It opens only readable UTF-8 text of up to ${LIMITS.fileBytes / 1e6} MB.`;
        this.unreadable ??= new SourceError("unreadable-file", message, found.problem);
        throw new this.#fs.ErrnoError(NOT_SUPPORTED);
      },
    });
  }

  #empty(folder: Node): void {
    for (const node of Object.values(folder.contents as Record<string, Node>)) {
      if (this.#fs.isDir(node.mode)) this.#empty(node);
      this.#fs.destroyNode(node);
    }
    folder.contents = {};
  }
}
