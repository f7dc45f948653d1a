import { BOUNDS, SECOND } from "./config.ts";

export const toMs = (seconds: number): number => Math.round(seconds * SECOND);

/** Each try's messages spell the same few dates again and again. */
const recentDates = new Map<number, string>();

export function isoDate(time: number): string {
  let text = recentDates.get(time);
  if (text === undefined) {
    if (recentDates.size >= 64) recentDates.clear();
    text = new Date(Math.min(time, BOUNDS.lastMoment)).toISOString().replace(".000Z", "Z");
    recentDates.set(time, text);
  }
  return text;
}

/** As Python's `isoformat` writes it. Run ids and the retry hash are made from this text. */
export function pythonDate(time: number, separator = "T"): string {
  return isoDate(time)
    .replace(/(\.\d{3})Z/, "$1000Z")
    .replace("Z", "+00:00")
    .replace("T", separator);
}

/** The seconds in an ISO duration with no months, such as `PT30S`. */
export function durationSeconds(text: string): number {
  const units: Record<string, number> = { Y: 365 * 86_400, D: 86_400, H: 3_600, M: 60, S: 1 };
  let seconds = 0;
  for (const [, amount, unit] of text.matchAll(/([\d.]+)([YDHMS])/g))
    seconds += Number(amount) * units[unit!]!;
  return seconds;
}
