import type { Place } from "../source/source-error.ts";
import { apply } from "./apply.ts";
import type { Draft } from "./draft.ts";
import { followIds } from "./follow-ids.ts";
import { type Refusal, refuse } from "./outcome.ts";
import { touchesHandler } from "./proof/code-changed-by.ts";
import { newCycle } from "./proof/cycle.ts";
import { changesBetween } from "./proof/facts.ts";
import type { DagShape } from "./proof/shape.ts";
import { cycleRefusal } from "./proof/verdict.ts";
import { Search } from "./search.ts";
import { isCodeStep, type Step } from "./step.ts";
import { changesUnseenTasks, siteOfStep } from "./step-site.ts";
import { languageWriterOf } from "./writer.ts";

/** From this many steps on, they are first tried together in one run. */
const MANY_STEPS = 6;

/** At a shared site these only follow from the sharing: one id is declared twice, or a statement needs itself. */
const CAUSED_BY_SHARING = ["sdk-rejection", "order"];

export const ELSEWHERE_TOO = "The same goes for the tasks that this loop makes in other environments.";

/** Undefined once the work is done. */
export type MaybeRefused = Promise<Refusal | undefined>;

/**
 * An intent under way. `draft` only ever moves to text that a run has proved: each step is spelled, run and
 * compared before the next is looked at. A refusal leaves the steps before it taken, so whoever gets one
 * drops the plan, or works inside `keepIfExact`. Its places are in the text before any edit.
 */
export class Plan {
  draft: Draft;
  readonly notes: string[] = [];
  /** Set once a step has changed more than was asked: the code that it edits serves several things. */
  sharedAt: Place | undefined;
  /** See `ProvedEdit`. */
  touchesHandler = false;
  /** See `Goal`. */
  readonly #isForOneTurn: boolean;

  constructor(draft: Draft, isForOneTurn = false) {
    this.draft = draft;
    this.#isForOneTurn = isForOneTurn;
  }

  /** Takes the steps in order, skips those that hold already, and stops at the first refusal. */
  async take(...steps: Step[]): MaybeRefused {
    for (const step of steps) {
      const refusal = await this.#prove([step]);
      if (refusal && !(refusal.code === "shared-site" && (await this.#takeWrittenOut(step, refusal))))
        return refusal;
    }
    return undefined;
  }

  /** For steps that do not depend on each other. */
  async takeAll(steps: Step[]): MaybeRefused {
    if (steps.length >= MANY_STEPS && !(await this.#prove(steps))) return undefined;
    return this.take(...steps);
  }

  takeIfExact(step: Step): Promise<boolean> {
    return this.keepIfExact((trial) => trial.take(step));
  }

  /** Keeps what `work` does only if it succeeds with no other change. */
  async keepIfExact(work: (trial: Plan) => MaybeRefused): Promise<boolean> {
    const trial = new Plan(this.draft, this.#isForOneTurn);
    if ((await work(trial)) || trial.sharedAt) return false;
    this.adopt(trial);
    return true;
  }

  /** Takes over the work of a plan that began at this one's draft. */
  adopt({ draft, notes, sharedAt, touchesHandler }: Plan): void {
    this.draft = draft;
    this.notes.push(...notes);
    this.sharedAt ??= sharedAt;
    this.touchesHandler ||= touchesHandler;
  }

  /** The last resort for a task that a helper makes, when the helper cannot change even for all its calls. */
  #takeWrittenOut(step: Step, refusal: Refusal): Promise<boolean> {
    return this.keepIfExact(async (trial) => {
      await trial.take({ type: "write-out-call", trace: siteOfStep(this.draft, step) });
      return trial.draft === this.draft ? refusal : trial.take(step);
    });
  }

  /** Takes steps in one edit, which one run proves. */
  async #prove(asked: Step[]): MaybeRefused {
    const { draft } = this;
    let expected: DagShape = draft.dag;
    const steps = asked.filter((step) => {
      const earlier = expected;
      expected = apply(earlier, step);
      return expected !== earlier || isCodeStep(step);
    });
    const [first] = steps;
    if (!first) return undefined;
    const isNew = first.type === "new-dag";
    const before = isNew ? [] : [draft.dag];
    const language = languageWriterOf(draft, isNew ? first.language : undefined);
    const limit = steps.map((step) => language.whyNot?.(draft, step)).find(Boolean);
    if (limit) return limit;

    const trace = siteOfStep(draft, first);
    const sharedSite = trace.findLast((site) => draft.runs(site) > 1);
    const at = draft.placeOf(sharedSite === undefined ? trace : [sharedSite]);
    const changesGraph = !steps.every(isCodeStep);
    const cycle = changesGraph && newCycle(before[0], expected);
    if (cycle) return { ...cycleRefusal(cycle), at };

    const changes = changesGraph ? changesBetween(before, [expected]) : [];
    const search = new Search(
      { steps, changes, dagId: expected.id, isForOneTurn: this.#isForOneTurn },
      language,
    );
    await search.run(draft);
    const { best, reason, failure } = search;
    if (best) {
      this.draft = await followIds(draft, best.draft, first);
      this.notes.push(...best.notes);
      this.touchesHandler ||= touchesHandler(draft, best.draft, steps);
      const reachesUnseen = changesUnseenTasks(draft, best.draft, first);
      if (reachesUnseen) this.notes.push(ELSEWHERE_TOO);
      if (best.extras > 0 || reachesUnseen) this.sharedAt ??= at;
    }
    if (best || !(changesGraph || search.wasOffered)) return undefined;
    if (reason && !(sharedSite !== undefined && CAUSED_BY_SHARING.includes(reason.code)))
      return { ...reason, at: reason.at ?? at };
    if (sharedSite !== undefined) {
      const message = `This call runs ${draft.runs(sharedSite)} times, and no edit of it makes just this change. Change it in the code.`;
      return refuse("shared-site", message, at);
    }
    const message = `No edit of this code makes exactly this change. ${failure?.message ?? "Change it in the code."}`;
    return refuse("not-exact", message, at);
  }
}
