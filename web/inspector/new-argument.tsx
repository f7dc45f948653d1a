import { type ReactNode, useState } from "react";
import type { Task } from "../../core/graph/graph.ts";
import { snakeCase } from "../../core/python/names.ts";
import { TASK_OPTIONS } from "../../sdk/options.ts";
import { perform, tellWhyNot } from "../state/gestures.ts";
import { literalOf } from "./typed-values.ts";

const takeFocus = (field: HTMLInputElement | null): void => field?.focus();

/** A row for an argument that an operator's call lacks. After a refusal it stays as it was typed. */
export function NewArgument({ task, onClose }: { task: Task; onClose(): void }): ReactNode {
  const [typedName, setName] = useState("");
  const [text, setText] = useState("");
  const add = async (): Promise<boolean> => {
    const typed = typedName.trim();
    const name = Object.keys(TASK_OPTIONS).find((option) => snakeCase(option) === typed) ?? typed;
    if (Object.hasOwn(task.operator!.arguments, name)) throw new Error(`${task.id} has ${name} already.`);
    return perform({ op: "set-option", task: task.id, name, value: literalOf(text, undefined) });
  };
  const field = { className: "field mono", required: true, spellCheck: false };
  return (
    <form
      className="new-argument"
      onKeyDown={({ key }) => key === "Escape" && onClose()}
      onSubmit={async (event) => {
        event.preventDefault();
        if (await add().catch(tellWhyNot)) onClose();
      }}
    >
      <input
        {...field}
        ref={takeFocus}
        aria-label="Name of the new argument"
        placeholder="Name"
        value={typedName}
        onChange={({ target }) => setName(target.value)}
      />
      <input
        {...field}
        aria-label="Value of the new argument"
        placeholder="Text, or a JSON value"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <button type="submit" className="button">
        Add
      </button>
    </form>
  );
}
