import { formatCount } from "./limits.ts";

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export const quote = (name: string): string => `\`${name}\``;

/** Made when first needed, since a process's first use of `Intl` is slow. */
let lists: Intl.ListFormat | undefined;

export function listOf(names: string[]): string {
  const shown = names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names;
  lists ??= new Intl.ListFormat("en-GB");
  return lists.format(shown);
}

/** "1 h 5 min", "2.5 s". */
export function durationText(ms: number): string {
  const parts = [
    [Math.floor(ms / 86_400_000), "d"],
    [Math.floor(ms / 3_600_000) % 24, "h"],
    [Math.floor(ms / 60_000) % 60, "min"],
    [(ms % 60_000) / 1000, "s"],
  ];
  return parts.flatMap(([amount, unit]) => (amount ? `${amount} ${unit}` : [])).join(" ") || "0 s";
}
