// The part of a long value that differs.

import { isSameValue } from "../graph/facts.ts";
import type { JsonValue } from "../graph/graph.ts";
import type { SettingChange } from "./compare.ts";

const CHARACTERS = { whole: 60, around: 24, middle: 100 };

/** The items that `others` has fewer of. */
export function linesOnlyIn<T>(some: T[], others: T[], textOf: (item: T) => string): T[] {
  const spare = new Map<string, number>();
  for (const text of others.map(textOf)) spare.set(text, (spare.get(text) ?? 0) + 1);
  return some.filter((item) => {
    const left = spare.get(textOf(item)) ?? 0;
    spare.set(textOf(item), left - 1);
    return left <= 0;
  });
}

/** Two texts without most of what they begin and end with alike. Texts of up to `whole` characters stay whole. */
export function whereTheyDiffer(before: string, after: string, whole = CHARACTERS.whole): [string, string] {
  const [old, now] = [[...before], [...after]];
  if (Math.max(old.length, now.length) <= whole) return [before, after];
  const shared = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shared && old[head] === now[head]) head++;
  while (head + tail < shared && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const cut = (all: string[]): string => {
    const [from, to] = [
      Math.max(0, head - CHARACTERS.around),
      all.length - Math.max(0, tail - CHARACTERS.around),
    ];
    const kept = all.slice(from, to);
    const half = CHARACTERS.middle / 2 + CHARACTERS.around;
    if (kept.length > 2 * half) kept.splice(half, kept.length - 2 * half, " … ");
    return (from > 0 ? "…" : "") + kept.join("") + (to < all.length ? "…" : "");
  };
  return [cut(old), cut(now)];
}

const isMap = (value: JsonValue | undefined): value is Record<string, JsonValue> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A change of a map, or of a long list that keeps its length, as the changes of its members. */
export function innermost(change: SettingChange): SettingChange[] {
  const { name, before, after } = change;
  const isLong = JSON.stringify([before, after]).length > 2 * CHARACTERS.whole;
  const member = (map: Record<string, JsonValue>, key: string) =>
    Object.hasOwn(map, key) ? map[key] : undefined;
  const members =
    isMap(before) && isMap(after)
      ? Object.keys({ ...before, ...after }).map((key) => ({
          name: `${name}.${key}`,
          before: member(before, key),
          after: member(after, key),
        }))
      : isLong && Array.isArray(before) && Array.isArray(after) && before.length === after.length
        ? before.map((item, at) => ({ name: `${name}[${at}]`, before: item, after: after[at] }))
        : undefined;
  return members?.filter((each) => !isSameValue(each.before, each.after)).flatMap(innermost) ?? [change];
}
