// Controls for values. Each shows the code's value, and commits on Enter or when it is left.

import { type ComponentProps, type KeyboardEvent, type ReactNode, useState } from "react";
import type { JsonValue } from "../../core/graph/graph.ts";
import type { OptionInfo } from "../../sdk/options.ts";
import { tellWhyNot } from "../state/gestures.ts";
import { optionOf, textOfOption } from "./typed-values.ts";

type TextProps = Omit<ComponentProps<"input">, "value" | "ref"> & {
  value: string;
  /** It grows to show all of its text. Shift+Enter then adds a line. */
  multiline?: boolean;
  /** If it answers false or throws, the text stays, marked as refused, until it is changed or Escape is pressed. */
  onCommit(text: string): Promise<boolean>;
};

interface Draft {
  text: string;
  state: "typed" | "sent" | "refused";
}

export function TextField({ value, multiline, onCommit, className = "", ...rest }: TextProps): ReactNode {
  const [draft, setDraft] = useState<Draft>();
  const send = async (text: string): Promise<boolean> => text === value || onCommit(text);
  const commit = async (): Promise<void> => {
    if (!draft || draft.state === "sent") return;
    const sent: Draft = { ...draft, state: "sent" };
    setDraft(sent);
    const isTaken = await send(draft.text).catch(tellWhyNot);
    setDraft((now) => (now !== sent ? now : isTaken ? undefined : { ...sent, state: "refused" }));
  };
  const props = {
    className: `field ${className}`,
    value: draft?.text ?? value,
    spellCheck: false,
    onChange: ({ target }: { target: { value: string } }) => setDraft({ text: target.value, state: "typed" }),
    "aria-invalid": draft?.state === "refused",
    onBlur: () => draft?.state === "typed" && commit(),
    onKeyDown({ key, shiftKey, nativeEvent }: KeyboardEvent) {
      if (key === "Escape") setDraft(undefined);
      if (key !== "Enter" || nativeEvent.isComposing || (multiline && shiftKey)) return;
      nativeEvent.preventDefault();
      void commit();
    },
  };
  // The rows are for browsers without `field-sizing`.
  const rows = props.value.split("\n").reduce((sum, line) => sum + (Math.ceil(line.length / 70) || 1), 0);
  if (multiline) return <textarea {...(rest as ComponentProps<"textarea">)} rows={rows} {...props} />;
  return <input {...rest} {...props} />;
}

interface OptionProps {
  id: string;
  info: OptionInfo;
  value: JsonValue | undefined;
  /** `null` removes the option. */
  onSet(value: JsonValue): Promise<boolean>;
}

export function OptionControl({ id, info, value, onSet }: OptionProps): ReactNode {
  const text = textOfOption(info, value);
  const usual = textOfOption(info, info.default);
  const shared = { id, "aria-describedby": `${id}-help` };
  const commit = (typed: string): Promise<boolean> => onSet(optionOf(info, typed));
  if (info.type === "boolean") {
    const toggle = (on: boolean): unknown => onSet(on === info.default ? null : on);
    return (
      <input
        {...shared}
        type="checkbox"
        checked={Boolean(value ?? info.default)}
        onChange={(event) => toggle(event.target.checked)}
      />
    );
  }
  if (info.choices && info.type === "string") {
    return (
      <select
        {...shared}
        className={`field ${text ? "" : "muted"}`}
        value={text}
        onChange={(event) => commit(event.target.value)}
      >
        <option value="">{usual ? `${usual} (default)` : "none"}</option>
        {[...new Set([...info.choices, text])].filter(Boolean).map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    );
  }
  // The browser's own fields for dates and numbers report what they cannot read as empty.
  return (
    <TextField
      {...shared}
      inputMode={info.type === "number" || info.type === "seconds" ? "decimal" : undefined}
      className="mono"
      multiline={!["number", "seconds", "date"].includes(info.type)}
      placeholder={info.type === "date" ? "YYYY-MM-DD hh:mm" : usual}
      value={text}
      onCommit={commit}
    />
  );
}
