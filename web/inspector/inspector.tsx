import { Ellipsis, type LucideIcon, Spline, Workflow } from "lucide-react";
import { memo, type ReactNode, useDeferredValue } from "react";
import { type DagGraph, edgeKey, type Group, type Task } from "../../core/graph/graph.ts";
import { kindOf } from "../../core/scene/kind.ts";
import type { SceneEdge } from "../../core/scene/scene.ts";
import { plural } from "../../core/words.ts";
import { OPERATOR_OPTIONS } from "../../sdk/operators.ts";
import { DAG_OPTIONS, TASK_OPTIONS } from "../../sdk/options.ts";
import { rename } from "../canvas/creating.ts";
import { EDGE_MEANINGS } from "../canvas/edge-layer.tsx";
import { KIND_ICONS } from "../canvas/kind-icons.ts";
import type { MenuId } from "../commands/command.ts";
import { commandsIn } from "../commands/commands.ts";
import { CommandButton, CommandMenu } from "../commands/views.tsx";
import { helpOf } from "../editor/help-text.ts";
import { perform } from "../state/gestures.ts";
import { useMarks } from "../state/marks.ts";
import { goTo, selectedEdge, useScene } from "../state/scene.ts";
import { useSelection } from "../state/selection.ts";
import { useGraph } from "../state/workspace.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { LongName } from "../ui/long-name.tsx";
import { Documentation } from "./documentation.tsx";
import { TextField } from "./fields.tsx";
import { InputList } from "./inputs.tsx";
import { useOptionSources } from "./option-sources.ts";
import { OptionList } from "./options.tsx";
import { ProblemRow } from "./problem-row.tsx";
import { PythonDagFields, PythonTaskFields } from "./python.tsx";
import "./inspector.css";

const HELP = {
  dag: helpOf("DagSpec"),
  task: helpOf("TaskSpec"),
  trigger: helpOf("TriggerDagRunSpec"),
  approval: helpOf("RequestSpec", "ApprovalSpec"),
  hitl: helpOf("RequestSpec", "HITLSpec"),
};

const OPERATOR_TITLES = { trigger: "Trigger", approval: "Approval", hitl: "Choice" };

function Title({
  icon: Icon,
  menu,
  children,
}: {
  icon: LucideIcon;
  menu: MenuId;
  children: ReactNode;
}): ReactNode {
  return (
    <header className="row">
      <Icon className="muted" />
      {children}
      <span className="spacer" />
      <CommandMenu id={menu}>
        <IconButton icon={Ellipsis} label="Actions" />
      </CommandMenu>
    </header>
  );
}

function Actions({ menu }: { menu: MenuId }): ReactNode {
  const editing = commandsIn(menu).filter(
    ({ section }) => section === "Edges" || section === "Tasks and groups",
  );
  return (
    <div className="row actions">
      {editing.map(({ id }) => (
        <CommandButton key={id} id={id} look="plain" />
      ))}
    </div>
  );
}

function DagView({ dag }: { dag: DagGraph }): ReactNode {
  const sources = useOptionSources(dag.id, undefined);
  return (
    <>
      <Title icon={Workflow} menu="canvas">
        <TextField
          className="mono name"
          aria-label="Dag id"
          value={dag.id}
          onCommit={(to) => perform({ op: "rename-dag", to })}
        />
        <span className="clip muted">
          {plural(dag.tasks.length, "task")}, {plural(dag.edges.length, "edge")}
        </span>
      </Title>
      <Documentation text={dag.options.docMd} task={undefined} />
      {dag.language === "python" ? (
        <PythonDagFields dag={dag} help={HELP.dag} />
      ) : (
        <OptionList
          title="Dag options"
          table={DAG_OPTIONS}
          help={HELP.dag}
          values={dag.options}
          task={undefined}
          sources={sources}
        />
      )}
    </>
  );
}

