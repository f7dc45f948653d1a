import type { ProblemCode } from "../../graph/codes.ts";
import type { DagGraph, Evaluation } from "../../graph/graph.ts";
import { type Link, type LinkEnd, linksOf } from "../../graph/links.ts";
import type { Problem } from "../../graph/problem.ts";
import { topologyOf } from "../../graph/topology.ts";
import { placeOfTrace } from "../../graph/trace.ts";
import type { Mention } from "../../mentions/mention.ts";
import type { Files, Project } from "../../project/project.ts";
import { Lines } from "../../source/lines.ts";
import type { Place } from "../../source/source-error.ts";
import type { Span } from "../../source/text-edit.ts";

/** Findings of one check that may each cost a search of the text. The next ones show as these are mended. */
export const MOST_SEARCHED = 50;

/** A rule that needs more than one Dag's graph. Its cost must be linear in the links and mentions. */
export interface ProjectCheck {
  code: ProblemCode;
  find(project: SeenProject): Iterable<Omit<Problem, "code">>;
}

/** What a run has shown of a project. */
export class SeenProject {
  readonly evaluation: Evaluation;
  readonly files: Files;
  readonly dags: Map<string, DagGraph>;
  /** Those of `dags` that are surely as Airflow would see them. */
  readonly whole: Map<string, DagGraph>;
  readonly links: Link[];
  readonly mentions: Mention[];
  /** Only one file was run, so nothing can be said of what the others hold. */
  readonly isOneFile: boolean;

  constructor(evaluation: Evaluation, mentions: Mention[], { files, entry }: Project) {
    const { dags, problems, sites } = evaluation;
    const unsure = problems.filter(({ code }) => code === "incomplete-graph" || code === "duplicate-dag");
    const unsureDags = new Set(unsure.map(({ dag }) => dag));
    const unsureFiles = new Set(
      unsure.flatMap(({ dag, file, entries = [] }) => (dag === undefined ? [file, ...entries] : [])),
    );
    const isWhole = ({ id, entry, declared }: DagGraph): boolean =>
      !unsureDags.has(id) &&
      !unsureFiles.has(entry) &&
      !declared.some((site) => unsureFiles.has(sites[site]!.file));
    this.evaluation = evaluation;
    this.files = files;
    this.dags = new Map(dags.map((dag) => [dag.id, dag]));
    this.whole = new Map(dags.filter(isWhole).map((dag) => [dag.id, dag]));
    this.links = linksOf(dags);
    this.mentions = mentions;
    this.isOneFile = entry !== undefined;
  }

  /** Where a task of the project is declared, or else its Dag. */
  placeOf({ dag: id, task }: LinkEnd): Place & LinkEnd {
    const dag = this.dags.get(id)!;
    const { declared } = task === undefined ? dag : topologyOf(dag).tasks.get(task)!;
    return { ...placeOfTrace(this.evaluation.sites, declared, dag.entry), dag: id, task };
  }

  placeOfSpan({ file, start, end }: Span): Place {
    const line = new Lines(this.files.get(file) ?? "").lineAt(start);
    return { file, line, ...(end > start && { start, end }) };
  }
}
