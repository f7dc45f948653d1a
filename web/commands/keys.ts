import type { Command } from "./command.ts";

const IS_MAC = /Mac|iPhone|iPad/.test(navigator.platform);

const KEY_NAMES: Record<string, string> = {
  $mod: IS_MAC ? "⌘" : "Ctrl",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
  Equal: "+",
  Minus: "−",
  Control: "Ctrl",
};

export function keyLabel(keys: string): string {
  const parts = keys
    .split("+")
    .map((key) => KEY_NAMES[key] ?? key.replace(/^(?:Key|Digit)?(.)$/, (_, one) => one.toUpperCase()));
  return parts.join("+");
}

export function titleWithKeys({ title, keys, explanation }: Command): string {
  return (keys?.[0] ? `${title} (${keyLabel(keys[0])})` : title) + (explanation ? `\n${explanation}` : "");
}
