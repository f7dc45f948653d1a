import { DEFAULT_QUEUE } from "../../../sdk/package.ts";
import { isScript } from "../../project/resolve.ts";
import { merged } from "../compose.ts";
import { declaredEdge } from "../queries.ts";
import type { ChainStepType, StepType } from "../step.ts";
import { type LanguageWriter, type Spellings, spellWith } from "../writer.ts";
import { typescriptCodeReader } from "./code/reader.ts";
import { isDirective, withDirectivesKept } from "./directives.ts";
import { whyEdgeIsUnsafe } from "./guards/new-edge.ts";
import { hasUnseenSiblings } from "./guards/optional-ends.ts";
import { whyUnseenIsLost } from "./guards/unseen-code.ts";
import { whyCycleElsewhere } from "./guards/unseen-cycle.ts";
import { inlineHelper } from "./naming/inline.ts";
import { offersFor } from "./offers.ts";
import { reflowed } from "./reflow.ts";
import { ScriptDraft } from "./script-draft.ts";
import { beyondSdk } from "./sdk-limits.ts";
import { addCode } from "./steps/add-code.ts";
import { addTask, callTask, newTaskOptions } from "./steps/add-task.ts";
import {
  addBranchEdge,
  mayPick,
  pickACase,
  redirectPicks,
  removeBranchEdge,
  whyStillLookedUp,
} from "./steps/branches.ts";
import { copyTask } from "./steps/duplicate-task.ts";
import { addGroup, moveNodes } from "./steps/groups.ts";
import { addInput, returnInput, setInput } from "./steps/inputs.ts";
import { setLabel } from "./steps/labels.ts";
import { moveOrderEdge } from "./steps/move-order-edge.ts";
import { newDag } from "./steps/new-dag.ts";
import { rewordFunction, setOption } from "./steps/options.ts";
import { addOrderEdge, removeEdge } from "./steps/order-edges.ts";
import { removeNodes } from "./steps/remove-task.ts";
import { rename, renameDag } from "./steps/rename.ts";
import { renameInput } from "./steps/rename-input.ts";
import { singleOut } from "./steps/single-out.ts";
import { tidyImports } from "./steps/tidy-imports.ts";
import { unsetInput } from "./steps/unset-input.ts";

const SPELLINGS: Spellings<Exclude<StepType, ChainStepType>, ScriptDraft> = {
  "add-order-edge": (draft, step) =>
    declaredEdge(draft.dag, { ...step, kind: "order" }) ? setLabel(draft, step) : addOrderEdge(draft, step),
  "remove-order-edge": (draft, { from, to }) => removeEdge(draft, { from, to, kind: "order" }),
  "move-order-edge": moveOrderEdge,
  "remove-label": setLabel,
  "add-branch-edge": addBranchEdge,
  "remove-branch-edge": removeBranchEdge,
  "add-data-edge": (draft, { from, to, input, inputType }) =>
    setInput(draft, to, { name: input, kind: "task", from }, inputType),
  "remove-data-edge": (draft, { to, input }) => unsetInput(draft, to, input, false),
  "set-literal": (draft, { task, input, value, inputType }) =>
    setInput(draft, task, { name: input, kind: "literal", value }, inputType),
  "add-input": addInput,
  "rename-input": renameInput,
  "remove-input": (draft, { task, input }) => unsetInput(draft, task, input, true),
  "add-task": addTask,
  "add-decider": addTask,
  "add-operator": addTask,
  "add-code": addCode,
  "call-task": callTask,
  "copy-task": copyTask,
  "rename-task": rename,
  "rename-group": rename,
  "remove-nodes": removeNodes,
  "add-group": addGroup,
  "move-nodes": moveNodes,
  "set-option": setOption,
  "new-dag": newDag,
  "rename-dag": renameDag,
  "return-input": returnInput,
  "reword-function": rewordFunction,
  "redirect-picks": redirectPicks,
  "pick-a-case": pickACase,
  "write-out-call": (draft, { trace }) => [{ edits: inlineHelper(draft, trace) }],
  "single-out": singleOut,
  "tidy-imports": tidyImports,
};

/** They only swap names, which is no reason to break a line. */
const KEEP_LAYOUT: StepType[] = ["rename-task", "rename-group", "move-nodes"];

export const typescriptWriter: LanguageWriter = {
  spell: (draft, step) => spellWith(SPELLINGS, ScriptDraft.of(draft), step),
  // A directive goes when its line does.
  countComments: (draft, path) =>
    isScript(path)
      ? ScriptDraft.of(draft)
          .file(path)
          .comments.filter((each) => !isDirective(each)).length
      : 0,
  readCode: typescriptCodeReader,
  newTaskOptions,
  offers: (draft) => offersFor(ScriptDraft.of(draft)),
  newDagOptions: { queue: DEFAULT_QUEUE },
  whyNot: beyondSdk,
  whyUnsafe(draft, edits, next, steps) {
    const lost = whyUnseenIsLost(ScriptDraft.of(draft), edits, steps);
    const removed = steps.flatMap((step) => (step.type === "remove-nodes" ? step.ids : []));
    return (
      lost ??
      removed.map((id) => whyStillLookedUp(ScriptDraft.of(draft), id)).find(Boolean) ??
      steps.map((step) => whyEdgeIsUnsafe(ScriptDraft.of(next), step)).find(Boolean) ??
      whyCycleElsewhere(ScriptDraft.of(draft), ScriptDraft.of(next), steps)
    );
  },
  hasUnseenSiblings: (draft, task) => hasUnseenSiblings(ScriptDraft.of(draft), task),
  layOut(plain, written, steps) {
    const draft = ScriptDraft.of(plain);
    const edits = merged(withDirectivesKept(draft, written)) ?? written;
    return steps.every(({ type }) => KEEP_LAYOUT.includes(type)) ? edits : reflowed(draft, edits);
  },
  mayPick: (draft, decider, task) => mayPick(ScriptDraft.of(draft), decider, task),
};
