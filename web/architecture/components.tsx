// The parts of Airflow, the wires between them, and what each is doing.

import type { ReactNode } from "react";
import { type Part, SERVICE_NAMES } from "../../core/simulator/public/deployment.ts";
import type { Service } from "../../core/simulator/public/scenario.ts";
import { plural } from "../../core/words.ts";
import { shownRun } from "../run/store.ts";
import { useGraph } from "../state/workspace.ts";
import { StateBadge } from "../ui/state-badge.tsx";
import { EXECUTOR_TEXTS, PARTS } from "./parts.ts";
import type { Picture } from "./picture.ts";
import { arrivingAt, LookHere, Name, Power } from "./pieces.tsx";
import { Wire } from "./wire.tsx";
import { Workers } from "./workers.tsx";

const isService = (part: Part): part is Service => part in SERVICE_NAMES;

function queuesText({ view, deployment }: Picture): string {
  const counts = new Map<string, number>();
  for (const queue of deployment.queued.map((id) => view!.queueOf(id)))
    counts.set(queue, (counts.get(queue) ?? 0) + 1);
  return [...counts].map(([queue, count]) => `${queue}: ${count}`).join(" · ") || "Queues are empty";
}

/** What a part says while no message is reaching it. */
function statusOf(part: Part, picture: Picture, file: string | undefined): ReactNode {
  const { view, deployment } = picture;
  const { executor, stopped, queued, running, deferred } = deployment;
  const runs = view?.runs() ?? [];
  if (stopped.includes(part)) return "Stopped";
  if (part === "executor" && stopped.includes("scheduler")) return "Down with scheduler";
  if (part === "user" && stopped.includes("api-server")) return "Cannot load";
  if (part !== "broker" && (isService(part) || part === "user") && stopped.includes("database"))
    return "No database";
  switch (part) {
    case "dag-folder":
      return file ?? "No Dag";
    case "dag-processor":
      return "Watching files";
    case "scheduler":
      return `${plural(runs.filter(({ state }) => state === "running").length, "run")} under way`;
    case "executor":
      return `${EXECUTOR_TEXTS[executor].title}${queued.length > 0 ? ` · ${queued.length} queued` : ""}`;
    case "broker":
      return queuesText(picture);
    case "database":
      return plural(runs.length, "Dag Run");
    case "triggerer":
      return `${deferred.length} deferred`;
    case "api-server":
      return plural(running.length - deployment.lost.length, "supervisor");
    default: {
      const run = view && shownRun();
      return run ? <StateBadge state={run.state} /> : "No run yet";
    }
  }
}

function Box({ part, picture }: { part: Part; picture: Picture }): ReactNode {
  const file = useGraph(({ dag }) => dag?.entry);
  const { icon, title, line } = PARTS[part];
  const more = part === "executor" ? ` ${EXECUTOR_TEXTS[picture.deployment.executor].line}` : "";
  const { hops } = picture.traffic;
  const stopped = picture.deployment.stopped.includes(part);
  // What reaches the broker shows in its queues.
  const arriving = part === "broker" ? undefined : arrivingAt(picture, part);
  const isPointedAt = picture.place?.part === part;
  return (
    <section
      className="part"
      style={{ gridArea: part }}
      aria-label={title}
      data-part={part}
      data-active={hops.some(({ from, to }) => from === part || to === part) || undefined}
      data-stopped={stopped || undefined}
      data-look={isPointedAt || undefined}
    >
      <h3 className="row">
        <Name icon={icon} title={title} line={line + more} />
        {isService(part) && <Power name={part} title={SERVICE_NAMES[part]} stopped={stopped} />}
      </h3>
      <p className="purpose">{line}</p>
      {arriving ?? <p className="status clip">{statusOf(part, picture, file)}</p>}
      {isPointedAt && <LookHere />}
    </section>
  );
}

const BOXES: Part[] = [
  "dag-folder",
  "dag-processor",
  "scheduler",
  "database",
  "triggerer",
  "executor",
  "api-server",
  "user",
];

/** Each has its grid row and column, which change places in the upright layout. */
const WIRES: [Part, Part, number, number][] = [
  ["dag-folder", "dag-processor", 2, 1],
  ["dag-processor", "database", 3, 2],
  ["scheduler", "database", 2, 3],
  ["database", "triggerer", 4, 3],
  ["scheduler", "executor", 1, 4],
  ["database", "api-server", 3, 4],
  ["api-server", "user", 4, 5],
  ["api-server", "supervisor", 3, 6],
];
const TO_WORKERS: typeof WIRES = [["executor", "supervisor", 1, 6]];
const THROUGH_BROKER: typeof WIRES = [
  ["executor", "broker", 1, 6],
  ["broker", "supervisor", 2, 7],
];

export function Components({ picture, upright }: { picture: Picture; upright: boolean }): ReactNode {
  const hasBroker = picture.deployment.executor === "celery";
  return (
    <div
      className="components"
      data-broker={hasBroker || undefined}
      data-rushing={picture.rushing || undefined}
    >
      {BOXES.map((part) => (
        <Box key={part} part={part} picture={picture} />
      ))}
      {hasBroker && <Box part="broker" picture={picture} />}
      <Workers picture={picture} />
      {[...WIRES, ...(hasBroker ? THROUGH_BROKER : TO_WORKERS)].map(([from, to, row, column]) => (
        <Wire
          key={`${from} ${to}`}
          ends={[from, to]}
          area={upright ? `${column} / ${row}` : `${row} / ${column}`}
          upright={(upright ? column : row) % 2 === 0}
          traffic={picture.traffic}
        />
      ))}
    </div>
  );
}
