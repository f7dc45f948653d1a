// The one filter for all that leaves: links, zips, and any text or JSON on its way out.

import type { Node } from "jsonc-parser";
import type { JsonValue } from "../../sdk/api/json.ts";
import { readDotenv } from "../project/dotenv.ts";
import { type Scenario, scenarioSchema } from "../simulator/scenario/schema.ts";
import { Lines } from "../source/lines.ts";
import { isCode, isSecretFile } from "./secret-files.ts";
import {
  cutsFor,
  type JsonSecret,
  membersOf,
  secretComments,
  secretsInJson,
  treeOf,
  treeOfOwn,
  withMasks,
} from "./secrets-in-json.ts";
import { partsOfScenario } from "./secrets-in-scenario.ts";
import { MASK, maskedUrl, type Reading, replaceStretches, secretsInText } from "./secrets-in-text.ts";

export interface Filtered<T> {
  kept: T;
  /** A name for each thing that went, and never its value. Empty if nothing changed. */
  leftOut: string[];
}

export interface FileVerdict extends Filtered<string> {
  path: string;
  /** `never`: it cannot be shared. `no`: not unless the user says so. */
  shared: "yes" | "no" | "never";
  /** The first line of `kept` that looks secret. */
  secretLine?: number;
}

/** Packages have names such as js-tokens and jsonwebtoken. */
const PACKAGE_LIST =
  /(?:^|\/)(?:package(?:-lock)?\.json|pnpm-lock\.yaml|yarn\.lock|(?:uv|poetry)\.lock|requirements[^/]*\.txt)$/;
/** A password such as `airflow` or `5432` is also an ordinary word, and is not looked for elsewhere. */
const ORDINARY = /^(?:.{0,5}|[a-z_]{0,11}|\d{0,8})$/is;
/** Each is looked for in every text, and a table may have a column of them. */
const MOST_LEARNED = 500;
const SCENARIO_KEYS = Object.keys(scenarioSchema.pipe[1].entries);

function scenarioTree(path: string, text: string): Node | undefined {
  const tree = /\.jsonc?$/i.test(path) ? treeOf(text) : undefined;
  if (tree?.type !== "object") return undefined;
  const hasItsKeys = membersOf(tree).every(({ name }) => SCENARIO_KEYS.includes(name));
  return hasItsKeys || /scenario/i.test(path) ? tree : undefined;
}

/**
 * A secret is told by its name, by its shape, or by being the value of one that the project holds.
 *
 * @example
 * const filter = new SecretFilter(files, scenario);
 * filter.text("GET /?token=abc").kept; // "GET /?token=***"
 */
export class SecretFilter {
  readonly #known = new Set<string>();

