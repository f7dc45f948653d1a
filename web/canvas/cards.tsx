import { ChevronDown, ChevronRight, CircleAlert, EyeOff, FlaskConical, TriangleAlert } from "lucide-react";
import { Fragment, type MouseEvent, memo, type ReactNode } from "react";
import { mostTelling, type TaskState } from "../../core/runs/states.ts";
import {
  type Card,
  hasRoomUnderLargeName,
  type InputRow,
  type Port,
  type PortName,
} from "../../core/scene/card.ts";
import type { SceneGroup } from "../../core/scene/scene.ts";
import { useMarks } from "../state/marks.ts";
import { unseenAmong, useRunOverlay } from "../state/run-overlay.ts";
import { setCollapsed } from "../state/scene.ts";
import { useSelection } from "../state/selection.ts";
import { STATE_ICONS, stateColour } from "../ui/state-badge.tsx";
import { STATE_MEANINGS } from "../ui/state-meanings.ts";
import { useDrag } from "./drag.ts";
import { KIND_ICONS } from "./kind-icons.ts";

const PORT_HINTS: Partial<Record<PortName, string>> = {
  before: "Drag to a task that must wait for this one",
  after: "Drag to a task that this one must wait for",
  result: "Drag to pass the result to another task",
  "new-input": "Drop a result here to add an input",
  // biome-ignore lint/suspicious/noThenProperty: the port's name
  then: "Drag to the task that runs on true",
  else: "Drag to the task that runs on false",
  case: "Drag to a task that may be chosen",
};

function Ports({ id, ports }: { id: string; ports: Port[] }): ReactNode {
  const aimed = useDrag(({ target }) => (target?.id === id ? target.port : undefined));
  return ports.map(({ name, x, y }) => (
    <span
      key={name}
      className={`port nopan ${name === aimed ? "aimed" : ""}`}
      data-port={name}
      title={PORT_HINTS[name] ?? "Drag to the task whose result this input takes"}
      style={{ left: x, top: y }}
    />
  ));
}

/** The classes that tell how a task or group stands in the selection, a drag and a comparison. */
function useStanding(id: string): string {
  const selected = useSelection(({ nodes }) => nodes.includes(id));
  const dragged = useDrag(({ anchor, blocked, target }) => {
    if (anchor?.id === id) return "";
    return blocked?.has(id) ? "blocked" : target?.id === id ? "aimed" : "";
  });
  const change = useMarks(({ changes }) => changes.get(id));
  return `${selected ? "selected" : ""} ${dragged} ${change ?? ""}`;
}

function Folder({ id, collapsed }: { id: string; collapsed: boolean }): ReactNode {
  const verb = collapsed ? "Expand" : "Collapse";
  const toggle = (event: MouseEvent): void => {
    event.stopPropagation();
    setCollapsed([id], !collapsed);
  };
  return (
    <button type="button" className="folder nopan" aria-label={`${verb} ${id}`} title={verb} onClick={toggle}>
      {collapsed ? <ChevronRight /> : <ChevronDown />}
    </button>
  );
}

function Input({ task, row }: { task: string; row: InputRow }): ReactNode {
  const type = useMarks(({ types }) => types.get(task)?.inputs.find(({ name }) => name === row.name)?.type);
  return (
    <span className={`clip input ${row.kind}`} title={type ? `${row.name}: ${type}` : row.name}>
      {row.name} <span className="muted">{row.note || type}</span>
    </span>
  );
}

function Result({ task }: { task: string }): ReactNode {
  const type = useMarks(({ types }) => types.get(task)?.result);
  return (
    <span className="clip output muted" title={type && `result: ${type}`}>
      {type ?? "result"}
    </span>
  );
}

const UNSEEN_FLAGS = {
  assumed: { words: "assumed", title: "Its work did not run here, and its success is made up" },
  stopped: {
    words: "sandbox limit",
    title: "A limit of the sandbox stopped it. In Airflow it may well succeed",
  },
};

function Flags({ id }: { id: string }): ReactNode {
  const problem = useMarks(({ ofTask }) => ofTask.get(id)?.message);
  const severity = useMarks(({ ofTask }) => ofTask.get(id)?.severity);
  const unseen = useRunOverlay(({ tasks }) => {
    const why = tasks?.get(id)?.unseen;
    return why && UNSEEN_FLAGS[why];
  });
  const whatIf = useRunOverlay(({ whatIfs }) => whatIfs.get(id));
  const breaks = useRunOverlay(({ breakpoints }) => breakpoints.has(id));
  if (!(breaks || unseen || whatIf || problem)) return null;
  return (
    <span className="flags">
      {breaks && <span className="flag breakpoint" title="The run pauses here" />}
      {unseen && (
        <span className="flag worded tone-warning" title={unseen.title}>
          <EyeOff /> <span className="clip">{unseen.words}</span>
        </span>
      )}
      {whatIf && whatIf !== unseen?.words && (
        <span className="flag worded tone-info" title={whatIf}>
          <FlaskConical /> <span className="clip">{whatIf}</span>
        </span>
      )}
      {problem && (
        <span className={`flag tone-${severity}`} role="img" aria-label={problem} title={problem}>
          {severity === "error" ? <CircleAlert /> : <TriangleAlert />}
        </span>
      )}
    </span>
  );
}

