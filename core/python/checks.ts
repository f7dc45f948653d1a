// Checks of one Python Dag. Airflow refuses some things in Python that it lets pass in a bundle.

import { didYouMean, nearest } from "../../sdk/nearest.ts";
import { TRIGGER_RULES } from "../../sdk/options.ts";
import type { Check } from "../checks/check.ts";
import { checkDag } from "../checks/checks.ts";
import { neverScheduled } from "../checks/declarations.ts";
import { hiddenFailure } from "../checks/hidden-failure.ts";
import { missingInput } from "../checks/missing-input.ts";
import { neverRuns } from "../checks/never-runs.ts";
import { valueFault, valueFindings } from "../checks/option-values.ts";
import { scheduleError } from "../graph/cron.ts";
import type { DagGraph, Site } from "../graph/graph.ts";
import type { Problem } from "../graph/problem.ts";
import { topologyOf } from "../graph/topology.ts";
import type { Files } from "../project/project.ts";
import { isTriggerRule } from "../simulator/rules/trigger-rules.ts";
import { snakeCase } from "./names.ts";

function unknownRule(files: Files): Check {
  return {
    code: "unknown-trigger-rule",
    severity: "error",
    *find(dag, source) {
      for (const { id, options, declared } of dag.tasks) {
        const rule = options.triggerRule;
        if (typeof rule !== "string" || isTriggerRule(rule)) continue;
        const at = source.placeOf(declared);
        const text = files.get(at.file) ?? "";
        const start =
          Math.max(text.lastIndexOf(`"${rule}"`, at.end), text.lastIndexOf(`'${rule}'`, at.end)) + 1;
        const insert = nearest(rule.toLowerCase(), TRIGGER_RULES);
        const edit = start > 0 && insert && { file: at.file, start, end: start + rule.length, insert };
        yield {
          message: `"${rule}" is not a trigger rule, so Airflow refuses the Dag.${didYouMean(rule.toLowerCase(), TRIGGER_RULES)}`,
          at,
          task: id,
          fix: edit ? { title: `Change it to "${insert}"`, edits: [edit] } : undefined,
        };
      }
    },
  };
}

const invalidSchedule: Check = {
  code: "invalid-schedule",
  severity: "error",
  *find({ options: { schedule }, declared }, source) {
    const message = typeof schedule === "string" && scheduleError(schedule);
    if (message) yield { message, at: source.placeOf(declared) };
  },
};

const setupRule: Check = {
  code: "setup-rule",
  severity: "error",
  *find(dag, source) {
    const { tasks } = topologyOf(dag);
    for (const { from, to } of dag.edges) {
      const { options, teardown, declared } = tasks.get(to)!;
      if (!tasks.get(from)!.setup || teardown) continue;
      if ((options.triggerRule ?? "all_success") === "all_success") continue;
      const message = `"${to}" follows the setup task "${from}", so its trigger rule must be all_success.`;
      yield { message, at: source.placeOf(declared), task: to };
    }
  },
};

const missingArgument: Check = {
  code: "unwired-input",
  severity: "error",
  *find(dag, source) {
    for (const { id, inputs, declared, operator, mapped } of dag.tasks) {
      // Airflow compares a call with its function only where a decorated one is called.
      if (!operator!.type.startsWith("@") || (mapped && !mapped.group)) continue;
      for (const { name } of inputs.filter((input) => input.kind === "unwired" && !input.optional)) {
        const message = `Nothing is wired to input "${name}" of "${id}", so Airflow refuses the Dag.`;
        yield { message, at: source.placeOf(declared), task: id };
      }
    }
  },
};

const unsimulatedTimetable: Check = {
  code: "not-simulated",
  severity: "warning",
  *find({ timetable, planned, declared }, source) {
    if (timetable === undefined || planned) return;
    const message = `The timetable ${timetable} is not simulated: here the Dag runs only when triggered.`;
    yield { message, at: source.placeOf(declared) };
  },
};

/** Python's constructors refuse the other values that `refusedValue` knows. */
const senselessNumber: Check = {
  code: "invalid-option",
  severity: "warning",
  find: (dag, source) =>
    valueFindings(dag, source, (name, value, option) => {
      const fault =
        /^(?:maxActive|retries)/.test(name) && Number.isInteger(value) && valueFault(name, value, option);
      return fault ? { ...fault, name: snakeCase(name) } : undefined;
    }),
};

const WARNINGS = [
  senselessNumber,
  neverScheduled,
  unsimulatedTimetable,
  neverRuns,
  missingInput,
  hiddenFailure,
];

/** Each error is a reason for Airflow to refuse the Dag. */
export function checkPythonDag(dag: DagGraph, sites: Site[], files: Files): Problem[] {
  return checkDag(dag, sites, files, [unknownRule(files), invalidSchedule, setupRule, missingArgument]);
}

/** For a Dag that `checkPythonDag` has no error for. */
export function warnOfPythonDag(dag: DagGraph, sites: Site[], files: Files): Problem[] {
  return checkDag(dag, sites, files, WARNINGS);
}
