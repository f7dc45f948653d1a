import {
  Braces,
  ChevronDown,
  ChevronRight,
  CircleAlert,
  EyeOff,
  FlaskConical,
  GitFork,
  Layers,
  ListChecks,
  type LucideIcon,
  Split,
  TriangleAlert,
  UserCheck,
  Zap,
} from "lucide-react";
import { type MouseEvent, memo, type ReactNode } from "react";
import { LANGUAGE_NAMES, type Language } from "../../core/graph/language.ts";
import { mostTelling, type TaskState } from "../../core/runs/states.ts";
import type { Card, InputRow, Port, PortName } from "../../core/scene/card.ts";
import type { SceneGroup } from "../../core/scene/scene.ts";
import { useMarks } from "../state/marks.ts";
import { unseenAmong, useRunOverlay } from "../state/run-overlay.ts";
import { setCollapsed } from "../state/scene.ts";
import { useSelection } from "../state/selection.ts";
import { StateBadge, stateColour } from "../ui/state-badge.tsx";
import { useDrag } from "./drag.ts";

export const KIND_ICONS: Record<Card["kind"], LucideIcon> = {
  handler: Braces,
  if: Split,
  switch: GitFork,
  trigger: Zap,
  approval: UserCheck,
  hitl: ListChecks,
  group: Layers,
};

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

const LANGUAGE_TAGS: Record<Language, string> = {
  python: "Py",
  typescript: "TS",
  go: "Go",
  java: "Jv",
  other: "?",
};

function LanguageTag({ language }: { language: Language }): ReactNode {
  const name = LANGUAGE_NAMES[language];
  return (
    <span className="language" data-language={language} role="img" aria-label={name} title={`In ${name}`}>
      {LANGUAGE_TAGS[language]}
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

function Body({ card, state }: { card: Card; state: TaskState | undefined }): ReactNode {
  const { id, kind, title, caption, inputs, outputs } = card;
  const problem = useMarks(({ ofTask }) => ofTask.get(id)?.message);
  const severity = useMarks(({ ofTask }) => ofTask.get(id)?.severity);
  const inRun = useRunOverlay(({ tasks }) => tasks?.get(id));
  const whatIf = useRunOverlay(({ whatIfs }) => whatIfs.get(id));
  const breaks = useRunOverlay(({ breakpoints }) => breakpoints.has(id));
  const unseen = inRun?.unseen && UNSEEN_FLAGS[inRun.unseen];
  const Icon = card.opaque ? EyeOff : KIND_ICONS[kind];
  const rows = Array.from(
    { length: Math.max(inputs.length, outputs.length) },
    (_, at) => [inputs[at], outputs[at]] as const,
  );
  return (
    <>
      <header className={state && "in-run"}>
        {kind === "group" ? (
          <Folder id={id} collapsed />
        ) : card.language ? (
          <LanguageTag language={card.language} />
        ) : (
          <Icon />
        )}
        <b className="clip" title={id}>
          {title}
          {inRun?.mapped !== undefined && ` [${inRun.mapped}]`}
        </b>
        <small className="clip">
          {state ? <StateBadge state={state} /> : caption}
          {inRun && inRun.tryNumber > 1 && ` try ${inRun.tryNumber}`}
        </small>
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
      <Ports id={id} ports={card.ports} />
    </>
  );
}

export interface CardProps {
  card: Card;
  tasks: string[];
  /** Seen from so far away that only the title is drawn. */
  plain: boolean;
}

export const CardView = memo(function CardView({ card, tasks, plain }: CardProps): ReactNode {
  const { id, kind, width, height } = card;
  const state = useRunOverlay(
    (run) => run.tasks && mostTelling(tasks.map((task) => run.tasks!.get(task)?.state ?? "none")),
  );
  const mapped = useRunOverlay((run) => run.tasks?.get(id)?.mapped !== undefined);
  const unseen = useRunOverlay((run) => unseenAmong(run.tasks, tasks));
  const identity = kind === "group" ? { "data-group-id": id } : { "data-task-id": id };
  return (
    <div
      className={`card ${kind === "group" || mapped || card.mapped ? "stacked" : ""} ${plain ? "plain" : ""} ${useStanding(id)}`}
      {...identity}
      data-kind={kind}
      data-opaque={card.opaque}
      data-unseen={unseen}
      data-state={state ?? "none"}
      style={{ width, height, ...(state && stateColour(state)) }}
    >
      {plain ? card.title : <Body card={card} state={state} />}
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
