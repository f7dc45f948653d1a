import type { Survey, Surveyor, SurveyRequest } from "../../core/code/survey.ts";
import type { Draft } from "../../core/edits/draft.ts";
import type { Intent } from "../../core/edits/intent.ts";
import type { Offer } from "../../core/edits/offer.ts";
import type { EditOutcome } from "../../core/edits/outcome.ts";
import type { Trial } from "../../core/edits/runner.ts";
import type { Format } from "../../core/edits/tables/values.ts";
import type { OptionSource } from "../../core/edits/typescript/option-sources.ts";
import type { LanguageWriter } from "../../core/edits/writer.ts";
import { type Files, receivedFiles } from "../../core/project/project.ts";
import type { EngineRequest, Reading } from "../../core/workspace/engine.ts";
import { encodeEvaluation, type WireEvaluation } from "../wire/encode.ts";
import { type FileChanges, withFileChanges } from "../wire/file-changes.ts";
import { type ProjectToRun, Unfinished } from "./entry-runs.ts";
import type { Conditions } from "./evaluate.ts";
import { forTheUser } from "./for-the-user.ts";
import { withSignsOfLife } from "./progress.ts";
import { forgetRunsOf, recallOrRun, runChanged } from "./recent-evaluations.ts";

export interface SandboxRequest extends EngineRequest {
  /** Leaves out the checks that cannot keep a Dag from loading, and the fixes. */
  withoutChecks?: boolean;
}

/** A request whose files are given by how they differ from those of the worker's previous request. */
export interface SentRequest extends Omit<SandboxRequest, "files"> {
  changes: FileChanges;
  /** See `ProjectToRun`. */
  stopped?: Record<string, string>;
  /** For `evaluate`: runs the entry `first` alone, and answers with its Dags and nothing else. */
  isGlance?: boolean;
  /** For `evaluate`: once running entries has taken this long, it answers only with how far it has come. */
  sliceMs?: number;
}

/** What a worker that has Python adds to evaluating and editing. */
export interface PythonSide {
  trial(project: ProjectToRun, conditions: Conditions): Promise<Trial>;
  writer: LanguageWriter;
  literals: Format;
  surveyor(draft: Draft): Surveyor;
}

export interface GuestProject extends ProjectToRun {
  python?: PythonSide;
}

/** What a worker exposes. It serves one request at a time. */
export interface GraphGuest {
  evaluate(request: SentRequest): Promise<WireEvaluation | Reading>;
  edit(request: SentRequest, dagId: string | undefined, intent: Intent): Promise<EditOutcome<WireEvaluation>>;
  optionSources(request: SentRequest, dagId: string, taskId?: string): Promise<OptionSource[]>;
  offers(request: SentRequest, dagId: string): Promise<Offer[]>;
  survey(request: SentRequest, asked: SurveyRequest): Promise<Survey>;
}

export function createGraphGuest(disk?: Files, python?: PythonSide): GraphGuest {
  let files = new Map<string, string>();
  function projectOf({ changes, entry, first, stopped }: SentRequest): GuestProject {
    files = withFileChanges(files, changes);
    for (const [path, splice] of changes) if (!splice) forgetRunsOf(path);
    return { files: withSignsOfLife(receivedFiles(files, disk)), entry, first, stopped, python };
  }
  return {
    async evaluate(request) {
      const project = projectOf(request);
      const { conditions, isGlance, sliceMs, withoutChecks } = request;
      if (isGlance) {
        const { dags } = (await runChanged({ ...project, only: project.first }, conditions)).evaluation;
        return encodeEvaluation({ dags, handlers: [], sites: [], problems: [], failedEntries: [] });
      }
      try {
        const until = sliceMs === undefined ? undefined : performance.now() + sliceMs;
        const trial = await recallOrRun({ ...project, until }, conditions);
        return encodeEvaluation(
          forTheUser(withoutChecks ? trial.evaluation : await trial.complete(), project),
        );
      } catch (error) {
        if (error instanceof Unfinished) return error.reading;
        throw error;
      }
    },
    async edit(request, dagId, intent) {
      const { editProject } = await import("./edit.ts");
      const project = projectOf(request);
      const outcome = await editProject(project, request.conditions, dagId, intent);
      return outcome.ok
        ? { ...outcome, evaluation: encodeEvaluation(forTheUser(outcome.evaluation, project)) }
        : outcome;
    },
    async optionSources(request, dagId, taskId) {
      const { findOptionSources } = await import("./edit.ts");
      return findOptionSources(projectOf(request), request.conditions, dagId, taskId);
    },
    async offers(request, dagId) {
      const { findOffers } = await import("./edit.ts");
      return findOffers(projectOf(request), request.conditions, dagId);
    },
    async survey(request, asked) {
      const { surveyProject } = await import("./survey.ts");
      return surveyProject(projectOf(request), request.conditions, asked);
    },
  };
}
