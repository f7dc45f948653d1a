// What passes between the page and `dagwright open`.

import type { ProcessReport } from "../simulator/runtime.ts";

export interface FolderInfo {
  root: string;
  name: string;
  entry?: string;
  /** Under `--python`, the interpreter that reads the folder. */
  python?: PythonInfo;
  /** Under `--airflow`, that Airflow's address. */
  airflow?: string;
}

export interface PythonInfo {
  path: string;
  /** Versions. */
  python: string;
  airflow: string;
}

/** One with neither text nor fault is as the page's stamp for it says. */
export interface ListedFile {
  path: string;
  /** Changes when the file does. It is left out while that cannot be relied on. */
  stamp?: string;
  text?: string;
  /** Why it cannot be opened. An empty folder, whose path ends in a slash, has an empty one. */
  fault?: string;
}

/** What real task processes said, with the shell's variables whose values show in that. */
export interface RealReports {
  reports: ProcessReport[];
  shell: Record<string, string>;
}

/** The path of the page that needs no token. It has no folder, and opens links. */
export const LINK_PAGE = "/link";

/** The folder as it was at a commit. */
export interface GitVersion {
  files: [path: string, text: string][];
  /** The files that differ on disk, those outside the folder and those that are not text included. */
  changed: string[];
  /** The files on disk that git has no version of and never will. */
  ignored: string[];
}
