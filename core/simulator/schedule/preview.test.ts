import { expect, test } from "vitest";
import { dagsOf, NOW } from "../testing/play.ts";
import { isoDate } from "../time.ts";
import { describeSchedule, nextDue, previewSchedule } from "./preview.ts";
import { runsAt, timetableOf } from "./timetable.ts";

const preview = async (options, code = 'add("a");') =>
  previewSchedule((await dagsOf(code, options))[0], Date.parse(NOW), 2);

test.each([
  [undefined, "Only when triggered"],
  ["@daily", "At 00:00 (UTC)"],
  ["0 0 * * L5", "At 00:00, on the last Friday of the month (UTC)"],
  ["* * * * * */20", "Every 20 seconds (UTC)"],
  ["0 0 13 * 5", "At 00:00, on day 13 of the month; and also at 00:00, only on Friday (UTC)"],
  ["61 * * * *", "Not a valid schedule"],
])("%s in words", (schedule, words) => {
  expect(describeSchedule(schedule)).toBe(words);
});

test("a range may wrap round, and end at 0", async () => {
  const { upcoming } = await preview({ schedule: "0 0 31-0 * *" });
  expect(upcoming.map(isoDate)).toEqual(["2027-01-31T00:00:00Z", "2027-03-31T00:00:00Z"]);
});

test("a task's own start date counts", async () => {
  const { runs, notes } = await preview(
    { schedule: "@daily", catchup: true },
    'add("a", { startDate: new Date("2027-01-04") });',
  );
  expect(runs).toHaveLength(2);
  expect(notes[0]).toBe("catchup is on, so every tick since the start date gets a run.");
});

test("a long catchup is cut, and still has the right next run", async () => {
  const { runs, cut, next } = await preview({
    schedule: "* * * * *",
    catchup: true,
    startDate: "2000-01-01T00:00:00Z",
  });
  expect([runs.length, cut, isoDate(next)]).toEqual([10_000, true, "2027-01-05T15:01:00Z"]);
});

test("cron text that Airflow cannot read keeps the Dag from loading", async () => {
  await expect(preview({ schedule: "0 24 * * *" })).rejects.toThrow("hour 24 is not between 0 and 23");
});

test("the next run that is due is the one that a whole preview finds", async () => {
  const [plain] = await dagsOf('add("a");');
  const now = Date.parse(NOW) + 90_000;
  const timings = [
    { schedule: "15 6 * * 1" },
    { schedule: "@hourly" },
    { every: 25_200 },
    { schedule: "@once" },
    {},
  ];
  for (const { schedule, every } of timings)
    for (const startDate of ["2026-11-03T01:02:00Z", "2027-03-01T00:00:00Z"])
      for (const [catchup, dataIntervals] of [
        [false, false],
        [false, true],
        [true, false],
        [true, true],
      ]) {
        const dag = { ...plain, every, dataIntervals, options: { schedule, startDate, catchup } };
        const { next } = runsAt(timetableOf(dag), now);
        expect(nextDue(dag, now), JSON.stringify([dag.options, every, dataIntervals])).toBe(next?.end);
      }
});
