// Runs the shown Dag for real, and writes such a run down as a test.

import { readDotenv } from "../../../core/project/dotenv.ts";
import { liveDag } from "../../../core/python/playable.ts";
import type { Scenario } from "../../../core/simulator/public/scenario.ts";
import { reportRun, Session } from "../../../core/simulator/public/session.ts";
import { listOf, plural } from "../../../core/words.ts";
import { commandById, execute } from "../../commands/commands.ts";
import { shownDag } from "../../commands/context.ts";
import { dagsToPlay } from "../../state/engine.ts";
import { useMachine } from "../../state/machine.ts";
import { notify } from "../../state/notices.ts";
import { askChoice } from "../../state/questions.ts";
import { useScenario } from "../../state/scenario.ts";
import { projectRequest, useDocuments, useGraph } from "../../state/workspace.ts";
import { pageProcesses } from "../page-player.ts";
import { player, useRun } from "../store.ts";
import { type RealProcesses, realProcesses } from "./processes.ts";

/** Of the latest real run. */
let latest: RealProcesses | undefined;

export async function runForReal(): Promise<void> {
  const { machine } = useMachine.getState();
  if (!machine) return;
  const { root, hasPython } = machine;
  const { id } = shownDag();
  const answer = await askChoice({
    title: `Run ${id} for real?`,
    message: `Its ${hasPython ? "tasks" : "TypeScript handlers"} leave the sandbox, and run as you in ${root}. What they do cannot be undone.`,
    details: [
      "They have your network, files and packages, .env, and the environment of the shell that started Dagwright. Requests are sent and databases are written to.",
      hasPython
        ? "Every operator does its real work, Bash commands too."
        : "Python tasks stay in the sandbox.",
      "Variables, Connections and pinned results are the scenario's. Its HTTP answers are not used.",
      "A retry or a Clear runs a task again, and a Dag that it triggers runs for real too.",
    ],
    choices: ["Run for real"],
  });
  const { playForReal } = await player();
  const now = useMachine.getState();
  if (answer === undefined || now.machine !== machine) return;
  if (!now.isSaved())
    return notify({
      tone: "error",
      message: "A real run reads the disk, and not all edits are saved there yet.",
    });
  const processes = realProcesses(machine, useScenario.getState().scenario);
  latest = processes;
  await playForReal(id, {
    playable: async (dags) => (hasPython ? dags.map(liveDag) : dags),
    startProcesses: () => (hasPython ? processes : pageProcesses(processes)),
  });
  const { session, inputs } = useRun.getState();
  if (!inputs?.isReal || !session?.atRest || session.view.runs().some(({ endDate }) => endDate === null))
    return;
  const perform = (): void => void execute(commandById("scenario.save"));
  notify({
    tone: "info",
    message: "The real run has ended.",
    action: { label: "Save it as a test", perform },
  });
}

/** The present run, which is a real one, as a scenario that replays it, with what to say of that. */
export async function recordRealRun(): Promise<{ scenario: Scenario; details: string[] }> {
  const { session, inputs } = useRun.getState();
  const { record } = await import("../../../core/share/recording/record.ts");
  const dags = await dagsToPlay(useGraph.getState().evaluation.dags, projectRequest());
  const { scenario, pinned, masked, unmet } = await record({
    source: session!.view,
    scenario: session!.exportScenario(),
    environment: { dotenv: readDotenv(useDocuments.getState().files), shell: latest!.shell },
    isPythonLive: useMachine.getState().machine!.hasPython,
    async replay(draft) {
      const processes = pageProcesses();
      try {
        const trial = new Session({ dags, start: [inputs!.dag.id], scenario: draft, processes });
        await trial.play();
        return trial.view.runs().map((run) => reportRun(trial.view, run));
      } finally {
        processes.dispose();
      }
    },
  });
  const details = [
    `It has ${plural(scenario.http!.length, "HTTP answer")}, and its replay ${unmet[0] ? `differs. ${unmet[0]}` : "passes."}`,
    pinned.length > 0 && `Pinned, and so not tested: ${listOf(pinned.map(({ taskId }) => taskId))}.`,
    masked.length > 0 && `Secrets are masked in: ${listOf(masked)}.`,
    "It holds the data that the tasks saw, so read it before you share it.",
  ];
  return { scenario, details: details.filter((each) => each !== false) };
}
