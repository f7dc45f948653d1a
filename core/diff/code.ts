// What differs in the code of two versions, as places and lines for a reviewer.

import { type CodeOf, compareCode } from "../code/compare-code.ts";
import type { Survey, SurveyedCode, SurveyedPart } from "../code/survey.ts";
import { type Files, unlessUnreadable } from "../project/project.ts";
import type { Mark } from "../scene/marks.ts";
import { Lines } from "../source/lines.ts";
import type { Span } from "../source/text-edit.ts";
import { linesOnlyIn } from "./excerpts.ts";

/** One function, value or file that a task or Dag uses, and that is not as it was. */
export interface CodeDifference {
  /** As the code names it, or the path of a file. */
  name: string;
  /** It is `added` or `removed` where only one version uses it. */
  status: Mark;
  /** Set where it is reached through an argument, such as a callback. */
  argument?: string;
  /** Of the first line that differs. */
  file: string;
  line: number;
  /** The lines that only one version has. */
  removed: string[];
  added: string[];
}

export interface SurveyedVersion {
  files: Files;
  survey: Survey;
}

type Code = CodeOf<SurveyedPart>;
type Line = { file: string; line: number; text: string };

const NO_CODE: Code = { parts: [], wiring: "", unfollowed: [] };
const isFile = ({ name, file }: SurveyedPart): boolean => name === file;