  /** Learns the secrets in `.env`, the scenario files and the scenario, so as to know them under any name. */
  constructor(files: ReadonlyMap<string, string> = new Map(), scenario: Scenario = {}) {
    const trees = [...files].map(([path, text]) => scenarioTree(path, text));
    trees.push(treeOf(JSON.stringify(scenario)), treeOf(JSON.stringify({ env: readDotenv(files) })));
    const values = trees
      .flatMap((tree) => (tree ? partsOfScenario(tree) : []))
      .flatMap(({ name, value }) => this.#inJson(value, name).flatMap((each) => each.values));
    for (const value of values) this.#know(value);
  }

  /** Learns the secrets in any JSON too. `name` is its key, if it has one. */
  learn(value: JsonValue, name = ""): void {
    const tree = this.#known.size < MOST_LEARNED && treeOf(JSON.stringify({ [name]: value }));
    const values = tree ? this.#inJson(tree, "").flatMap((each) => each.values) : [];
    for (const each of values) if (this.#known.size < MOST_LEARNED) this.#know(each);
  }

  /** A log, a URL or a body, with `***` for each secret. `what` names it in `leftOut`. */
  text(text: string, what = "A text"): Filtered<string> {
    const { masked } = this.#readText(text);
    return { kept: masked, leftOut: masked === text ? [] : [what] };
  }

  /** Source, or a message that may quote some. There, `token: string` and `token = read()` give nothing away. */
  code(text: string): string {
    return replaceStretches(text, secretsInText(text, this.#known, "code"), MASK);
  }

  /** An XCom, headers or any other JSON, in the same shape, with `***` for each secret. `name` is its key, if it has one. */
  json(value: JsonValue, name = ""): Filtered<JsonValue> {
    const text = JSON.stringify({ [name]: value });
    const { masked } = this.#readJson(text, treeOfOwn(text));
    return { kept: JSON.parse(masked)[name], leftOut: masked === text ? [] : [name || "A value"] };
  }

  /** Without each Variable, field of a Connection or other part that holds a secret, but those that `harmless` names as `leftOut` would. */
  scenario(scenario: Scenario, harmless?: ReadonlySet<string>): Filtered<Scenario> {
    const text = JSON.stringify(scenario);
    const { kept, leftOut } = this.#scenarioText(text, treeOfOwn(text), harmless);
    return { kept: JSON.parse(kept), leftOut };
  }

  /**
   * With a mask for each secret, and all its parts in place, so that the code that reads them still runs.
   * A secret URL becomes one that leads nowhere. In an HTTP answer or an expected result, a mask matches anything.
   */
  forReplay(scenario: Scenario): Filtered<Scenario> {
    const given = JSON.stringify(scenario);
    const urls = [...this.#known].filter(
      (value) => /^https?:\/\/[^\s"\\]+$/.test(value) && given.includes(value),
    );
    const text = urls
      .sort((a, b) => b.length - a.length)
      .reduce(
        (all, url, at) => all.replaceAll(url, maskedUrl(at + 1) + (url.endsWith("/") ? "/" : "")),
        given,
      );
    const found = partsOfScenario(treeOfOwn(text)).flatMap(({ name, value }) => this.#inJson(value, name));
    return { kept: JSON.parse(withMasks(text, found)), leftOut: this.scenario(scenario).leftOut };
  }

  /** A scenario file loses what a scenario loses, and keeps its layout. No other file is changed. */
  file(path: string, text: string): FileVerdict {
    const tree = scenarioTree(path, text);
    if (tree) return { path, shared: "yes", ...this.#scenarioText(text, tree) };
    if (isSecretFile(path, text)) return { path, shared: "never", kept: "", leftOut: [] };
    const at = this.#firstSecret(path, text);
    const verdict: FileVerdict = { path, shared: "yes", kept: text, leftOut: [] };
    if (at === undefined) return verdict;
    return { ...verdict, shared: isCode(path) ? "yes" : "no", secretLine: new Lines(text).lineAt(at) };
  }

  /** A file that is not UTF-8 text goes whole or not at all, so `kept` is empty. It is judged by what of it is legible. */
  bytes(path: string, bytes: Uint8Array): FileVerdict {
    // Without its NULs, UTF-16 is legible too. Compressed data is full of short runs, which would look secret by chance.
    const characters = new TextDecoder().decode(bytes).replaceAll("\0", "");
    const legible = characters.match(/[\t\n\r -~]{10,}/g)?.join(" ") ?? "";
    const { shared, secretLine, leftOut } = this.file(path, legible);
    return { path, shared: leftOut.length > 0 ? "never" : shared, secretLine, kept: "", leftOut: [] };
  }

  /** In a URL, a form or an error's quotes, it is escaped. */
  #know(value: string): void {
    if (ORDINARY.test(value)) return;
    const inForm = String(new URLSearchParams({ "": value })).slice(1);
    const inQuotes = JSON.stringify(value).slice(1, -1);
    for (const spelling of [value, inQuotes, inForm, inForm.replaceAll("+", "%20")])
      this.#known.add(spelling);
  }

  #firstSecret(path: string, text: string): number | undefined {
    const reading: Reading = PACKAGE_LIST.test(path)
      ? "names"
      : isCode(path) || path.endsWith(".sql")
        ? "code"
        : "data";
    const tree = reading === "data" ? treeOf(text) : undefined;
    if (!tree) return secretsInText(text, this.#known, reading)[0]?.start;
    return this.#inJson(tree, "")[0]?.node.offset ?? secretComments(text, this.#known)[0]?.start;
  }

  #inJson(node: Node, name: string): JsonSecret[] {
    return secretsInJson(node, name, (text) => this.#readText(text));
  }

  #readText(text: string): Omit<JsonSecret, "node"> {
    const tree = treeOf(text);
    if (tree && secretComments(text, this.#known).length === 0) return this.#readJson(text, tree);
    const found = secretsInText(text, this.#known);
    return {
      masked: replaceStretches(text, found, MASK),
      values: found.map(({ start, end }) => text.slice(start, end)),
    };
  }

  #readJson(text: string, tree: Node): Omit<JsonSecret, "node"> {
    const found = this.#inJson(tree, "");
    return { masked: withMasks(text, found), values: found.flatMap(({ values }) => values) };
  }

  #scenarioText(text: string, tree: Node, harmless?: ReadonlySet<string>): Filtered<string> {
    const parts = partsOfScenario(tree).filter(
      ({ name, value, what }) => !harmless?.has(what) && this.#inJson(value, name).length > 0,
    );
    const comments = secretComments(text, this.#known);
    const cuts = cutsFor(text, new Set(parts.map(({ whole }) => whole)));
    const lines = new Lines(text);
    const names = [
      ...parts.map(({ what }) => what),
      ...comments.map(({ start }) => `The comment on line ${lines.lineAt(start)}`),
    ];
    return { kept: replaceStretches(text, [...cuts, ...comments], ""), leftOut: [...new Set(names)] };
  }
}

export interface Leaving {
  files: Map<string, string>;
  /** The files that stay behind as secret, and the parts cut from those that go. */
  leftOut: string[];
  /** What goes although it looks secret. */
  exposed: string[];
}

export function chosenByDefault(verdicts: FileVerdict[]): Set<string> {
  return new Set(verdicts.filter(({ shared }) => shared === "yes").map(({ path }) => path));
}

const cutsOf = ({ path, leftOut }: FileVerdict): string[] => leftOut.map((what) => `${what}, in ${path}`);
const lineOf = ({ path, secretLine }: FileVerdict): string[] =>
  secretLine ? [`${path}, from line ${secretLine}`] : [];

/** The files that go and the words about them come from here together, so that they cannot differ. */
export function leaving(
  verdicts: FileVerdict[],
  chosen: ReadonlySet<string> = chosenByDefault(verdicts),
): Leaving {
  const goes = ({ path, shared }: FileVerdict): boolean => shared !== "never" && chosen.has(path);
  const going = verdicts.filter(goes);
  const withheld = verdicts.filter((each) => !goes(each) && (each.shared === "never" || each.secretLine));
  return {
    files: new Map(going.map(({ path, kept }) => [path, kept])),
    leftOut: [...withheld.map(({ path }) => path), ...going.flatMap(cutsOf)],
    exposed: going.flatMap(lineOf),
  };
}

/** What looks secret in files that are kept whole, as in a backup. */
export function secretsHeld(verdicts: FileVerdict[]): string[] {
  return verdicts.flatMap((each) =>
    each.shared === "never" ? [each.path] : [...cutsOf(each), ...lineOf(each)],
  );
}
