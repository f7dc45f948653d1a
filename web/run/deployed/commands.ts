import { Cloud, FlaskConical, History } from "lucide-react";
import type { Command } from "../../commands/command.ts";
import { useMachine } from "../../state/machine.ts";
import { shownRun } from "../store.ts";
import { isDeployedShown, useDeployed } from "./store.ts";

const section = "Run";

export const deployedCommands: Command[] = [
  {
    id: "deployed.show",
    title: "Show the runs in Airflow",
    section,
    icon: Cloud,
    applies: () => useMachine.getState().machine?.airflow !== undefined && !isDeployedShown(),
    perform: async () => (await import("./follow.ts")).showAirflow(),
  },
  {
    id: "deployed.leave",
    title: "Show the simulator's runs",
    section,
    icon: FlaskConical,
    applies: isDeployedShown,
    perform: async () => (await import("./follow.ts")).showSimulator(),
  },
  {
    id: "deployed.replay",
    title: "Replay here",
    section,
    icon: History,
    explanation: "Make this run the scenario, and play it on the code here. Nothing changes in Airflow.",
    applies: isDeployedShown,
    whyDisabled() {
      const [source, run] = [useDeployed.getState().visit?.source, shownRun()];
      return run && source?.instances(run.id).length ? undefined : "No run has been read from Airflow yet.";
    },
    async perform() {
      const [source, run] = [useDeployed.getState().visit!.source!, shownRun()!];
      await (await import("./replay.ts")).replayHere(source, run);
    },
  },
];
