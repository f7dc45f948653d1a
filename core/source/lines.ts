/** The index of the last of some rising offsets that is not past `offset`. */
export function lastStartUpTo(starts: readonly number[], offset: number): number {
  let low = 0;
  let high = starts.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (starts[middle]! <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The line end that is added to a text: its first. */
export const lineEndOf = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? "\n";

/** Converts between offsets and lines (from 1) in one text. */
export class Lines {
  readonly #starts = [0];

  constructor(text: string) {
    const lineEnd = /\r\n?|\n/g;
    while (lineEnd.test(text)) this.#starts.push(lineEnd.lastIndex);
  }

  get count(): number {
    return this.#starts.length;
  }

  startOf(line: number): number {
    return this.#starts[Math.min(Math.max(line, 1), this.count) - 1]!;
  }

  lineAt(offset: number): number {
    return lastStartUpTo(this.#starts, offset) + 1;
  }
}
