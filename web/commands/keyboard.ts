import { matchKeyBindingPress, parseKeybinding } from "tinykeys";
import type { Command } from "./command.ts";
import { allCommands, execute } from "./commands.ts";

export const EDITOR_INPUT = ".monaco-editor :is(.native-edit-context, .inputarea)";

function matches(event: KeyboardEvent, keys: string): boolean {
  // Which keys make a question mark depends on the keyboard.
  if (keys === "?") return event.key === "?";
  return matchKeyBindingPress(event, parseKeybinding(keys)[0]!);
}

function reaches({ scope, id }: Command, target: Element): boolean {
  if (target.closest("[role=dialog], [role=menu]")) return false;
  if (scope === "canvas") return target.matches(".canvas");
  const inEditor = target.matches(EDITOR_INPUT);
  const inField = !inEditor && target.matches("input, textarea, select");
  // A field has an undo of its own.
  if (scope === "everywhere") return !(inField && id.startsWith("history."));
  return !inEditor && !inField;
}

/** Listens ahead of the editor, whose own undo must not see the keys. */
export function listenForKeys(): void {
  const onKey = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    const bound = allCommands().filter(
      (command) =>
        command.keys?.some((keys) => matches(event, keys)) && reaches(command, event.target as Element),
    );
    const command = bound.find(({ applies }) => applies?.() !== false);
    if (!command) return;
    event.preventDefault();
    event.stopPropagation();
    void execute(command);
  };
  addEventListener("keydown", onKey, { capture: true });
}
