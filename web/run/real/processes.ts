import type { RealReports } from "../../../core/share/folder-api.ts";
import type { Scenario } from "../../../core/simulator/public/scenario.ts";
import { variablesOf } from "../../../core/simulator/public/scenario-reading.ts";
import type { DisposableProcesses } from "../../../worker-sandbox/python/by-language.ts";
import type { Machine } from "../../state/machine.ts";

export interface RealProcesses extends DisposableProcesses {
  /** The variables of the command's shell whose values have shown in the run. */
  shell: Record<string, string>;
}

/** Task processes on the user's machine. None is started before the first try needs it. */
export function realProcesses({ ask, tell }: Machine, scenario: Scenario): RealProcesses {
  const shell = {};
  let started: Promise<{ run: string }> | undefined;
  let [run, isDisposed] = ["", false];
  const dispose = (): void => {
    isDisposed = true;
    removeEventListener("pagehide", dispose);
    if (run) tell("live-end", { run });
  };
  return {
    shell,
    dispose,
    async resume(all) {
      if (all.length === 0) return [];
      if (!isDisposed) {
        addEventListener("pagehide", dispose);
        started ??= ask("live-start", { env: scenario.env ?? {}, variables: variablesOf(scenario) });
        ({ run } = await started);
      }
      if (isDisposed) {
        dispose();
        throw new Error("The run was closed");
      }
      // They have a real disk.
      const commands = all.map(({ disk, ...command }) => command);
      const answer = await ask<RealReports>("live", { run, commands });
      Object.assign(shell, answer.shell);
      return answer.reports;
    },
  };
}
