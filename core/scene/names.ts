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

const SHORTEST_APART = 6;

/** For names that share both ends: the part between, with as much round it as there is room for. */
function middlesOf(names: string[], longest: number): string[] {
  const letters = names.map((name) => [...name]);
  const first = letters[0]!;
  const sharedFrom = (place: (at: number) => number): number => {
    const at = first.findIndex((_, at) => letters.some((each) => each.at(place(at)) !== first.at(place(at))));
    return at < 0 ? first.length : at;
  };
  const lengths = letters.map(({ length }) => length);
  const head = sharedFrom((at) => at);
  const tail = Math.min(
    sharedFrom((at) => -1 - at),
    Math.min(...lengths) - head,
  );
  const room = longest - 2;
  const context = Math.max(0, room - (Math.max(...lengths) - head - tail)) >> 1;
  const [from, fromEnd] = [Math.max(0, head - context), Math.max(0, tail - context)];
  const middles = letters.map((each) => each.slice(from, each.length - fromEnd).join(""));
  const shortened = room > SHORTEST_APART ? shortenApart(middles, room) : undefined;
  return middles.map(
    (middle) => `${from ? "…" : ""}${shortened?.get(middle) ?? middle}${fromEnd ? "…" : ""}`,
  );
}

/** Shortens those of the names that are too long. Where two would then read alike, it keeps the part that differs. */
export function shortenApart(names: Iterable<string>, longest: number): Map<string, string> {
  const alike = new Map<string, string[]>();
  for (const name of new Set(names)) if (name.length > longest) addUnder(alike, shorten(name, longest), name);
  const namesByTitle = new Map<string, string[]>();
  for (const [title, group] of alike) {
    const titles = group.length === 1 ? [title] : middlesOf(group, longest);
    for (const [at, name] of group.entries()) addUnder(namesByTitle, titles[at]!, name);
  }
  const titles = new Map<string, string>();
  const stillAlike: string[] = [];
  for (const [title, group] of namesByTitle)
    group.length === 1 ? titles.set(group[0]!, title) : stillAlike.push(...group);
  if (stillAlike.length === 0) return titles;
  // They get more room, and in the end stay whole.
  for (const [name, title] of shortenApart(stillAlike, longest + 4))
    if (!namesByTitle.has(title)) titles.set(name, title);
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

function broken(name: string, count: number, longestWord: number): string[] {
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

/** A keystroke may make every task anew, but changes few of their names. */
const known = new Map<string, { count: number; longestWord: number; lines: string[] }>();
const MOST_KNOWN = 20_000;

/** Breaks a name between its words into at most `count` lines, the longest as short as it can be. */
export function breakName(name: string, count: number, longestWord = LONGEST_WORD): string[] {
  if (count < 2) return [name];
  const old = known.get(name);
  if (old?.count === count && old.longestWord === longestWord) return old.lines;
  if (known.size >= MOST_KNOWN) known.clear();
  const lines = broken(name, count, longestWord);
  known.set(name, { count, longestWord, lines });
  return lines;
}

export const widestOf = (lines: string[]): number =>
  lines.reduce((most, line) => Math.max(most, textCells(line)), 0);