/** It keeps the line breaks. */
const withoutDocstrings = (text: string): string =>
  text.replace(
    /^([ \t]*(?:(?:async )?def |class |\)).*:\s*\n[ \t]*)("""|''')[\s\S]*?\2/gm,
    (all, head: string) => head + all.slice(head.length).replace(/.+/g, ""),
  );

class Side {
  readonly #version: SurveyedVersion;
  readonly #owners: Map<string, SurveyedCode[]>;
  readonly #texts = new Map<string, { lines: Lines; rows: string[] }>();

  constructor(version: SurveyedVersion) {
    this.#version = version;
    this.#owners = new Map(
      version.survey.owners.map(({ dag, task, code }) => [JSON.stringify([dag, task]), code]),
    );
  }

  /** By argument. The body has none. */
  codeOf(dag: string, task: string | undefined): Map<string | undefined, Code> {
    const { parts } = this.#version.survey;
    const all = this.#owners.get(JSON.stringify([dag, task])) ?? [];
    return new Map(
      all.map((code) => [code.argument, { ...code, parts: code.parts.flatMap((at) => parts[at] ?? []) }]),
    );
  }

  has(path: string): boolean {
    return unlessUnreadable(() => this.#version.files.get(path)) !== undefined;
  }

  /** The whole lines that some spans touch, each once. */
  linesOf(spans: Span[]): Line[] {
    const found = new Map<string, Line>();
    for (const { file, start, end } of spans) {
      if (!this.#texts.has(file)) {
        const text = unlessUnreadable(() => this.#version.files.get(file)) ?? "";
        this.#texts.set(file, { lines: new Lines(text), rows: withoutDocstrings(text).split(/\r\n?|\n/) });
      }
      const { lines, rows } = this.#texts.get(file)!;
      for (let line = lines.lineAt(start), last = lines.lineAt(end); line <= last; line++)
        found.set(`${line} ${file}`, { file, line, text: rows[line - 1]?.trim() ?? "" });
    }
    return [...found.values()].filter(({ text }) => text !== "");
  }
}

export class CodeComparer {
  /** The files in which a difference was found. */
  readonly explained = new Set<string>();
  /** The code that differs, and the way to it, in the old version and in the new. */
  readonly differing = [new Set<Span>(), new Set<Span>()];
  readonly #before: Side;
  readonly #after: Side;
  readonly #changed: ReadonlySet<string>;
  readonly #known = new Map<string, CodeDifference>();

  constructor(before: SurveyedVersion, after: SurveyedVersion, changedFiles: ReadonlySet<string>) {
    this.#before = new Side(before);
    this.#after = new Side(after);
    this.#changed = changedFiles;
  }

  /** Equal for tasks with the same body, and empty for one with none. */
  bodyOf(side: "before" | "after", dag: string, task: string): string {
    const body = (side === "before" ? this.#before : this.#after).codeOf(dag, task).get(undefined);
    return (body ?? NO_CODE).parts.map(({ fingerprint }) => fingerprint).join();
  }

  /** Of a task, or of the Dag, by the old and new ids. `told` are the arguments whose new value is told already. */
  differences([oldDag, dag]: string[], [from, to]: (string | undefined)[], told: string[]): CodeDifference[] {
    const [olds, news] = [this.#before.codeOf(oldDag!, from), this.#after.codeOf(dag!, to)];
    const found = new Map<string, CodeDifference>();
    for (const argument of new Set([...news.keys(), ...olds.keys()])) {
      // A value that both versions hold whole is a fact, and so is one that only one of them has to read code for.
      const isTold = argument !== undefined && argument !== "params" && told.includes(argument);
      const [old, now] = [olds.get(argument) ?? NO_CODE, news.get(argument) ?? NO_CODE];
      const differing = compareCode(old, now).differing.filter((part) => !this.#isIgnored(part));
      for (const part of differing) {
        const difference = this.#describe(part, old, now, differing);
        const key = JSON.stringify([difference.removed, difference.added]);
        if (!isTold && !found.has(key))
          found.set(key, { ...difference, argument: isFile(part) ? undefined : argument });
      }
    }
    // A part that only holds another, or a name for it, has no lines of its own to show.
    const all = [...found.values()];
    const shown = all.filter(({ removed, added }) => removed.length + added.length > 0);
    return shown.length > 0 ? shown : all;
  }

  /** Git has no old version of a file that it ignores. */
  #isIgnored(part: SurveyedPart): boolean {
    return isFile(part) && !this.#changed.has(part.file) && !this.#before.has(part.file);
  }

  #describe(part: SurveyedPart, old: Code, now: Code, differing: SurveyedPart[]): CodeDifference {
    const isAlike = (other: SurveyedPart): boolean => other.name === part.name && other.file === part.file;
    const own = (code: Code, other: Code): SurveyedPart[] => {
      const theirs = new Set(other.parts.map(({ fingerprint }) => fingerprint));
      const alike = code.parts.filter(isAlike);
      const changed = alike.filter(({ fingerprint }) => !theirs.has(fingerprint));
      return changed.length > 0 || differing.length > 1 ? changed : alike;
    };
    const [olds, news] = [own(old, now), own(now, old)];
    const status = olds.length === 0 ? "added" : news.length === 0 ? "removed" : "changed";
    // A constant counts as written in place, so its line is among those on the way.
    const spans = [olds, news].map((parts) =>
      parts.flatMap((each) => (status === "changed" ? [each, ...each.via] : each)),
    );
    for (const { file } of status === "changed" ? [] : part.via) this.explained.add(file);
    for (const [at, parts] of [olds, news].entries())
      for (const span of parts.flatMap((each) => [each, ...each.via])) this.differing[at]!.add(span);
    const key = JSON.stringify(spans);
    if (!this.#known.has(key)) {
      const [before, after] = [this.#before.linesOf(spans[0]!), this.#after.linesOf(spans[1]!)];
      const isCode = ({ text }: Line): boolean => isFile(part) || !/^(?:#|\/[/*]|\*)/.test(text);
      const only = (some: Line[], others: Line[]): Line[] =>
        linesOnlyIn(some, others, ({ text }) => text).filter((line) => isCode(line) && this.#mayDiffer(line));
      const [removed, added] = [only(before, after), only(after, before)];
      const { file, line } = added[0] ?? removed[0] ?? after[0] ?? before[0] ?? { file: part.file, line: 1 };
      for (const each of [part, ...removed, ...added]) this.explained.add(each.file);
      const texts = (lines: Line[]): string[] => lines.map(({ text }) => text);
      this.#known.set(key, {
        name: part.name,
        status,
        file,
        line,
        removed: texts(removed),
        added: texts(added),
      });
    }
    return this.#known.get(key)!;
  }

  /** Code that a task begins to use may have been there all along. */
  #mayDiffer({ file }: Line): boolean {
    return this.#changed.has(file) || !this.#before.has(file) || !this.#after.has(file);
  }
}
