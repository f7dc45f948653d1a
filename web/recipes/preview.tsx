// The very edit that a form would make, planned and proved as it is filled in.

import { structuredPatch } from "diff";
import { type ReactNode, useEffect, useState } from "react";
import type { TextEdit } from "../../core/source/text-edit.ts";
import { applyEdits } from "../../core/source/text-edit.ts";
import { useDocuments, workspace } from "../state/workspace.ts";
import type { AddIntent } from "./choices.ts";

const PAUSE_MS = 200;

interface Hunk {
  place: string;
  /** Each starts with `+`, `-` or a space. */
  lines: string[];
}

/** The code stays while a newer intent is planned or refused, so that nothing jumps. */
export interface Planned {
  hunks: Hunk[];
  isStale: boolean;
  fault?: string;
}

function hunksOf(edits: TextEdit[]): Hunk[] {
  const { files } = useDocuments.getState();
  return [...applyEdits(files, edits)].flatMap(([path, text]) =>
    structuredPatch(path, path, files.get(path) ?? "", text, "", "", { context: 1 }).hunks.map(
      ({ newStart, lines }) => ({
        place: `${path}:${newStart}`,
        lines: lines.filter((line) => line[0] !== "\\"),
      }),
    ),
  );
}

export function usePreview(intent: AddIntent | Error, dagId: string): Planned {
  const [last, setLast] = useState<{ intent?: AddIntent; hunks: Hunk[]; fault?: string }>({ hunks: [] });
  useEffect(() => {
    if (intent instanceof Error) return;
    const asking = new AbortController();
    const timer = setTimeout(async () => {
      const outcome = await workspace.preview(intent, asking.signal, dagId);
      if (!outcome || asking.signal.aborted) return;
      if (outcome.ok) setLast({ intent, hunks: hunksOf(outcome.edits) });
      else setLast(({ hunks }) => ({ intent, hunks, fault: outcome.message }));
    }, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      asking.abort();
    };
  }, [intent, dagId]);
  const fault = intent instanceof Error ? intent.message : last.intent === intent ? last.fault : undefined;
  return { hunks: last.hunks, fault, isStale: last.intent !== intent || fault !== undefined };
}

/** The task comes after its imports and helpers, and is what matters most. */
function showEnd(element: HTMLElement | null): void {
  element?.parentElement?.scrollTo({ top: element.offsetTop });
}

export function Preview({ preview: { hunks, isStale, fault } }: { preview: Planned }): ReactNode {
  return (
    <div className="add-preview">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <section aria-label="The code that will be written" aria-busy={isStale} tabIndex={0}>
        {hunks.map(({ place, lines }, at) => (
          <div key={place} ref={at === hunks.length - 1 ? showEnd : undefined}>
            <h3 className="heading">{place}</h3>
            <pre>
              {lines.map((line, number) => {
                const Line = line[0] === "+" ? "ins" : line[0] === "-" ? "del" : "span";
                // biome-ignore lint/suspicious/noArrayIndexKey: lines repeat, and have no state
                return <Line key={number}>{`${line.slice(1).trimEnd()}\n`}</Line>;
              })}
            </pre>
          </div>
        ))}
        {hunks.length === 0 && (
          <p className="empty">{fault ? "The code will show here." : "Trying the edit…"}</p>
        )}
      </section>
      <p className="tone-error" role="alert">
        {fault}
      </p>
    </div>
  );
}
