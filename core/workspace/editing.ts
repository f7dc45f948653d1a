// From intent to text. An intent names tasks, not offsets, and is planned on the newest text alone.

import pLimit from "p-limit";
import { createStore } from "zustand/vanilla";
import type { Intent } from "../edits/intent.ts";
import type { Offer } from "../edits/offer.ts";
import type { EditOutcome } from "../edits/outcome.ts";
import type { OptionSource } from "../edits/typescript/option-sources.ts";
import type { EdgeTypes } from "../types/edge-types.ts";
import type { Documents } from "./documents.ts";
import type { EvaluatorOptions, OwnedEvaluator } from "./evaluator.ts";
import type { ReadOnlyStore } from "./store.ts";
import { type EditChecker, guardTypes } from "./type-guard.ts";

/** What a type checker found. It comes after the graph, and holds for the text `checked`. */
export interface TypeReport extends EdgeTypes {
  checked?: Map<string, string>;
}

/**
 * Requests take turns, so that they need no second worker. One whose `signal` is aborted before its turn is not
 * made. `dagId` is by default that of the Dag which is shown at the time of asking.
 */
export interface Editing {
  /** How many edits have been asked for and are not yet applied or refused. */
  pendingEdits: ReadOnlyStore<number>;
  typeReport: ReadOnlyStore<TypeReport>;
  /** What an intent would do to the present text. It changes nothing. */
  plan(intent: Intent, dagId?: string): Promise<EditOutcome>;
  /** The same, for a question that may be withdrawn. */
  preview(intent: Intent, signal: AbortSignal, dagId?: string): Promise<EditOutcome | undefined>;
  /** Whether it would be applied, at once or with `all`. Only such a fix is offered. */
  wouldApply(intent: Intent, signal: AbortSignal, dagId?: string): Promise<boolean>;
  /** Proves an intent and applies it as one undo step. Undefined if another project was opened meanwhile. */
  edit(intent: Intent, dagId?: string): Promise<EditOutcome | undefined>;
  /** What a Dag's new tasks can be made from. Empty while the code is paused or broken. */
  offers(dagId: string): Promise<Offer[]>;
  /** Where a task's or a Dag's options come from. Empty unless the graph is that of the present text. */
  optionSources(dagId: string, task: string | undefined, signal: AbortSignal): Promise<OptionSource[]>;
  /** A new input then gets the type of its upstream's result. What is left out of `report` stays. */
  reportTypes(report: Partial<TypeReport>): void;
  /** From now on, an edit that adds a type error is refused. Until then, a note says that types were not checked. */
  checkEditsWith(checker: EditChecker): void;
}

export function createEditing(
  { documents, applyChange }: Documents,
  { graph, status, isCurrent, caughtUp, projectRequest, publish }: OwnedEvaluator,
  { engine, onDemand }: EvaluatorOptions,
): Editing {
  const pendingEdits = createStore(() => 0);
  const typeReport = createStore<TypeReport>(() => ({ problems: [], tasks: [] }));
  const inTurn = pLimit(1);
  let checker: EditChecker | undefined;
  /** A drop mostly follows its own preview, which then need not run again. */
  let lastTrial: { files: Map<string, string>; question: string; outcome: EditOutcome } | undefined;

  const shownId = (): string | undefined => graph.getState().dag?.id;

  function withInputType<Kind extends Intent>(intent: Kind, dagId: string | undefined): Kind {
    if (intent.op === "batch")
      return { ...intent, intents: intent.intents.map((each) => withInputType(each, dagId)) };
    const { checked, tasks } = typeReport.getState();
    if (checked !== documents.getState().files) return intent;
    if (
      intent.op !== "connect" &&
      intent.op !== "to-data-edge" &&
      intent.op !== "insert-task" &&
      intent.op !== "move-edge"
    )
      return intent;
    const from = ("newFrom" in intent && intent.newFrom) || intent.from;
    return { ...intent, inputType: tasks.find(({ dag, task }) => dag === dagId && task === from)?.result };
  }

  /** Plans again for as long as the text changes under it. */
  async function prove(intent: Intent, dagId: string | undefined): Promise<EditOutcome> {
    const question = JSON.stringify([dagId, intent]);
    while (!status.getState().paused) {
      const { files } = documents.getState();
      if (lastTrial?.files === files && lastTrial.question === question) return lastTrial.outcome;
      const { fault } = graph.getState();
      if (!isCurrent() && !onDemand) await caughtUp();
      else if (isCurrent() && fault && intent.op !== "new-dag")
        return { ok: false, code: fault.code, message: `Fix the code first. ${fault.message}`, at: fault };
      else {
        const request = projectRequest();
        const shown = isCurrent() ? graph.getState().evaluation : undefined;
        const proved = await engine.edit(request, dagId, withInputType(intent, dagId));
        if (documents.getState().files !== files) continue;
        const outcome = await guardTypes(checker, proved, async () => shown ?? engine.evaluate(request));
        lastTrial = { files, question, outcome };
      }
    }
    return { ok: false, code: "paused", message: "An edit is proved by running the code, which is paused." };
  }

  const preview: Editing["preview"] = (intent, signal, dagId = shownId()) =>
    inTurn(async () => (signal.aborted ? undefined : prove(intent, dagId)));

  documents.subscribe(({ opened }, before) => {
    if (opened !== before.opened) typeReport.setState(typeReport.getInitialState(), true);
  });

  return {
    pendingEdits,
    typeReport,
    plan: (intent, dagId = shownId()) => inTurn(() => prove(intent, dagId)),
    preview,
    async wouldApply(intent, signal, dagId) {
      const outcome = await preview(intent, signal, dagId);
      return outcome !== undefined && (outcome.ok || outcome.changesWithAll !== undefined);
    },
    edit(intent, dagId = shownId()) {
      const { opened } = documents.getState();
      pendingEdits.setState((count) => count + 1);
      return inTurn(async () => {
        let outcome = await prove(intent, dagId);
        // The text may change even between a proof's end and this line.
        while (outcome.ok && lastTrial!.files !== documents.getState().files)
          outcome = await prove(intent, dagId);
        if (documents.getState().opened !== opened) return undefined;
        if (outcome.ok && outcome.edits.length > 0) {
          applyChange({ edits: outcome.edits }, "gesture");
          // The run that proved it is the next graph, so nothing is evaluated again.
          publish(outcome.evaluation);
        }
        return outcome;
      }).finally(() => pendingEdits.setState((count) => count - 1));
    },
    offers: (dagId) =>
      inTurn(async () => {
        if (status.getState().paused) return [];
        if (!onDemand) await caughtUp();
        return graph.getState().fault ? [] : engine.offers(projectRequest(), dagId);
      }),
    optionSources: (dagId, task, signal) =>
      inTurn(async () => {
        if (signal.aborted || status.getState().paused || !isCurrent() || graph.getState().fault) return [];
        return engine.optionSources(projectRequest(), dagId, task).catch(() => []);
      }),
    reportTypes: (report) => typeReport.setState(report),
    checkEditsWith(given) {
      checker = given;
      lastTrial = undefined;
    },
  };
}
