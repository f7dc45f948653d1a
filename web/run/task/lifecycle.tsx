// One process of a task, step by step, with what its runtime and the supervisor say to each other.

import { ArrowLeft, ArrowRight, Check, ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import type { WithHistory } from "../../../core/runs/extras.ts";
import { type Instance, isOfNote } from "../../../core/runs/source.ts";
import { isFinished } from "../../../core/runs/states.ts";
import { type EventOf, LIFECYCLE_STEPS, type SimEvent } from "../../../core/simulator/public/session.ts";
import { IconButton } from "../../ui/icon-button.tsx";
import { StateBadge } from "../../ui/state-badge.tsx";
import { VirtualList } from "../../ui/virtual-list.tsx";
import { player } from "../store.ts";
import { Json } from "../text.tsx";
import { Exchange } from "./exchange.tsx";
import { LogText } from "./logs.tsx";
import { useTry } from "./tries.tsx";

function Message({ event }: { event: EventOf<"message"> }): ReactNode {
  const [, body, error] = event.frame;
  const { type = "Empty reply", ...fields } = error ?? body ?? {};
  const isTerminal = event.to === "supervisor" && event.frame.length === 3;
  const Arrow = event.to === "task" ? ArrowRight : ArrowLeft;
  return (
    <>
      <span className="row who" data-to={event.to}>
        supervisor <Arrow role="img" aria-hidden={false} aria-label={event.to === "task" ? "to" : "from"} />{" "}
        runtime
      </span>
      <Json value={error || body ? fields : undefined}>
        <b className={`mono ${error ? "tone-error" : ""}`}>{type}</b>
        {isTerminal && <span className="tag tone-info">terminal</span>}
      </Json>
    </>
  );
}

function EventLine({ event }: { event: SimEvent }): ReactNode {
  const by = (who: string, what: ReactNode): ReactNode => (
    <>
      <span className="who">{who}</span>
      {what}
    </>
  );
  switch (event.type) {
    case "message":
      return <Message event={event} />;
    case "step": {
      const title = <b>{LIFECYCLE_STEPS[event.step - 1]}</b>;
      return by(
        `step ${event.step}`,
        event.detail === undefined ? title : <Json value={event.detail}>{title}</Json>,
      );
    }
    case "task-state":
      return by(event.by, <StateBadge state={event.row.state} />);
    case "log":
      return by("log", <LogText line={event.line} />);
    case "http":
      return by("fetch", <Exchange event={event} />);
    case "signal":
      return by("signal", <b className="mono tone-warning">{event.signal}</b>);
    case "exit":
      return by("process", `Exits with code ${event.code}`);
    default:
      return null;
  }
}

export function Lifecycle({ source, row }: { source: WithHistory; row: Instance }): ReactNode {
  const [tryNumber, picker] = useTry(row);
  const history = source
    .history(row.id, "task-state", "step", "message", "http", "log", "signal", "exit")
    .filter(({ event }) => event.tryNumber === tryNumber && (event.type !== "log" || isOfNote(event.line)));
  // A try that was deferred has several processes. The steps are those of its latest.
  const reached = new Map<number, number>();
  for (const { event, moment } of history) {
    if (event.type !== "step") continue;
    if (event.step === 1) reached.clear();
    reached.set(event.step, moment);
  }
  const current = row.state === "running" && tryNumber === row.tryNumber ? Math.max(...reached.keys()) : 0;
  const isOver = isFinished(row.state) || row.state === "awaiting_input";
  return (
    <div className="split">
      <ol className="side steps" aria-label="Lifecycle steps">
        {LIFECYCLE_STEPS.map((title, index) => {
          const moment = reached.get(index + 1);
          const isCurrent = index + 1 === current;
          return (
            <li key={title}>
              <button
                type="button"
                className="item"
                title={title}
                aria-current={isCurrent}
                disabled={moment === undefined}
                onClick={async () => (await player()).seek(moment!)}
              >
                <span className="number">{moment !== undefined && !isCurrent ? <Check /> : index + 1}</span>
                <span className="clip">{title}</span>
              </button>
            </li>
          );
        })}
      </ol>
      <div className="main">
        <div className="row subbar">
          <IconButton
            icon={ChevronLeft}
            label="Previous step"
            disabled={source.history(row.id, "task-state").length === 0}
            onClick={async () => (await player()).stepBack("lifecycle", row.id)}
          />
          <button
            type="button"
            className="button"
            disabled={isOver}
            onClick={async () => (await player()).step("lifecycle", row.id)}
          >
            Next step
          </button>
          <button
            type="button"
            className="button"
            disabled={isOver}
            onClick={async () => (await player()).step("message", row.id)}
          >
            Next message
          </button>
          <span className="spacer" />
          {picker}
        </div>
        <VirtualList label="Messages" count={history.length} rowHeight={22} current={history.length - 1}>
          {(index) => (
            <div className="line" data-event={history[index]!.event.type}>
              <EventLine event={history[index]!.event} />
            </div>
          )}
        </VirtualList>
      </div>
    </div>
  );
}
