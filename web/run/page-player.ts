// Joins a player to the page: its stores, its sandbox, and what it shows of the player's news.

import { lookUp } from "../../core/simulator/public/scenario.ts";
import { browserTaskProcesses } from "../../worker-sandbox/browser/task-sandbox.ts";
import type { DisposableProcesses } from "../../worker-sandbox/python/by-language.ts";
import { dagsToPlay, pythonHost } from "../state/engine.ts";
import { notify } from "../state/notices.ts";
import { chooseDockTab, usePanels } from "../state/panels.ts";
import { setScenario, useScenario } from "../state/scenario.ts";
import { projectRequest, workspace } from "../state/workspace.ts";
import { askForHandler } from "./handlers.tsx";
import { drawAttentionTo, showInstance } from "./navigate.ts";
import { usePlayback } from "./playback.ts";
import type { News } from "./player/contract.ts";
import { createPlayer, type Player } from "./player/player.ts";
import { runWithoutHandlers } from "./scenario/change.ts";
import { withoutEntries } from "./scenario/entries.ts";
import { shownRun, showPlayer, showSection } from "./store.ts";

/** From this many tasks on, a run with real handlers takes more than a few seconds. */
const SLOW_TO_LOAD = 2_000;

const scenario = () => useScenario.getState().scenario;

function report(news: News): void {
  switch (news.kind) {
    case "started": {
      const { id, tasks } = news.dag;
      const { dock } = usePanels.getState();
      if (dock === "inspector" || dock === "problems") chooseDockTab("task");
      if (tasks.length < SLOW_TO_LOAD || lookUp(scenario().dags, id)?.skipHandlers) return;
      return notify({
        tone: "info",
        message: "Each try loads the whole Dag, as it does in Airflow, so this run takes a while.",
        action: { label: "Skip the handlers", perform: () => void runWithoutHandlers(id) },
      });
    }
    case "error":
      return notify({ tone: "error", message: news.message, at: news.at });
    case "scenario-misfit": {
      const paths = news.issues.map(({ path }) => path);
      return notify({
        tone: "error",
        message: "The scenario does not fit the code.",
        details: news.issues.map(({ message }) => message),
        action: { label: "Leave that out", perform: () => setScenario(withoutEntries(scenario(), paths)) },
      });
    }
    case "code-paused":
      return notify({
        tone: "info",
        message: "The code is paused. Choose Run the code on the canvas first.",
      });
    case "cleared-afresh":
      return notify({
        tone: "info",
        message: `The ${news.changed} has changed since that run, so all of it is played again.`,
      });
    case "only-handlers":
      return void askForHandler();
    case "breakpoint": {
      const { taskId, state } = news.instance;
      drawAttentionTo(news.instance);
      return notify({ tone: "info", message: `Paused at a breakpoint: ${taskId} is ${state}.` });
    }
    case "awaits-answer":
      return drawAttentionTo(news.instance, "Why");
    case "process-start":
      return showInstance(news.instance, "Lifecycle");
    case "never-starts":
      showSection("Why");
      return notify({ tone: "info", message: `${news.taskId} does not start in this run.` });
  }
}

/** The sandbox, or with `scripts` that host for TypeScript and the sandbox for Python. */
export function pageProcesses(
  scripts: DisposableProcesses = browserTaskProcesses(projectRequest().files),
): DisposableProcesses {
  return pythonHost()?.withPythonFrame(scripts, projectRequest().files) ?? scripts;
}

export function createPagePlayer(): Player {
  return createPlayer({
    workspace,
    scenario,
    setScenario,
    playback: usePlayback.getState,
    shownRun,
    playable: (dags) => dagsToPlay(dags, projectRequest()),
    startProcesses: pageProcesses,
    onChange: showPlayer,
    report,
  });
}
