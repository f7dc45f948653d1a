import type { PickItem } from "../state/questions.ts";

const FILLER = /^(?:a|an|the|my|to|how|do|i|change|set|edit)$/;

/** Lower is better. */
function rankOf({ label: shown, words = "" }: PickItem, text: string, typed: string[]): number | undefined {
  const label = shown.toLowerCase();
  if (label === text || label === `${text}…`) return 0;
  if (words?.split(", ").includes(typed.join(" "))) return 1;
  if (label.startsWith(text)) return 2;
  if (label.includes(text)) return 3;
  if (typed.every((word) => label.includes(word))) return 4;
  return words && typed.every((word) => label.includes(word) || ` ${words}`.includes(` ${word}`))
    ? 5
    : undefined;
}

/** The items that hold every word, in their label or at the start of a search word. The best come first. */
export function matching(items: PickItem[], query: string): PickItem[] {
  const text = query.trim().toLowerCase();
  if (text === "") return items;
  const all = text.split(/\s+/);
  const telling = all.filter((word) => !FILLER.test(word));
  const ranks: PickItem[][] = [[], [], [], [], [], []];
  for (const item of items) ranks[rankOf(item, text, telling.length > 0 ? telling : all) ?? -1]?.push(item);
  return ranks.flat();
}
