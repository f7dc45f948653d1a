import { DEFAULT_QUEUE } from "../../../sdk/package.ts";
import type { Draft } from "../../edits/draft.ts";
import { respellings } from "../../edits/follow-ids.ts";
import { declaredEdge } from "../../edits/queries.ts";
import type { StepType } from "../../edits/step.ts";
import type { PYTHON_STEPS } from "../../edits/support.ts";
import { type Attempts, type LanguageWriter, type Spellings, spellWith } from "../../edits/writer.ts";
import type { DeclaredEdge, HandlerInfo, Task } from "../../graph/graph.ts";
import { isPython } from "../../project/paths.ts";
import { pythonCodeReader } from "../code/reader.ts";
import { pythonText } from "../text.ts";
import { addCode } from "./add-code.ts";
import { drawEdge, swapEnd } from "./add-edge.ts";
import { callsOf } from "./calls.ts";
import { copyTask } from "./copy-task.ts";
import { addInput, removeInput, renameInput } from "./declared-inputs.ts";
import { addGroup, moveNodes } from "./groups.ts";
import { whyUnsafe } from "./guards.ts";
import { tidyImports } from "./imports.ts";
import { setLiteral, unwireInput, wireInput } from "./inputs.ts";
import { relabel } from "./labels.ts";
import { beyondAirflow } from "./limits.ts";
import { newDag } from "./new-dag.ts";
import { offersFor, type Signatures } from "./offers.ts";
import { setOption } from "./options.ts";
import { eraseEdge } from "./remove-edge.ts";
import { removeNodes } from "./remove-nodes.ts";
import { renameDag, renameNode, withLookUps } from "./rename.ts";
import { hasUnseenSiblings, singleOut } from "./single-out.ts";
import { skipEdge } from "./skip-edge.ts";
import { skipTasks } from "./skip-tasks.ts";
import { type ParsePython, PythonDraft } from "./syntax.ts";
import { declareTask, returnInput, spliceTask } from "./tasks.ts";
import { turnOf, turnOfDag } from "./turns.ts";
import { whyCycleElsewhere } from "./unseen-cycle.ts";
import { wrapLines } from "./wrap.ts";

function handlerFor({ evaluation, dagId }: Draft, id: string): HandlerInfo | undefined {
  return evaluation.handlers.find((handler) => handler.dagId === dagId && handler.taskId === id);
}

const orderEdge = ({ draft }: PythonDraft, from: string, to: string): DeclaredEdge | undefined =>
  declaredEdge(draft.dag, { from, to, kind: "order" });

const SPELLINGS: Spellings<(typeof PYTHON_STEPS)[number], PythonDraft> = {
  "add-order-edge": (source, { from, to, label }) => {
    const known = orderEdge(source, from, to);
    return known ? relabel(source, known, label) : drawEdge(source, from, to, label);
  },
  "remove-order-edge": (source, { from, to }) => eraseEdge(source, orderEdge(source, from, to)!),
  "move-order-edge": (source, { from, to, end, id }) =>
    swapEnd(source, orderEdge(source, from, to)!, end, id),
  "splice-task": (source, { task, from, to }) =>
    spliceTask(source, orderEdge(source, from, to)!, task.name, handlerFor(source.draft, task.id)),
  "bypass-task": (source, { id }) => removeNodes(source, [id], true),
  "remove-label": (source, { from, to }) => relabel(source, orderEdge(source, from, to)!, undefined),
  "add-data-edge": (source, { from, to, input }) => wireInput(source, source.draft.task(to)!, input, from),
  "remove-data-edge": (source, { to, input }) => unwireInput(source, source.draft.task(to)!, input),
  "set-literal": (source, { task, input, value }) =>
    setLiteral(source, source.draft.task(task)!, input, value),
  "add-input": (source, { task, input }) => addInput(source, source.draft.task(task)!, input),
  "rename-input": (source, { task, input, name }) =>
    renameInput(source, source.draft.task(task)!, input, name),
  "remove-input": (source, { task, input }) => removeInput(source, source.draft.task(task)!, input),
  "return-input": (source, { task, input }) => returnInput(source, source.draft.task(task)!, input),
  "redirect-picks": ({ draft }, { task, lost, heir }) => [
    {
      edits: respellings(draft, ({ role, by, id }) =>
        role === "pick" && by.dag === draft.dagId && by.task === task && id === lost ? heir : undefined,
      ),
    },
  ],
  "add-task": (source, { task, beside }) =>
    declareTask(
      source,
      task.name,
      task.group,
      handlerFor(source.draft, task.id),
      source.draft.task(beside ?? ""),
    ),
  "add-code": (source, step) => addCode(source, step),
  "copy-task": (source, { task, name }) => copyTask(source, source.draft.task(task)!, name),
  "rename-task": (source, { id, name }) =>
    withLookUps(source, [[id, { name }]], renameNode(source, source.draft.task(id)!, name)),
  "rename-group": (source, { id, name }) =>
    withLookUps(source, [[id, { name }]], renameNode(source, source.draft.group(id)!, name)),
  "remove-nodes": (source, { ids }) => removeNodes(source, ids),
  "add-group": addGroup,
  "move-nodes": (source, { ids, group }) =>
    withLookUps(
      source,
      ids.map((id) => [id, { parent: group }]),
      moveNodes(source, ids, group),
    ),
  "set-option": setOption,
  "new-dag": newDag,
  "rename-dag": (source, { id }) => renameDag(source, id),
  "single-out": (source, { task }) => singleOut(source, source.draft.task(task)!),
  "tidy-imports": tidyImports,
};

