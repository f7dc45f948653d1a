import { parseScenario } from "../../../core/simulator/public/scenario-reading.ts";
import { checkExpectations, reportRun, Session } from "../../../core/simulator/public/session.ts";
import { TaskGuest } from "../../../worker-sandbox/guest/task-guest.ts";
import { useDocuments, useGraph } from "../../state/workspace.ts";

/** A session of the open project from nothing but a scenario's text, as `simulate --dag d` starts one. */
export function startReplay(text) {
  const { dags } = useGraph.getState();
  const processes = new TaskGuest(useDocuments.getState().files);
  return new Session({ dags, start: ["d"], scenario: parseScenario(text, dags), processes });
}

export async function replay(text) {
  const session = startReplay(text);
  await session.play();
  const runs = session.view.runs().map((run) => reportRun(session.view, run));
  const unmet = checkExpectations(parseScenario(text), runs).filter(({ met }) => !met);
  return { runs, unmet: unmet.map(({ message }) => message) };
}
