// Fitting names on cards. They are set in a monospace font, so their size follows from their text.

import { addUnder } from "../lists-by-key.ts";

/** In cells of a monospace font, where East Asian characters and emoji take two. */
export function textCells(text: string): number {
  let cells = text.length;
  for (let at = 0; at < text.length; at++) if (text.charCodeAt(at) >= 0x1100) cells++;
  return cells;
}

/** Cut in the middle, since long ids tend to differ at their ends. */
export function shorten(text: string, longest: number): string {
  if (text.length <= longest) return text;
  const half = (longest - 1) >> 1;
  return `${[...text.slice(0, longest)].slice(0, half).join("")}…${[...text.slice(-longest)].slice(-half).join("")}`;
}

/** How much is kept of each end of names that differ only in their middles. */
const KEPT_END = 8;

/** Shortens those of the names that are too long. Where two would then read alike, it keeps the part that differs. */
export function shortenApart(names: Iterable<string>, longest: number): Map<string, string> {
  const alike = new Map<string, string[]>();
  for (const name of new Set(names)) if (name.length > longest) addUnder(alike, shorten(name, longest), name);
  const titles = new Map<string, string>();
  const room = longest - 2 * (KEPT_END + 1);
  for (const [title, group] of alike) {
    if (group.length === 1 || room < KEPT_END) {
      for (const name of group) titles.set(name, title);
      continue;
    }
    const letters = group.map((name) => [...name]);
    const first = letters[0]!;
    const differsAt = (at: number): boolean => letters.some((each) => each.at(at) !== first.at(at));
    const from = Math.max(0, first.findIndex((_, at) => differsAt(at)) - KEPT_END);
    const fromEnd = Math.max(0, first.findIndex((_, at) => differsAt(-1 - at)) - KEPT_END);
    const middles = letters.map((each) =>
      each.slice(from, Math.max(from + 2 * KEPT_END, each.length - fromEnd)).join(""),
    );
    const shortened = shortenApart(middles, room);
    const [head, tail] = [first.slice(0, KEPT_END).join(""), first.slice(-KEPT_END).join("")];
    for (const [at, middle] of middles.entries())
      titles.set(group[at]!, `${head}…${shortened.get(middle) ?? middle}…${tail}`);
  }
  return titles;
}

/** A word with the marks after it. */
const WORD = /[\p{Lu}\p{N}]*[^\p{Lu}_.\- …]+[_.\- …]*|[^_.\- …]+[_.\- …]*|./gsu;
const LONGEST_WORD = 16;

/** In equal parts of at most `longest` characters. */
function sliced(word: string, longest: number): string[] {
  if (word.length <= longest) return [word];
  const letters = [...word];
  const count = Math.ceil(letters.length / longest);
  const size = Math.ceil(letters.length / count);
  return Array.from({ length: count }, (_, at) => letters.slice(at * size, (at + 1) * size).join(""));
}

/** Breaks a name between its words into at most `count` lines, the longest as short as it can be. */
export function breakName(name: string, count: number, longestWord = LONGEST_WORD): string[] {
  if (count < 2) return [name];
  const words = (name.match(WORD) ?? []).flatMap((word) => sliced(word, longestWord));
  for (let room = Math.ceil(textCells(name) / count); ; room++) {
    const lines = [""];
    for (const word of words) {
      const last = lines.length - 1;
      if (lines[last] && textCells(lines[last] + word) > room) lines.push(word);
      else lines[last] += word;
    }
    if (lines.length <= count) return lines;
  }
}

export const widestOf = (lines: string[]): number => Math.max(...lines.map(textCells));
