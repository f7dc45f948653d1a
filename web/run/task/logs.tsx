import { type ReactNode, useState } from "react";
import { type Instance, isOfNote, type LogLine, type RunSource } from "../../../core/runs/source.ts";
import { VirtualList } from "../../ui/virtual-list.tsx";
import { showInstance } from "../navigate.ts";
import { clockText, cut, instanceName } from "../text.tsx";
import { FrameLink } from "./frame-link.tsx";
import { useTry } from "./tries.tsx";

const LOG_END = 8;

export function LogText({ line }: { line: LogLine }): ReactNode {
  const { level, message, frames = [] } = line;
  const hasStack = level === "error" && (line.failure || frames.length > 1);
  const tone = level === "error" || level === "warning" ? `tone-${level}` : isOfNote(line) ? "" : "muted";
  return (
    <>
      <div className={`spacer mono log-text ${tone}`}>
        {cut(message)}
        {hasStack &&
          frames.slice(0, 20).map((frame, depth) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a recursion repeats a frame
            <p key={depth} className="muted caller">
              at {frame.name} <FrameLink frame={frame} />
            </p>
          ))}
      </div>
      {!hasStack && frames[0] && <FrameLink frame={frames[0]} />}
    </>
  );
}

/** The last lines that a try printed, and its error, which buffered output and callbacks may have pushed out of them. */
export function LogEnd({ source, row }: { source: RunSource; row: Instance }): ReactNode {
  const lines = source.logs(row.id, row.tryNumber)?.filter(({ line }) => isOfNote(line));
  if (lines?.length === 0) return null;
  const end = lines?.filter(({ line }, at) => line.failure || at >= lines.length - LOG_END);
  return (
    <section className="log-end" aria-label="The end of the log">
      <p className="muted">
        The end of the log of <code>{instanceName(row)}</code>.{" "}
        <button type="button" className="link" onClick={() => showInstance(row, "Logs")}>
          See all of it
        </button>
      </p>
      {end?.map(({ line }, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a log may repeat a line
        <div key={at} className="line">
          <LogText line={line} />
        </div>
      )) ?? <p className="muted">Fetching the log…</p>}
    </section>
  );
}

export function Logs({ source, row }: { source: RunSource; row: Instance }): ReactNode {
  const [tryNumber, picker] = useTry(row);
  const [withRuntime, setWithRuntime] = useState(false);
  const lines = source.logs(row.id, tryNumber)?.filter(({ line }) => withRuntime || isOfNote(line));
  if (!lines) return <p className="empty">Fetching the log…</p>;
  return (
    <>
      <div className="row subbar">
        {picker}
        <span className="spacer" />
        <label className="row muted">
          <input
            type="checkbox"
            checked={withRuntime}
            onChange={(event) => setWithRuntime(event.target.checked)}
          />
          Show the runtime's own lines
        </label>
      </div>
      {lines.length === 0 ? (
        <p className="empty">
          {row.tries.length > 0 ? "This try has printed nothing." : "It has not started, so it has no log."}
        </p>
      ) : (
        <VirtualList
          label="Log"
          count={lines.length}
          rowHeight={21}
          current={lines.findIndex(({ line }) => line.failure)}
        >
          {(index) => {
            const { at, line } = lines[index]!;
            return (
              <div className="line">
                <time className="mono muted">{clockText(at)}</time>
                <span className="mono muted level">{line.level}</span>
                <LogText line={line} />
              </div>
            );
          }}
        </VirtualList>
      )}
    </>
  );
}
