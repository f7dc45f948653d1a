import { Draft } from "../../core/edits/draft.ts";
import type { Intent } from "../../core/edits/intent.ts";
import type { Offer } from "../../core/edits/offer.ts";
import type { EditOutcome } from "../../core/edits/outcome.ts";
import { planEdit } from "../../core/edits/plan-edit.ts";
import type { Runner } from "../../core/edits/runner.ts";
import { tableWriter } from "../../core/edits/tables/writer.ts";
import { yamlFormat } from "../../core/edits/tables/yaml.ts";
import { jsonFormat, scriptFormat } from "../../core/edits/typescript/literals.ts";
import { type OptionSource, optionSources } from "../../core/edits/typescript/option-sources.ts";
import { ScriptDraft } from "../../core/edits/typescript/script-draft.ts";
import { typescriptWriter } from "../../core/edits/typescript/writer.ts";
import { languageWriterOf } from "../../core/edits/writer.ts";
import { findEntries } from "../../core/project/entries.ts";
import { isPython } from "../../core/project/paths.ts";
import { overlay } from "../../core/project/project.ts";
import { applyEdits } from "../../core/source/text-edit.ts";
import type { Conditions } from "./evaluate.ts";
import type { GuestProject } from "./graph-guest.ts";
import { entriesThatSee, filesThatName, uncompared } from "./other-entries.ts";
import { probe } from "./probe.ts";
import { recallOrRun } from "./recent-evaluations.ts";

export function runnerFor(project: GuestProject, conditions: Conditions): Runner {
  const { entry, python } = project;
  return {
    trial: (files) => recallOrRun({ ...project, files }, conditions),
    writers: {
      byLanguage: { typescript: typescriptWriter, ...(python && { python: python.writer }) },
      forAnyDag: [tableWriter([jsonFormat, yamlFormat, scriptFormat, ...(python ? [python.literals] : [])])],
    },
    entries: (files) => findEntries({ files, entry }),
    probe: (request) => probe(request, conditions),
  };
}

/** Given one entry, it plans again beside each other entry that the edit turns out to reach. */
export async function editProject(
  project: GuestProject,
  conditions: Conditions,
  dagId: string | undefined,
  intent: Intent,
): Promise<EditOutcome> {
  const { files, entry } = project;
  const alone = runnerFor(project, conditions);
  const before = (await alone.trial(files)).evaluation;
  let outcome = await planEdit(alone, files, dagId, intent);
  const beside: string[] = [];
  const naming = outcome.ok && entry !== undefined ? filesThatName(files, before, outcome.evaluation) : [];
  while (outcome.ok) {
    const reached = [...outcome.edits.map(({ file }) => file), ...naming];
    const more = entriesThatSee(project, reached).filter((path) => !beside.includes(path));
    if (more.length === 0) break;
    beside.push(...more);
    const id = dagId ?? before.dags[0]?.id;
    outcome = await planEdit(runnerFor({ ...project, beside }, conditions), files, id, intent);
  }
  if (!outcome.ok) return outcome;
  for (const path of naming.filter((each) => isPython(each) !== isPython(entry!)))
    outcome.notes.push(
      `${path} names this Dag, and its sensors and triggers were not followed. Give the folder for that.`,
    );
  const notes = [...outcome.notes, ...uncompared(project, beside, outcome)];
  if (beside.length === 0) return { ...outcome, notes };
  const edited = await alone.trial(overlay(files, applyEdits(files, outcome.edits)));
  return { ...outcome, notes, evaluation: await edited.complete() };
}

async function draftOf(project: GuestProject, conditions: Conditions, dagId: string): Promise<Draft> {
  const runner = runnerFor(project, conditions);
  return new Draft(runner, project.files, await runner.trial(project.files), dagId);
}

export async function findOffers(
  project: GuestProject,
  conditions: Conditions,
  dagId: string,
): Promise<Offer[]> {
  const draft = await draftOf(project, conditions, dagId);
  return languageWriterOf(draft)
    .offers(draft)
    .map(({ calls, ...offer }) => offer);
}

export async function findOptionSources(
  project: GuestProject,
  conditions: Conditions,
  dagId: string,
  taskId?: string,
): Promise<OptionSource[]> {
  return optionSources(ScriptDraft.of(await draftOf(project, conditions, dagId)), taskId);
}
