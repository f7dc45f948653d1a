import { Lines } from "../../../core/source/lines.ts";

export interface Query {
  text: string;
  matchCase: boolean;
  wholeWord: boolean;
  isPattern: boolean;
}

export interface Match {
  line: number;
  start: number;
  end: number;
  /** The match, and a little of its line on either side. */
  preview: [before: string, match: string, after: string];
}

export interface Found {
  files: { path: string; matches: Match[] }[];
  /** The search stopped at `MOST_MATCHES`. */
  hasMore: boolean;
}

export const MOST_MATCHES = 5_000;
const SHOWN = { before: 14, match: 120, after: 120 };
const WORD_LETTER = /[\p{L}\p{M}\p{N}_]/u;
/** The end of a word that was cut, unless it is the word of the match. */
const BROKEN_WORD = /^[\p{L}\p{M}\p{N}_]+(?=[^\p{L}\p{M}\p{N}_])/u;

/** Throws a `SyntaxError` for a bad regular expression. */
function patternOf({ text, matchCase, isPattern }: Query): RegExp {
  const source = isPattern ? text : text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const flags = matchCase ? "gm" : "gmi";
  try {
    return new RegExp(source, `${flags}u`);
  } catch {
    // The Unicode syntax refuses common spellings, such as `\-` and `{{`.
    return new RegExp(source, flags);
  }
}

function previewOf(text: string, lineStart: number, start: number, end: number): Match["preview"] {
  const from = Math.max(lineStart, start - SHOWN.before);
  const isCut = /\S/.test(text.slice(Math.max(lineStart, from - 200), from));
  const firstLine = (part: string): string => /[^\r\n]*/.exec(part)![0];
  const match = firstLine(text.slice(start, Math.min(end, start + SHOWN.match)));
  const after = match.length === end - start ? firstLine(text.slice(end, end + SHOWN.after)) : "…";
  const near = text.slice(from, start);
  const isMidWord = isCut && WORD_LETTER.test(text[from - 1]!);
  const before = isMidWord ? near.replace(BROKEN_WORD, "") : near;
  return [(isCut ? "…" : "") + before.trimStart(), match, after];
}

function* matchesIn(stored: string, pattern: RegExp, wholeWord: boolean): Generator<Match> {
  // `^` is to match after a BOM.
  const bom = stored.startsWith("\uFEFF") ? 1 : 0;
  const text = stored.slice(bom);
  let lines: Lines | undefined;
  const joins = (at: number): boolean =>
    WORD_LETTER.test(text[at - 1] ?? "") && WORD_LETTER.test(text[at] ?? "");
  for (const { index: start, 0: found } of text.matchAll(pattern)) {
    const end = start + found.length;
    if (found === "" || (wholeWord && (joins(start) || joins(end)))) continue;
    lines ??= new Lines(text);
    const line = lines.lineAt(start);
    yield {
      line,
      start: start + bom,
      end: end + bom,
      preview: previewOf(text, lines.startOf(line), start, end),
    };
  }
}

/** Files come in the order of their paths. A pattern may take for ever, so call this in a worker. */
export function search(texts: Map<string, string>, query: Query): Found {
  const pattern = patternOf(query);
  const files: Found["files"] = [];
  let count = 0;
  for (const path of [...texts.keys()].sort()) {
    for (const match of matchesIn(texts.get(path)!, pattern, query.wholeWord)) {
      if (count++ === MOST_MATCHES) return { files, hasMore: true };
      if (files.at(-1)?.path !== path) files.push({ path, matches: [] });
      files.at(-1)!.matches.push(match);
    }
  }
  return { files, hasMore: false };
}
