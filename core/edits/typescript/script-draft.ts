import { cached, memoized } from "../../cached.ts";
import type { Evaluation, Site, Trace } from "../../graph/graph.ts";
import { type ParsedFile, parseFile } from "../../source/parse.ts";
import { groupByFile } from "../../source/text-edit.ts";
import { Draft } from "../draft.ts";
import { type Call, firstEndingAfter, type Spot, spotAt } from "./syntax/spot.ts";

interface Reading {
  files: Map<string, ParsedFile>;
  sites?: Map<string, Site>;
  sitesByEnd?: Map<string, Site[]>;
}

/** That of the last unedited draft, so that each preview during a drag parses only its trial text. */
let lastStart: { evaluation: Evaluation; reading: Reading } | undefined;

/** A draft with the syntax trees of its scripts, which are parsed when they are first read. */
export class ScriptDraft extends Draft {
  readonly #reading: Reading;

  static readonly of = memoized((draft: Draft): ScriptDraft => new ScriptDraft(draft));

  private constructor({ runner, files, trial, evaluation, dagId, edits, start }: Draft) {
    super(runner, files, trial, dagId, edits, start);
    this.#reading = lastStart?.evaluation === evaluation ? lastStart.reading : { files: new Map() };
    if (edits.length === 0) lastStart = { evaluation, reading: this.#reading };
  }

  file(path: string): ParsedFile {
    const { files } = this.#reading;
    return cached(files, path, () => parseFile(path, this.files.get(path) ?? ""));
  }

  spot(index: number): Spot {
    const site = this.evaluation.sites[index]!;
    return spotAt(this.file(site.file), site);
  }

  call(index: number): Call {
    return this.spot(index) as Call;
  }

  calls(trace: Trace): Call[] {
    return trace.map((index) => this.call(index));
  }

  /** Only a handler, or a call that takes part in declaring something, has a site. */
  siteAt({ file, node }: Spot): Site | undefined {
    this.#reading.sites ??= new Map(
      this.evaluation.sites.map((site) => [`${site.start}:${site.end}:${site.file}`, site]),
    );
    return this.#reading.sites.get(`${node.start}:${node.end}:${file.path}`);
  }

  /** Only code that took part in declaring something is known to have run. */
  hasRun({ file, node }: Spot): boolean {
    this.#reading.sitesByEnd ??= groupByFile(this.evaluation.sites.toSorted((a, b) => a.end - b.end));
    const sites = this.#reading.sitesByEnd.get(file.path) ?? [];
    for (
      let index = firstEndingAfter(sites, node.start!);
      sites[index] && sites[index]!.end <= node.end!;
      index++
    )
      if (sites[index]!.start >= node.start!) return true;
    return false;
  }

  isHandler(spot: Spot): boolean {
    return this.siteAt(spot)?.runs === 0;
  }
}
