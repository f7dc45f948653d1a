import { parseScenario } from "../../../core/simulator/public/scenario-reading.ts";
import { checkExpectations, reportRun, Session } from "../../../core/simulator/public/session.ts";
import { TaskGuest } from "../../../worker-sandbox/guest/task-guest.ts";
import { useDocuments, useGraph } from "../../state/workspace.ts";

/** Plays a scenario file's text on the open project from nothing, as `simulate --dag d` does. */
export async function replay(text) {
  const { dags } = useGraph.getState();
  const scenario = parseScenario(text, dags);
  const processes = new TaskGuest(useDocuments.getState().files);
  const session = new Session({ dags, start: ["d"], scenario, processes });
  await session.play();
  const runs = session.view.runs().map((run) => reportRun(session.view, run));
  const unmet = checkExpectations(scenario, runs).filter(({ met, dagId }) => !met && dagId === "d");
  return { session, runs, unmet: unmet.map(({ message }) => message) };
}
