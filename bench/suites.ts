import type { Suite } from "./suite.ts";
import { suite as architecture } from "./suites/architecture.ts";
import { suite as canvas } from "./suites/canvas.ts";
import { suite as commands } from "./suites/commands.ts";
import { suite as edits } from "./suites/edits.ts";
import { suite as layout } from "./suites/layout.ts";
import { suite as ownPython } from "./suites/own-python.ts";
import { suite as project } from "./suites/project.ts";
import { suite as python } from "./suites/python.ts";
import { suite as repositories } from "./suites/repositories.ts";
import { suite as simulation } from "./suites/simulation.ts";
import { suite as typing } from "./suites/typing.ts";

export const suites: Suite[] = [
  typing,
  canvas,
  architecture,
  edits,
  layout,
  commands,
  simulation,
  python,
  ownPython,
  repositories,
  project,
];
