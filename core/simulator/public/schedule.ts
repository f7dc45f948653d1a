// A schedule in words, and the runs that it makes.

export { describeTiming, nextDue, previewSchedule, type SchedulePreview } from "../schedule/preview.ts";
export { hasTimetable } from "../schedule/timetable.ts";
export { isoDate } from "../time.ts";