function TaskView({ dag, task }: { dag: DagGraph; task: Task }): ReactNode {
  const { id, kind } = task;
  const problems = useMarks((marks) => marks.problems).filter(
    (problem) => (problem.dags ?? [problem.dag]).includes(dag.id) && problem.task === id,
  );
  const result = useMarks(({ types }) => types.get(id)?.result);
  const sources = useOptionSources(dag.id, id);
  const operator = kind === "trigger" || kind === "approval" || kind === "hitl" ? kind : undefined;
  const queue =
    typeof dag.options.queue === "string"
      ? { queue: { ...TASK_OPTIONS.queue, default: dag.options.queue } }
      : {};
  return (
    <>
      <Title icon={KIND_ICONS[kindOf(task)]} menu="task">
        <TextField
          className="mono name"
          aria-label="Task id"
          value={task.name}
          onCommit={(to) => rename(id, to)}
        />
        {result && (
          <span className="clip muted" title={result}>
            returns <code>{result}</code>
          </span>
        )}
      </Title>
      {problems.slice(0, 10).map((problem) => (
        <ProblemRow key={problem.message} problem={problem} />
      ))}
      <Documentation text={task.options.docMd} task={id} />
      {kind !== "trigger" && dag.language !== "python" && <InputList task={task} />}
      {operator && (
        <OptionList
          title={OPERATOR_TITLES[operator]}
          table={OPERATOR_OPTIONS[operator]}
          help={HELP[operator]}
          values={task.operator?.arguments ?? {}}
          task={id}
          sources={sources}
        />
      )}
      {dag.language === "python" ? (
        <PythonTaskFields dag={dag} task={task} help={HELP.task} />
      ) : (
        <OptionList
          title="Task options"
          table={{ ...TASK_OPTIONS, ...queue }}
          help={HELP.task}
          values={task.options}
          task={id}
          sources={sources}
        />
      )}
    </>
  );
}

function GroupView({ group }: { group: Group }): ReactNode {
  return (
    <>
      <Title icon={KIND_ICONS.group} menu="group">
        <TextField
          className="mono name"
          aria-label="Group id"
          value={group.name}
          onCommit={(to) => rename(group.id, to)}
        />
      </Title>
      <p className="muted">
        An edge to a group reaches its first tasks, and an edge from it leaves its last.
      </p>
      <Actions menu="group" />
    </>
  );
}

function EdgeView({ edge: { from, to, kind, edges } }: { edge: SceneEdge }): ReactNode {
  const { input, side } = edges[0]!;
  const problem = useMarks(({ ofEdge }) => ofEdge.get(edgeKey(edges[0]!)));
  const link = (id: string): ReactNode => (
    <button type="button" className="link clip mono" onClick={() => goTo(id)}>
      <LongName>{id}</LongName>
    </button>
  );
  return (
    <>
      <Title icon={Spline} menu="edge">
        {link(from.card.id)} → {link(to.card.id)}
        <code className="clip muted">{edges.length > 1 ? `${edges.length} edges` : (input ?? side)}</code>
      </Title>
      <p className="muted">{EDGE_MEANINGS[kind]}</p>
      {problem && <ProblemRow problem={problem} />}
      <Actions menu="edge" />
    </>
  );
}

const Subject = memo(function Subject({ dag }: { dag: DagGraph }): ReactNode {
  const { nodes } = useSelection();
  const task = nodes.length === 1 ? dag.tasks.find(({ id }) => id === nodes[0]) : undefined;
  const edge = useScene(() => selectedEdge());
  const group = nodes.length === 1 ? dag.groups.find(({ id }) => id === nodes[0]) : undefined;
  if (task) return <TaskView key={task.id} dag={dag} task={task} />;
  if (group) return <GroupView key={group.id} group={group} />;
  if (edge) return <EdgeView edge={edge} />;
  if (nodes.length === 0) return <DagView key={dag.id} dag={dag} />;
  return (
    <>
      <Title icon={KIND_ICONS.handler} menu="task">
        {nodes.length} selected
      </Title>
      <Actions menu="task" />
    </>
  );
});

export function Inspector(): ReactNode {
  // After the canvas, so that it never holds up a keystroke's picture.
  const dag = useDeferredValue(useGraph((graph) => graph.dag));
  if (!dag) return <div className="empty">A Dag's and a task's options show here.</div>;
  return (
    <div className="inspector">
      <Subject dag={dag} />
    </div>
  );
}
