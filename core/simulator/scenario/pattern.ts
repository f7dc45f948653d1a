/** Each `wildcard` in the pattern stands for any text. Taking every piece at its first place never has to go back. */
export function fits(pattern: string, text: string, wildcard = "*"): boolean {
  if (!pattern.includes(wildcard)) return pattern === text;
  const pieces = pattern.split(wildcard);
  const [first, last] = [pieces.shift()!, pieces.pop()!];
  let at = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}
