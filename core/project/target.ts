// The version of Airflow that a project's Dags are meant for.

import type { DagGraph } from "../graph/graph.ts";
import { foldersOf, PIN_FILE, placeOf } from "./listing.ts";
import { type Files, unlessUnreadable } from "./project.ts";
import { readSettings, SETTINGS_FILE, type Settings } from "./settings.ts";

export interface Target {
  major: number;
  minor: number;
  /** What names it: a file, or `--python`. Absent for the newest. */
  source?: string;
}

const NEWEST_MINORS: Record<number, number> = { 2: 11, 3: 4 };
const NEWEST: Target = { major: 3, minor: NEWEST_MINORS[3]! };

/** A major version alone means its newest. */
function targetOf(version: string, source: string): Target {
  const [major = NEWEST.major, minor = NEWEST_MINORS[major] ?? 0] = version.match(/\d+/g)?.map(Number) ?? [];
  return { major, minor, source };
}

export function withTarget(dag: DagGraph, { major, minor, source }: Target): DagGraph {
  return source === undefined ? dag : { ...dag, target: { major, minor } };
}

const PINNING_FILES = [
  "requirements.txt",
  "pyproject.toml",
  "Dockerfile",
  ...["docker-compose", "compose"].flatMap((name) => [`${name}.yaml`, `${name}.yml`]),
  "requirements-dev.txt",
  "uv.lock",
  "poetry.lock",
  "Pipfile",
  "setup.py",
  "setup.cfg",
];

const REQUIREMENT =
  /(?<![\w-])apache[-_]airflow(?:[-_]core)?(?:\[[^\]\n]*\])?(?:"? *= *(?:\{[^}\n]*?version *= *)?["']| *\(?)((?:[ ,]*[<>=~^!]* *\d[\w.*]*)+)/gi;
const LOCKED = /^name = "apache-airflow"\s+version = "([23]\.\d+)/m;
/** An image, or the constraints by which a managed Airflow is named. */
const IMAGE =
  /(?:apache\/airflow\/constraints-|apache\/airflow:(?:slim-)?|\bAIRFLOW_VERSION *[=:] *["']?|\/runtime:)([23]\.\d+)/;
const ASTRO_IMAGE = /\/astro-runtime:(\d+)/;
const AIRFLOW_OF_ASTRO: Record<string, string> = {
  4: "2.2",
  5: "2.3",
  6: "2.4",
  7: "2.5",
  8: "2.6",
  9: "2.7",
  10: "2.8",
  11: "2.9",
  12: "2.10",
  13: "2.11",
};

/** A lower bound alone pins nothing, since it installs the newest. */
function versionAllowedBy(range: string): string | undefined {
  const exact = /(?:^|,) *(?:===?|~=?|\^|<=)? *([23](?:\.\d+)?)/.exec(range)?.[1];
  const [, major, minor = "0", patch = "0"] = /< *([234])(?:\.(\d+))?(?:\.(\d+))?/.exec(range) ?? [];
  if (exact || !major) return exact;
  if (patch !== "0") return `${major}.${minor}`;
  if (minor !== "0") return `${major}.${Number(minor) - 1}`;
  return major === "2" ? undefined : `${Number(major) - 1}`;
}

function pinIn(text: string): string | undefined {
  const code = text.replace(/#.*/g, "");
  return (
    LOCKED.exec(code)?.[1] ??
    Array.from(code.matchAll(REQUIREMENT), ([, range]) => versionAllowedBy(range!)).find(Boolean) ??
    IMAGE.exec(code)?.[1] ??
    AIRFLOW_OF_ASTRO[ASTRO_IMAGE.exec(code)?.[1] ?? ""]
  );
}

function pinOfFolder(files: Files, folder: string): Target | undefined {
  for (const name of PINNING_FILES) {
    const text = unlessUnreadable(() => files.get(folder + name));
    const version = text && pinIn(text);
    if (version) return targetOf(version, folder + name);
  }
  return undefined;
}

/** The nearest pin between the given folder and the project's root. */
export function pinAbove(files: Files): Target | undefined {
  const told = files.get(PIN_FILE);
  if (told) return JSON.parse(told);
  return placeOf(files)
    .map((_, depth) => pinOfFolder(files, "../".repeat(depth + 1)))
    .find(Boolean);
}

/** Reads each folder once, so it lasts for one evaluation. */
export class Targets {
  readonly settings: Settings;
  readonly #files: Files;
  readonly #pins = new Map<string, Target>();

  constructor(files: Files) {
    this.#files = files;
    this.settings = readSettings(files);
  }

  /** `installed` is the version that the user's own Python has. */
  of(path: string, installed?: string): Target {
    const { airflow } = this.settings;
    if (airflow) return targetOf(airflow, SETTINGS_FILE);
    return installed ? targetOf(installed, "--python") : this.#pinOf(foldersOf(path));
  }

  /** What the Python that runs a file is told of its project. */
  requestFor(entry: string): { entry: string; target: [number, number]; importPaths: string[] } {
    const { major, minor } = this.of(entry);
    return { entry, target: [major, minor], importPaths: this.settings.importPaths };
  }

  #pinOf(folders: string[]): Target {
    const folder = folders.at(-1);
    if (folder === undefined) return pinAbove(this.#files) ?? NEWEST;
    const pin =
      this.#pins.get(folder) ?? pinOfFolder(this.#files, folder) ?? this.#pinOf(folders.slice(0, -1));
    this.#pins.set(folder, pin);
    return pin;
  }
}
