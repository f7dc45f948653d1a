// After a step that changes ids, rewrites the strings that still hold the old ones, in either language.

import type { Task } from "../graph/graph.ts";
import { topologyOf } from "../graph/topology.ts";
import { type Mention, nameIn, respell } from "../mentions/mention.ts";
import { hasOtherUses, placeKey } from "../mentions/other-uses.ts";
import { isPackageFile } from "../project/resolve.ts";
import type { TextEdit } from "../source/text-edit.ts";
import { merged } from "./compose.ts";
import type { Draft } from "./draft.ts";
import { isRefusal } from "./outcome.ts";
import { strayCodeChange } from "./proof/code.ts";
import { mentionChanges, placementsOf, renamingOf } from "./proof/followed-ids.ts";
import { idsAfter } from "./proof/shape.ts";
import { judge } from "./proof/verdict.ts";
import type { Step } from "./step.ts";

/** Each is a run of the project. */
const MAX_TRIALS = 40;

/** A mention, by its place among those of a trial, which respelling keeps. */
interface Stale {
  index: number;
  wanted: string;
}

/** A string that a variable carries is respelled only if all that the variable does is among these mentions. */
function editsFor({ trial, files }: Draft, stale: Stale[]): (each: Stale) => TextEdit[] {
  const written = new Map(stale.map(({ index }) => [index, trial.mentions[index]!.written()]));
  const uses = [...written.values()].flatMap(({ through = [] }) => through);
  const known = new Set(uses.map(({ use }) => placeKey(use.file, use.start)));
  return ({ index, wanted }) => {
    const { spellings, through = [] } = written.get(index)!;
    const isShared = through.some((variable) => hasOtherUses(files, variable, known));
    const strings = isShared ? [] : spellings.filter(({ quote }) => !quote);
    return [...strings, ...spellings.filter(({ quote }) => quote)]
      .filter(({ file }) => !isPackageFile(file))
      .flatMap((spelling) => respell(spelling, wanted) ?? []);
  };
}

/** The likeliest edits that give some mentions the ids that they should have. A trial has yet to confirm them. */
export function respellings(draft: Draft, wantedBy: (mention: Mention) => string | undefined): TextEdit[] {
  const stale = draft.trial.mentions.flatMap((mention, index): Stale[] => {
    const wanted = wantedBy(mention);
    return wanted === undefined || wanted === nameIn(mention) ? [] : [{ index, wanted }];
  });
  const editsOf = editsFor(draft, stale);
  return stale.flatMap((each) => editsOf(each).slice(0, 1));
}

/** A stub is not whole without its `TaskHandler`, so those ids change in the step's own edit, and not after it. */
export function registrationEdits(draft: Draft, step: Step): TextEdit[] {
  if (draft.evaluation.handlers.length === 0) return [];
  const placements = placementsOf(step);
  const ids = placements && idsAfter(draft.dag, placements);
  const dagId = step.type === "rename-dag" ? step.id : undefined;
  return respellings(draft, ({ role, dag, id }) => {
    if (role !== "register" || dag !== draft.dagId) return undefined;
    return id === undefined ? dagId : ids?.get(id);
  });
}

/** The tasks whose mentions differ, which alone may have other code. */
function respelledTasks(before: Draft, after: Draft): Task[] {
  const dags = new Map(before.evaluation.dags.map((dag) => [dag.id, dag]));
  return before.trial.mentions.flatMap((mention, index) => {
    const dag =
      nameIn(mention) === nameIn(after.trial.mentions[index]!) ? undefined : dags.get(mention.by.dag);
    return (dag && topologyOf(dag).tasks.get(mention.by.task)) ?? [];
  });
}

/** What cannot be followed exactly is left as it is, and the check for unknown ids reports it. */
export async function followIds(before: Draft, after: Draft, taken: Step): Promise<Draft> {
  const indexes = new Map(after.trial.mentions.map((mention, index) => [mention, index]));
  const stale = mentionChanges(before, after, taken).flatMap(({ now, wanted }): Stale[] =>
    wanted !== undefined && nameIn(now) !== wanted ? [{ index: indexes.get(now)!, wanted }] : [],
  );
  if (stale.length === 0) return after;
  const goal = { steps: [], changes: [], dagId: after.dagId, follows: renamingOf(before, after, taken) };
  let draft = after;
  const isFollowed = ({ trial }: Draft, { index, wanted }: Stale): boolean =>
    nameIn(trial.mentions[index]!) === wanted;
  let editsOf = editsFor(draft, stale);

  let trials = MAX_TRIALS;
  const attempt = async (edits: TextEdit[] | undefined, meant: Stale[]): Promise<boolean> => {
    if (!edits?.length || trials-- <= 0) return false;
    const next = await draft.with(edits);
    const verdict = judge(draft, next, goal);
    const isExact =
      !isRefusal(verdict) &&
      verdict.extras.length === 0 &&
      next.trial.mentions.length === draft.trial.mentions.length &&
      meant.every((each) => isFollowed(next, each)) &&
      !strayCodeChange(draft, next, {
        steps: [],
        edits,
        extras: [],
        prepares: false,
        respelled: respelledTasks(draft, next),
      });
    if (!isExact) return false;
    draft = next;
    editsOf = editsFor(
      draft,
      stale.filter((each) => !isFollowed(draft, each)),
    );
    return true;
  };

  /** Nearly always, one run proves them all. Halving finds the few that need another spelling. */
  const follow = async (some: Stale[]): Promise<void> => {
    const left = some.filter((each) => !isFollowed(draft, each));
    if (left.length === 0 || trials <= 0) return;
    if (left.length === 1) {
      for (const edit of editsOf(left[0]!)) if (await attempt([edit], left)) return;
      return;
    }
    const firsts = left.map((each) => editsOf(each)[0]);
    const spelt = left.filter((_, at) => firsts[at]);
    if (await attempt(merged(firsts.flatMap((edit) => edit ?? [])), spelt)) return;
    await follow(spelt.slice(0, spelt.length >> 1));
    await follow(spelt.slice(spelt.length >> 1));
  };
  await follow(stale);
  return draft;
}
