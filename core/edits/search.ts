import { isPackageFile } from "../project/resolve.ts";
import { merged } from "./compose.ts";
import type { Draft } from "./draft.ts";
import { registrationEdits } from "./follow-ids.ts";
import { isRefusal, type Refusal, refuse } from "./outcome.ts";
import { strayCodeChange } from "./proof/code.ts";
import { type Goal, judge } from "./proof/verdict.ts";
import type { Step, StepType } from "./step.ts";
import type { Attempt, LanguageWriter, Rewrite } from "./writer.ts";

/** Bounds on the search for one step, each unit of which is a run of the project. */
const MAX_TRIALS = 40;
const MAX_PREPARATIONS = 10;

/** If a table can take one of these, the rest of what its row makes is offered too, and the loop gets no special case. */
const ABOUT_A_ROW: StepType[] = ["rename-task", "rename-group", "remove-nodes"];

interface Found {
  draft: Draft;
  notes: string[];
  /** How many changes came along that were not asked for. */
  extras: number;
}

/** Tries the writers' attempts at a goal in turn, until one is proved exact. */
export class Search {
  readonly #goal: Goal;
  readonly #language: LanguageWriter;
  #trials = MAX_TRIALS;
  /** Whether any writer had anything to say. */
  wasOffered = false;
  best: Found | undefined;
  /** A reason that a writer or a check gave, which says more than a failed trial. */
  reason: Refusal | undefined;
  failure: Refusal | undefined;

  constructor(goal: Goal, language: LanguageWriter) {
    this.#goal = goal;
    this.#language = language;
  }

  async run(draft: Draft, notes: string[] = [], depth = 0): Promise<void> {
    const { steps } = this.#goal;
    const attempts = steps.length > 1 ? this.#firstOfEach(draft, steps) : this.#attempts(draft, steps[0]!);
    for await (const attempt of attempts) {
      this.wasOffered = true;
      if (isRefusal(attempt)) this.reason ??= { ...attempt, at: attempt.at && draft.original(attempt.at) };
      else if (!(attempt.isLastResort && this.best)) await this.#try(draft, attempt, notes, depth);
      if (this.best?.extras === 0 || this.#trials <= 0) return;
    }
  }

  async *#attempts(draft: Draft, step: Step): AsyncIterable<Attempt> {
    for (const writer of draft.runner.writers.forAnyDag) yield* writer.spell(draft, step);
    if (!(this.best && ABOUT_A_ROW.includes(step.type))) yield* this.#language.spell(draft, step);
    if (this.#goal.isForOneTurn) yield* this.#language.spellForOneTurn?.(draft, step) ?? [];
  }

  /** Several steps at once, each written the first way that is offered. */
  async *#firstOfEach(draft: Draft, steps: Step[]): AsyncIterable<Attempt> {
    const rewrites: Rewrite[] = [];
    for (const step of steps) {
      for await (const attempt of this.#attempts(draft, step)) {
        if (isRefusal(attempt) || attempt.prepares) return;
        rewrites.push(attempt);
        break;
      }
    }
    yield {
      edits: rewrites.flatMap(({ edits }) => edits),
      notes: rewrites.flatMap(({ notes }) => notes ?? []),
      ownComments: rewrites.reduce((sum, { ownComments = 0 }) => sum + ownComments, 0),
      isInTable: rewrites.every(({ isInTable }) => isInTable),
    };
  }

  async #try(draft: Draft, attempt: Rewrite, earlierNotes: string[], depth: number): Promise<void> {
    const isFinal = attempt.edits.length > 0 && !attempt.prepares;
    const following = isFinal ? this.#goal.steps.flatMap((step) => registrationEdits(draft, step)) : [];
    const edits = merged([...attempt.edits, ...following]);
    if (!edits?.length) return;
    if (attempt.prepares && depth === MAX_PREPARATIONS) {
      this.reason ??= refuse(
        "too-large",
        "Too much code would have to move for this. Change it in the code.",
      );
      this.#trials = 0;
      return;
    }
    const foreign = edits.find(({ file }) => isPackageFile(file));
    if (foreign) {
      this.reason ??= refuse(
        "not-allowed",
        `That is written in ${foreign.file}, which belongs to an installed package.`,
      );
      return;
    }
    this.#trials--;
    const notes = [...earlierNotes, ...(attempt.notes ?? [])];
    const { ownComments, isInTable } = attempt;
    const laidOut = (!isInTable && this.#language.layOut?.(draft, edits, this.#goal.steps)) || edits;
    const next = await draft.with(laidOut, attempt.prepares ? draft.dagId : this.#goal.dagId);
    const verdict = judge(
      draft,
      next,
      attempt.prepares ? undefined : { ...this.#goal, ownComments, isInTable },
    );
    if (isRefusal(verdict)) {
      if (verdict.code === "not-exact" || attempt.prepares || isInTable) this.failure ??= verdict;
      else this.reason ??= verdict;
      return;
    }
    const { steps } = this.#goal;
    const { prepares = false } = attempt;
    const harm =
      this.#language.whyUnsafe?.(draft, edits, next, prepares ? [] : steps) ??
      strayCodeChange(draft, next, { steps, edits, prepares, extras: verdict.extras });
    if (harm) this.reason ??= { ...harm, at: harm.at && draft.original(harm.at) };
    else if (attempt.prepares) await this.run(next, notes, depth + 1);
    else if (!this.best || verdict.extras.length < this.best.extras) {
      this.best = { draft: next, notes, extras: verdict.extras.length };
    }
  }
}
