import { useScenario } from "../state/scenario.ts";
import { onProjectOpened, useGraph } from "../state/workspace.ts";
import { drawBreakpoints, drawRun, drawWhatIfs } from "./overlay.ts";
import { removeBreakpoints, usePlayback } from "./playback.ts";
import { startOpeningRuns } from "./run-point.ts";
import { useRun } from "./store.ts";

function drawAll(): void {
  drawRun();
  drawWhatIfs();
  drawBreakpoints();
}

/** Keeps the canvas in step with runs, and opens a link's run. Call it once the first graph is drawn. */
export function startRuns(): void {
  drawAll();
  useRun.subscribe(drawRun);
  useRun.subscribe(drawWhatIfs);
  useScenario.subscribe(drawWhatIfs);
  usePlayback.subscribe(drawBreakpoints);
  useGraph.subscribe((now, before) => now.dag?.id !== before.dag?.id && drawAll());
  onProjectOpened(removeBreakpoints);
  startOpeningRuns();
}
