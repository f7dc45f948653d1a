// What a task's "What if" menu does.

import type { JsonValue, Task } from "../../../core/graph/graph.ts";
import { topologyOf } from "../../../core/graph/topology.ts";
import { lookUp, type Script, WHAT_IF, withScript } from "../../../core/simulator/public/scenario.ts";
import { checkScenario } from "../../../core/simulator/public/scenario-reading.ts";
import { plural } from "../../../core/words.ts";
import { shownDag } from "../../commands/context.ts";
import { askPick, askText } from "../../state/questions.ts";
import { useRunOverlay } from "../../state/run-overlay.ts";
import { useScenario } from "../../state/scenario.ts";
import { selectedTasks, useSelection } from "../../state/selection.ts";
import { player, selectedInstance, staleness } from "../store.ts";
import { jsonFault } from "../text.tsx";
import { changeScenario, replaceScenario } from "./change.ts";
import { withoutEntries } from "./entries.ts";
import { whatIfsOf, withWhatIfsFromStart } from "./saved-what-ifs.ts";
import { withSelection } from "./selection.ts";

function scriptOf(taskId: string): Script | undefined {
  return whatIfsOf(lookUp(useScenario.getState().scenario.dags, shownDag().id) ?? {}).get(taskId);
}

function setScript(script: Script, ids = selectedTasks().map(({ id }) => id)): Promise<void> {
  const dagId = shownDag().id;
  const tasks = Object.fromEntries(ids.map((id) => [id, script]));
  return changeScenario(
    (scenario) =>
      ids.reduce((all, id) => withScript(all, dagId, id, script), withWhatIfsFromStart(scenario, dagId, ids)),
    { op: "script", tasks },
  );
}

export const failOnce = (): Promise<void> => setScript(WHAT_IF.failOnce);
export const failAlways = (): Promise<void> => setScript(WHAT_IF.failAlways);
export const hang = (): Promise<void> => setScript(WHAT_IF.hang);

/** At once if the task is running; else during its first try. */
async function strike(op: "kill" | "sigterm", script: Script): Promise<void> {
  const row = selectedInstance();
  if (row?.state !== "running" || staleness()) return setScript(script);
  return (await player()).apply({ op, task: row.taskId, mapIndex: row.mapIndex });
}

export const killWorker = (): Promise<void> => strike("kill", WHAT_IF.killWorker);
export const sigterm = (): Promise<void> => strike("sigterm", WHAT_IF.sigterm);

export async function pickBranch(): Promise<void> {
  const { id, kind } = selectedTasks()[0]!;
  const branches = shownDag().edges.filter(({ from, side }) => from === id && side);
  const targets = (side: string): string =>
    branches
      .filter((edge) => edge.side === side)
      .map(({ to }) => to)
      .join(", ");
  const items =
    kind === "if"
      ? [
          { value: "true", label: "then", hint: targets("then") },
          { value: "false", label: "else", hint: targets("else") },
        ]
      : branches.map(({ to }) => ({ value: JSON.stringify(to), label: to }));
  const picked = await askPick({ title: `What ${id} chooses`, items });
  if (picked !== undefined) await setScript({ returns: JSON.parse(picked) }, [id]);
}

/** What is pinned for the task, or else what it returned in the shown run. */
function knownResult(taskId: string): JsonValue | undefined {
  const pinned = scriptOf(taskId)?.returns;
  return pinned === undefined ? useRunOverlay.getState().tasks?.get(taskId)?.value : pinned;
}

async function askForResult(taskId: string): Promise<JsonValue | undefined> {
  const text = await askText({
    title: `Pin the result of ${taskId}`,
    label: "Its result, as JSON. The handler is not run.",
    initial: JSON.stringify(knownResult(taskId) ?? null),
    accept: "Pin",
    fault: jsonFault,
  });
  return text === undefined ? undefined : JSON.parse(text);
}

/** Answers whether a result was pinned. */
export async function pinResult(taskId = selectedTasks()[0]!.id): Promise<boolean> {
  const returns = await askForResult(taskId);
  if (returns !== undefined) await setScript({ returns }, [taskId]);
  return returns !== undefined;
}

export async function setDuration(): Promise<void> {
  const ids = selectedTasks().map(({ id }) => id);
  const text = await askText({
    title: `Duration of ${ids.length === 1 ? ids[0] : plural(ids.length, "task")}`,
    label: "Seconds that a try takes, besides what it sleeps",
    initial: `${scriptOf(ids[0]!)?.seconds ?? 60}`,
    accept: "Set",
    fault(typed) {
      try {
        checkScenario(
          withScript({}, shownDag().id, ids[0]!, { seconds: typed.trim() ? Number(typed) : Number.NaN }),
        );
        return undefined;
      } catch {
        return "Give a number of seconds, from 0 up to ten years.";
      }
    },
  });
  if (text !== undefined) await setScript({ seconds: Number(text) }, ids);
}

export function forget(): Promise<void> {
  const [dagId, ids] = [shownDag().id, selectedTasks().map(({ id }) => id)];
  const paths = ids.map((id) => ["dags", dagId, "tasks", id]);
  return changeScenario((scenario) => withoutEntries(withWhatIfsFromStart(scenario, dagId, ids), paths));
}

function tasksInSelection(): Task[] {
  const dag = shownDag();
  const selected = new Set(useSelection.getState().nodes);
  for (const { id, parent } of dag.groups) if (parent !== null && selected.has(parent)) selected.add(id);
  return topologyOf(dag).order.filter(
    ({ id, group }) => selected.has(id) || (group !== null && selected.has(group)),
  );
}

/** Inputs from outside the selection keep their last values, and the user is asked for those that have none. */
export async function runSelection(): Promise<void> {
  const dagId = shownDag().id;
  const tasks = tasksInSelection();
  const only = new Set(tasks.map(({ id }) => id));
  const sources = tasks.flatMap(({ inputs }) =>
    inputs.flatMap((input) => (input.kind === "task" && !only.has(input.from) ? input.from : [])),
  );
  const unselected = withoutEntries(useScenario.getState().scenario, [["dags", dagId, "only"]]);
  // These tasks now start sooner than their saved what-ifs would come.
  const whole = withWhatIfsFromStart(unselected, dagId, [...only]);
  const inputs = new Map<string, JsonValue>();
  for (const id of new Set(sources)) {
    if (lookUp(lookUp(whole.dags, dagId)?.tasks, id)?.returns !== undefined) continue;
    const known = knownResult(id);
    const returns = known === undefined ? await askForResult(id) : known;
    if (returns === undefined) return;
    inputs.set(id, returns);
  }
  replaceScenario(
    withSelection(whole, dagId, [...only], Object.fromEntries(inputs)),
    `Only ${plural(only.size, "task")} will run, until you take that out of the scenario.`,
  );
  await (await player()).restart();
}
