// How the simulator's words, times and values are put on the page.

import { type ReactNode, useState } from "react";
import { formatCount } from "../../core/limits.ts";
import type { Instance } from "../../core/runs/source.ts";
import { durationText } from "../../core/words.ts";

const LONGEST_SHOWN = 4_000;

/** Sets what stands between backticks as code. */
export function Sentence({ children }: { children: string }): ReactNode {
  const pieces = cut(children).split(/`([^`]*)`/);
  // biome-ignore lint/suspicious/noArrayIndexKey: the pieces have no identity but their place
  return pieces.map((piece, at) => (at % 2 ? <code key={at}>{piece}</code> : piece));
}

export function cut(text: string): string {
  const rest = text.length - LONGEST_SHOWN;
  return rest > 0
    ? `${text.slice(0, LONGEST_SHOWN)}… (${formatCount(rest)} more characters are not shown)`
    : text;
}

/** One line, which opens to the whole value. `children` go before it. */
export function Json({ value, children }: { value: unknown; children?: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const line = JSON.stringify(value) ?? "";
  const summary = (
    <>
      {children}
      <code className="clip">{line.slice(0, 300)}</code>
    </>
  );
  if (line.length < 30) return <div className="row json-line">{summary}</div>;
  return (
    <details className="json" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="row json-line">{summary}</summary>
      {isOpen && <pre>{cut(typeof value === "string" ? value : JSON.stringify(value, null, 2))}</pre>}
    </details>
  );
}

export function jsonFault(text: string): string | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch {
    return 'This is not JSON. Write a value such as 3, "text", [1, 2] or {"a": true}.';
  }
}

export function instanceName({ taskId, mapIndex }: Instance): string {
  return mapIndex < 0 ? taskId : `${taskId} [${mapIndex}]`;
}

/** `2027-01-05 15:00:00`, in UTC. */
export function dateText(time: number): string {
  return new Date(time).toISOString().slice(0, 19).replace("T", " ");
}

export const clockText = (time: number): string => dateText(time).slice(11);

/** The two largest units of a duration. Beside minutes, the seconds are whole. */
export function shortDuration(ms: number): string {
  return durationText(ms < 60_000 ? ms : ms - (ms % 1_000))
    .split(" ")
    .slice(0, 4)
    .join(" ");
}