/** Nothing is offered for a task whose turn no test can tell. */
function inTurn(source: PythonDraft, id: string, spell: (task: Task, turn: string) => Attempts): Attempts {
  const task = source.draft.task(id)!;
  const [call] = callsOf(source, task);
  const turn = call && turnOf(source, [task], call);
  return turn ? spell(task, turn) : [];
}

const FOR_ONE_TURN: Partial<Spellings<StepType, PythonDraft>> = {
  "add-order-edge": (source, { from, to, label }) => {
    const known = orderEdge(source, from, to);
    if (known) return relabel(source, known, label, skipEdge);
    const turn = turnOfDag(source);
    return turn ? drawEdge(source, from, to, label, [turn]) : [];
  },
  "add-task": (source, { task: { id, name, group } }) => {
    const turn = turnOfDag(source);
    return turn ? declareTask(source, name, group, handlerFor(source.draft, id), undefined, turn) : [];
  },
  "add-code": (source, step) => {
    const turn = turnOfDag(source);
    return turn ? addCode(source, step, turn) : [];
  },
  "remove-order-edge": (source, { from, to }) => skipEdge(source, orderEdge(source, from, to)!),
  "remove-label": (source, { from, to }) =>
    relabel(source, orderEdge(source, from, to)!, undefined, skipEdge),
  "add-data-edge": (source, { from, to, input }) =>
    inTurn(source, to, (task, turn) => wireInput(source, task, input, from, turn)),
  "remove-nodes": (source, { ids }) => skipTasks(source, ids),
  "set-literal": (source, { task: id, input, value }) =>
    inTurn(source, id, (task, turn) => setLiteral(source, task, input, value, turn)),
};

export function pythonWriter(parse: ParsePython, signatures: Signatures): LanguageWriter {
  return {
    spell: (draft, step) => spellWith(SPELLINGS, new PythonDraft(draft, parse), step),
    spellForOneTurn: (draft, step) => spellWith(FOR_ONE_TURN, new PythonDraft(draft, parse), step),
    readCode: (draft) => pythonCodeReader(new PythonDraft(draft, parse)),
    offers: (draft) => offersFor(new PythonDraft(draft, parse), signatures),
    whyNot: beyondAirflow,
    whyUnsafe(draft, edits, next, steps) {
      const [before, after] = [new PythonDraft(draft, parse), new PythonDraft(next, parse)];
      return whyUnsafe(before, edits, after, steps) ?? whyCycleElsewhere(before, after, steps);
    },
    hasUnseenSiblings: (draft, task) => hasUnseenSiblings(new PythonDraft(draft, parse), draft.task(task)!),
    layOut: ({ files }, edits) => wrapLines(files, edits),
    countComments: ({ files }, path) =>
      isPython(path) ? pythonText(path, files.get(path) ?? "").comments.length : 0,
    newTaskOptions: (draft, id) => ({
      ...draft.dag.taskDefaults,
      ...(handlerFor(draft, id) && { queue: DEFAULT_QUEUE }),
    }),
  };
}
