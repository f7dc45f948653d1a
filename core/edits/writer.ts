import type { CodeReader } from "../code/pieces.ts";
import type { Options } from "../graph/graph.ts";
import type { TextEdit } from "../source/text-edit.ts";
import type { Draft } from "./draft.ts";
import type { WritableOffer } from "./offer.ts";
import type { Refusal } from "./outcome.ts";
import type { Step, StepType } from "./step.ts";
import type { DagLanguage } from "./support.ts";

/** One way to write a step, as edits to the draft's text. */
export interface Rewrite {
  edits: TextEdit[];
  notes?: string[];
  /** It leaves the graphs as they are and makes the step possible, which is then spelled afresh. */
  prepares?: boolean;
  /** Not worth its size if the step can be offered for every run of a shared site instead. */
  isLastResort?: boolean;
  /** How many comments it removes because they belong to the nodes that go. No other may be lost. */
  ownComments?: number;
  /**
   * It changes a table that code reads, and has the table's layout. The code decides a new task's options,
   * an entry's comments go with it, and since it is a guess, its failure is no reason to refuse.
   */
  isInTable?: boolean;
}

export function preparation(edits: TextEdit[]): Rewrite {
  return { edits, prepares: true };
}

/** A refusal here gives the reason to show if no other attempt succeeds. */
export type Attempt = Rewrite | Refusal;
export type Attempts = AsyncIterable<Attempt> | Iterable<Attempt>;

/** For each type of step, the ways to write one, best first. `View` is the draft as the writer reads it. */
export type Spellings<Type extends StepType = StepType, View = Draft> = {
  [T in Type]: (draft: View, step: Step<T>) => Attempts;
};

/** Hands a step to its entry in a writer's table. One that the table lacks has no attempts. */
export function spellWith<View>(
  table: Partial<Spellings<StepType, View>>,
  draft: View,
  step: Step,
): Attempts {
  return table[step.type]?.(draft, step as never) ?? [];
}

/**
 * Offers ways to spell steps. It changes nothing and may guess, since each attempt is run and compared
 * with what `apply` says. It is never asked for a step that holds already, and is asked again, with the
 * newer draft, after a preparation. Attempts are read one at a time, so a costly one should come from a generator.
 */
export interface Writer {
  spell(draft: Draft, step: Step): Attempts;
  /** How many comments a file has, so that the proof sees one go. 0 for a file of another kind. */
  countComments(draft: Draft, path: string): number;
}

/** The writer of a language that Dags are declared in. It also says what that language allows and expects. */
export interface LanguageWriter extends Writer {
  /** Ways that put a condition in code that runs many times, so that the step changes one of its turns. */
  spellForOneTurn?(draft: Draft, step: Step): Attempts;
  /** The options that a new task of this id has. */
  newTaskOptions(draft: Draft, id: string): Options;
  newDagOptions?: Options;
  /** What the Dag's new tasks can be made from. */
  offers(draft: Draft): WritableOffer[];
  /** Reads what the tasks of this language do, so that the proof sees it change. */
  readCode(draft: Draft): CodeReader;
  /** Why the language cannot express a step, whoever spells it. */
  whyNot?(draft: Draft, step: Step): Refusal | undefined;
  /** The harm that a trial run cannot see in `edits`, which lead from `draft` to `next`, whoever wrote them. */
  whyUnsafe?(draft: Draft, edits: TextEdit[], next: Draft, steps: Step[]): Refusal | undefined;
  /** Whether a loop over the environment makes the task, so that elsewhere the same call may make others. */
  hasUnseenSiblings(draft: Draft, task: string): boolean;
  /** The edits of an attempt, with the line breaks that they call for. */
  layOut?(draft: Draft, edits: TextEdit[], steps: Step[]): TextEdit[];
  /** False only if the code of a switch surely never picks the task. */
  mayPick?(draft: Draft, decider: string, task: string): boolean;
}

export interface Writers {
  /** A sandbox has one for each language that it can run. */
  byLanguage: Partial<Record<DagLanguage, LanguageWriter>>;
  /** Asked first, for a Dag of any language. They offer nothing for a step that is not theirs. */
  forAnyDag: Writer[];
}

export function languageWriterOf(draft: Draft, language = draft.dag.language): LanguageWriter {
  return draft.runner.writers.byLanguage[language]!;
}