function Progress({ id, state }: { id: string; state: TaskState }): ReactNode {
  const inRun = useRunOverlay(({ tasks }) => tasks?.get(id));
  return (
    <small className="clip">
      <span className="state" title={STATE_MEANINGS[state]}>
        {state}
      </span>
      {inRun?.mapped !== undefined && ` [${inRun.mapped}]`}
      {inRun && inRun.tryNumber > 1 && ` try ${inRun.tryNumber}`}
    </small>
  );
}

function Notes({ notes }: { notes: string[] }): ReactNode {
  return (
    <small className="notes">
      {notes.map((note) => (
        <span key={note} className="clip">
          {note}
        </span>
      ))}
    </small>
  );
}

function Name({ card, lines }: { card: Card; lines: string[] }): ReactNode {
  return (
    <b title={[card.id, card.caption, ...card.notes].filter(Boolean).join("\n")}>
      {lines.map((line, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: lines have no identity
        <Fragment key={at}>
          {at > 0 && <br />}
          {line}
        </Fragment>
      ))}
    </b>
  );
}

interface FaceProps {
  card: Card;
  state: TaskState | undefined;
}

function Icon({ card: { id, kind }, state }: FaceProps): ReactNode {
  const Shape = state ? STATE_ICONS[state] : KIND_ICONS[kind];
  return kind === "group" ? <Folder id={id} collapsed /> : <Shape />;
}

function DetailedFace({ card, state }: FaceProps): ReactNode {
  const { id, caption, noteLines, inputs, outputs } = card;
  const rows = Array.from(
    { length: Math.max(inputs.length, outputs.length) },
    (_, at) => [inputs[at], outputs[at]] as const,
  );
  return (
    <>
      <header style={{ height: card.header }}>
        <Icon card={card} state={undefined} />
        <Name card={card} lines={card.lines} />
        {state ? <Progress id={id} state={state} /> : caption && <small className="clip">{caption}</small>}
        {noteLines.slice(state && !caption ? 1 : 0).map((notes) => (
          <Notes key={notes[0]} notes={notes} />
        ))}
      </header>
      {rows.map(([input, output]) => (
        <div key={input?.name ?? `:${output}`} className="card-row">
          {input && <Input task={id} row={input} />}
          {output === "result" ? (
            <Result task={id} />
          ) : (
            output && <span className="output side">{output}</span>
          )}
        </div>
      ))}
    </>
  );
}

/** The name in large type, and one line more if there is room for it. In a run, the icon is the state's. */
function BriefFace({ card, state }: FaceProps): ReactNode {
  const line = hasRoomUnderLargeName(card) && (state ?? (card.notes.join(", ") || card.caption));
  return (
    <header>
      <Icon card={card} state={state} />
      <Name card={card} lines={card.largeLines} />
      {line && <small className="clip">{line}</small>}
    </header>
  );
}

/** How much of a card is drawn. The last has neither icon nor ports, for very many cards seen from afar. */
export type Detail = "detailed" | "brief" | "plain";

export interface CardProps {
  card: Card;
  tasks: string[];
  detail: Detail;
}

export const CardView = memo(function CardView({ card, tasks, detail }: CardProps): ReactNode {
  const { id, kind, width, height } = card;
  const state = useRunOverlay(
    (run) => run.tasks && mostTelling(tasks.map((task) => run.tasks!.get(task)?.state ?? "none")),
  );
  const unseen = useRunOverlay((run) => unseenAmong(run.tasks, tasks));
  const identity = kind === "group" ? { "data-group-id": id } : { "data-task-id": id };
  const Face = detail === "detailed" ? DetailedFace : BriefFace;
  return (
    <div
      className={`card ${detail} ${card.form === "full" ? "" : "compact"} ${card.stacked ? "stacked" : ""} ${useStanding(id)}`}
      {...identity}
      data-kind={kind}
      data-opaque={kind === "unseen" || undefined}
      data-unseen={unseen}
      data-state={state ?? "none"}
      style={{ width, height, ...(state && stateColour(state)) }}
    >
      {detail === "plain" ? (
        card.title
      ) : (
        <>
          <Face card={card} state={state} />
          <Flags id={id} />
          <Ports id={id} ports={card.ports} />
        </>
      )}
    </div>
  );
});

export const FrameView = memo(function FrameView({ id, title, ports }: Omit<SceneGroup, "box">): ReactNode {
  return (
    <div className={`frame ${useStanding(id)}`} data-group-id={id}>
      <header>
        <Folder id={id} collapsed={false} />
        <b className="clip">{title}</b>
      </header>
      <Ports id={id} ports={ports} />
    </div>
  );
});
