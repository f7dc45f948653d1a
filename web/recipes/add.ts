import { withSetUp } from "../../core/edits/recipes/set-up.ts";
import type { DagGraph } from "../../core/graph/graph.ts";
import { idIn } from "../../core/graph/id-in.ts";
import { lookUp, type Script, withScript } from "../../core/simulator/public/scenario.ts";
import { perform } from "../state/gestures.ts";
import { notify, useNotice } from "../state/notices.ts";
import { setScenario, useScenario } from "../state/scenario.ts";
import { goTo } from "../state/scene.ts";
import { presentDag, useDocuments, useGraph } from "../state/workspace.ts";
import type { AddIntent } from "./choices.ts";

const scriptOf = (dagId: string, task: string): Script | undefined =>
  lookUp(lookUp(useScenario.getState().scenario.dags, dagId)?.tasks, task);

/** A script for an absent task stops every run, so a pinned result goes with an undo and returns with a redo. */
function keepPinWithTask(dagId: string, task: string, pin: Script): void {
  const { opened } = useDocuments.getState();
  let wasThere = true;
  const stop = useGraph.subscribe(({ dags }) => {
    const isThere = dags.find(({ id }) => id === dagId)?.tasks.some(({ id }) => id === task) ?? wasThere;
    if (isThere === wasThere) return;
    const isUntouched = JSON.stringify(scriptOf(dagId, task)) === JSON.stringify(wasThere ? pin : undefined);
    if (useDocuments.getState().opened !== opened || !isUntouched) return stop();
    wasThere = isThere;
    setScenario(withScript(useScenario.getState().scenario, dagId, task, isThere ? pin : null));
  });
}

function setUp(dag: DagGraph, intent: AddIntent): void {
  const { scenario } = useScenario.getState();
  const next = intent.op === "add-recipe" ? withSetUp(scenario, dag, intent) : scenario;
  if (next === scenario) return;
  setScenario(next);
  const task = idIn(dag, intent.id, intent.group);
  const pin = next.dags !== scenario.dags && scriptOf(dag.id, task);
  if (pin) keepPinWithTask(dag.id, task, pin);
  const note = pin
    ? "The sandbox has no database, so the scenario pins an example result."
    : "The scenario has an example Connection and answer for it, so it runs at once.";
  const notice = useNotice.getState().notice!;
  notify({ ...notice, details: [...(notice.details ?? []), note] });
}

/** Performs the intent, gives the scenario what its first run needs, and shows the new task. */
export async function add(intent: AddIntent, dagId: string): Promise<boolean> {
  const known = new Set(presentDag()?.tasks.map(({ id }) => id));
  if (!(await perform(intent, dagId))) return false;
  const dag = presentDag()!;
  setUp(dag, intent);
  const made = dag.tasks.find(({ id }) => !known.has(id));
  if (made) goTo(made.id);
  return true;
}
