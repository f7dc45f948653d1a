import { DEFAULT_QUEUE } from "../../sdk/package.ts";
import { cronBeat } from "../simulator/schedule/beats.ts";
import { timetable } from "../simulator/schedule/timetable.ts";
import type { Check } from "./check.ts";
import { setOption } from "./fixes.ts";

export const unwiredInput: Check = {
  code: "unwired-input",
  severity: "error",
  *find(dag, source) {
    for (const task of dag.tasks) {
      const { id, inputs, called } = task;
      for (const input of inputs) {
        if (!called || input.kind !== "unwired" || input.optional) continue;
        const { name } = input;
        yield {
          message: `Nothing is wired to input "${name}" of "${id}".`,
          at: source.placeOf(called),
          task: id,
          fix: source.namesInput(task, name)
            ? undefined
            : { title: `Remove input "${name}"`, intent: { op: "remove-input", task: id, name } },
        };
      }
    }
  },
};

export const noQueue: Check = {
  code: "no-queue",
  severity: "warning",
  *find(dag, source) {
    if (dag.options.queue !== undefined || dag.tasks.every((task) => task.options.queue !== undefined))
      return;
    yield {
      message: `Dag "${dag.id}" sets no queue, so its tasks will not reach Node. Add queue: "${DEFAULT_QUEUE}".`,
      at: source.placeOf(dag.declared),
      fix: setOption(undefined, "queue", DEFAULT_QUEUE),
    };
  },
};

export const neverScheduled: Check = {
  code: "never-scheduled",
  severity: "warning",
  *find({ id, options, tasks, declared, loads, timeZone = "UTC", dataIntervals }, source) {
    const { schedule, startDate, endDate } = options;
    if (!loads || typeof schedule !== "string") return;
    const earliest = typeof startDate === "string" ? Date.parse(startDate) : Date.UTC(2020, 0);
    const hasRun = (latest: number | null): boolean =>
      timetable({ schedule, timeZone, dataIntervals, earliest, latest, catchup: true }).next(
        null,
        earliest,
      ) !== null;
    // With no start date Airflow begins at the present, so any tick may yet be run.
    const mayTick = (): boolean =>
      !startDate && !Number.isNaN(cronBeat(schedule, timeZone).step(earliest, 1));
    if (schedule === "@continuous" && !startDate && !tasks.some((task) => task.options.startDate)) {
      const message = `@continuous needs a start date, so Dag "${id}" is never scheduled.`;
      yield { message, at: source.placeOfKey(declared, "schedule") };
    } else if (!hasRun(null) && !mayTick()) {
      const message = `The schedule "${schedule}" matches no date, so Dag "${id}" is never scheduled.`;
      yield { message, at: source.placeOfKey(declared, "schedule") };
    } else if (startDate && typeof endDate === "string" && !hasRun(Date.parse(endDate))) {
      const message = `The schedule has no tick between startDate and endDate, so Dag "${id}" is never scheduled.`;
      yield { message, at: source.placeOfKey(declared, "endDate") };
    }
  },
};
