import { Lines, lineEndOf } from "../source/lines.ts";
import type { Place } from "../source/source-error.ts";
import type { Position } from "./records.ts";

const STRING_OR_COMMENT =
  /#[^\r\n]*|"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''|"(?:\\[\s\S]|[^\\"\r\n])*"|'(?:\\[\s\S]|[^\\'\r\n])*'/g;

/** One Python file, and the way from Python's positions to offsets in it. */
export class PythonText {
  readonly path: string;
  readonly text: string;
  readonly lines: Lines;
  #code: string | undefined;

  constructor(path: string, text: string) {
    this.path = path;
    this.text = text;
    this.lines = new Lines(text);
  }

  /** The text with its comments and the insides of its strings blanked, so that a search finds only code. */
  get code(): string {
    this.#code ??= this.text.replace(STRING_OR_COMMENT, (found) =>
      found[0] === "#" ? " ".repeat(found.length) : `"${" ".repeat(found.length - 2)}"`,
    );
    return this.#code;
  }

  get comments(): { start: number; text: string }[] {
    const found = [...this.text.matchAll(STRING_OR_COMMENT)].filter(([text]) => text[0] === "#");
    return found.map(({ index, 0: text }) => ({ start: index, text }));
  }

  get lineEnd(): string {
    return lineEndOf(this.text);
  }

  spanOf([line, column, endLine, endColumn]: Position): { start: number; end: number } {
    return {
      start:
        column === null
          ? this.#start(line) + this.indentAt(this.#start(line)).length
          : this.#offset(line, column),
      end: endColumn === null ? this.endOfLineAt(this.#start(endLine)) : this.#offset(endLine, endColumn),
    };
  }

  placeOf(start: number, end: number): Place {
    return { file: this.path, line: this.lines.lineAt(start), start, end };
  }

  startOfLineAt(offset: number): number {
    return this.#start(this.lines.lineAt(offset));
  }

  /** Before the line's break. */
  endOfLineAt(offset: number): number {
    const rest = /[^\r\n]*/y;
    rest.lastIndex = offset;
    rest.test(this.text);
    return rest.lastIndex;
  }

  indentAt(offset: number): string {
    const indent = /[ \t]*/y;
    indent.lastIndex = this.startOfLineAt(offset);
    return indent.exec(this.text)![0];
  }

  #start(line: number): number {
    return line === 1 && this.text[0] === "\uFEFF" ? 1 : this.lines.startOf(line);
  }

  #offset(line: number, column: number): number {
    let offset = this.#start(line);
    for (let bytes = 0; bytes < column; offset++) {
      const unit = this.text.charCodeAt(offset);
      // Each half of a surrogate pair stands for two of its four bytes.
      bytes += unit < 0x80 ? 1 : unit < 0x800 || (unit >= 0xd800 && unit < 0xe000) ? 2 : 3;
    }
    return offset;
  }
}

const latest = new Map<string, PythonText>();

export function pythonText(path: string, text = ""): PythonText {
  if (latest.get(path)?.text !== text) latest.set(path, new PythonText(path, text));
  return latest.get(path)!;
}
