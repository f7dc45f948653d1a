import { isPython } from "../../core/project/paths.ts";
import type { ProcessCommand, ProcessReport, TaskProcesses } from "../../core/simulator/runtime.ts";

export interface DisposableProcesses extends TaskProcesses {
  dispose(): void;
}

/** Sends each try to the host of its language. */
export function byLanguage(scripts: DisposableProcesses, python: DisposableProcesses): DisposableProcesses {
  const pythonPids = new Set<number>();
  const isPythons = ({ pid }: ProcessCommand): boolean => pythonPids.has(pid);
  return {
    isSandboxed: scripts.isSandboxed && python.isSandboxed,
    async resume(commands) {
      for (const command of commands)
        if (command.type === "start" && isPython(command.entry)) pythonPids.add(command.pid);
      const ofScripts = await scripts.resume(commands.filter((command) => !isPythons(command)));
      const ofPython = await python.resume(commands.filter(isPythons));
      return commands.map((command): ProcessReport => (isPythons(command) ? ofPython : ofScripts).shift()!);
    },
    dispose() {
      scripts.dispose();
      python.dispose();
    },
  };
}
