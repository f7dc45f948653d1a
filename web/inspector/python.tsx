// The inspector's fields for a Python Dag and its tasks.

import { Plus } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import type { DagGraph, JsonValue, Options, Task, Trace } from "../../core/graph/graph.ts";
import { LANGUAGE_NAMES } from "../../core/graph/language.ts";
import { snakeCase } from "../../core/python/names.ts";
import { describeTiming } from "../../core/simulator/public/schedule.ts";
import type { Place } from "../../core/source/source-error.ts";
import { DAG_OPTIONS, type OptionInfo, TASK_OPTIONS } from "../../sdk/options.ts";
import { PlaceLink } from "../editor/place-link.tsx";
import { placeOf } from "../state/code-links.ts";
import { useGraph } from "../state/workspace.ts";
import { InputList } from "./inputs.tsx";
import { NewArgument } from "./new-argument.tsx";
import { OptionList } from "./options.tsx";
import { isLong, textOfJson } from "./typed-values.ts";

type Help = Map<string, string>;
type Fact = [name: string, value: ReactNode];

const MOST_FACTS = 200;

function Facts({ title, facts }: { title: string; facts: Fact[] }): ReactNode {
  if (facts.length === 0) return null;
  return (
    <section>
      <h3 className="heading">{title}</h3>
      <dl className="python-facts">
        {facts.slice(0, MOST_FACTS).map(([name, value]) => (
          <div key={name}>
            <dt className="mono muted">{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function shown(value: JsonValue): ReactNode {
  // An object of Python's comes as `<name>`, which is not a string to the reader.
  const text = typeof value === "string" && /^<.*>$|\n/.test(value) ? value : textOfJson(value);
  return <code className={isLong(text) ? "long" : undefined}>{text}</code>;
}

const factsOf = (entries: [string, JsonValue][]): Fact[] =>
  entries.map(([name, value]) => [name, shown(value)]);

const NO_SOURCES = new Map<string, Place>();
const { queue: _, ...PYTHON_DAG_OPTIONS } = DAG_OPTIONS;

function Fields(props: {
  title: string;
  table: Record<string, OptionInfo>;
  values: Options;
  help: Help;
  task?: string;
}): ReactNode {
  const respell = (text: string): string =>
    text.replace(/\b[a-z]+[A-Z]\w+/g, (word) => (word in props.table ? snakeCase(word) : word));
  const help = new Map([...props.help].map(([name, text]) => [name, respell(text)]));
  return <OptionList {...props} task={props.task} help={help} sources={NO_SOURCES} spell={snakeCase} />;
}

export function PythonDagFields({ dag, help }: { dag: DagGraph; help: Help }): ReactNode {
  const isTimed = (dag.every ?? dag.assets ?? dag.timetable) !== undefined;
  const timing = describeTiming(dag, dag.options.schedule as string | undefined);
  const own = isTimed
    ? new Map(help).set("schedule", `${timing}, as the code says. A value here replaces that.`)
    : help;
  return (
    <>
      <Fields title="Dag options" table={PYTHON_DAG_OPTIONS} values={dag.options} help={own} />
      <Facts title="Params" facts={factsOf(Object.entries(dag.params ?? {}))} />
    </>
  );
}

/** The field for an operator's argument. One that holds an object of Python's, shown as `<name>`, has none. */
function fieldFor(value: JsonValue): OptionInfo | undefined {
  if (value === null || /"<[^"]*>"/.test(JSON.stringify(value))) return undefined;
  if (typeof value === "object") return { type: "json" };
  return { type: typeof value === "string" ? "markdown" : typeof value === "number" ? "number" : "boolean" };
}

function Arguments({ task }: { task: Task }): ReactNode {
  const [isAdding, setAdding] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const given = Object.entries(task.operator!.arguments).filter(
    ([name]) => !task.inputs.some((input) => input.name === name),
  );
  const table = Object.fromEntries(
    given.flatMap(([name, value]) => (fieldFor(value) ? [[name, fieldFor(value)!]] : [])),
  );
  // What is passed to a decorated function is an input.
  if (given.length === 0 && task.operator!.type.startsWith("@")) return null;
  const close = (): void => {
    setAdding(false);
    button.current?.focus();
  };
  return (
    <>
      <OptionList
        title={given.length > 0 ? "Arguments" : "No arguments"}
        table={table}
        help={new Map()}
        values={task.operator!.arguments}
        task={task.id}
        sources={NO_SOURCES}
        action={
          <button
            ref={button}
            type="button"
            className="link row"
            onClick={() => setAdding(!isAdding)}
            aria-expanded={isAdding}
          >
            <Plus /> Add an argument
          </button>
        }
      >
        {isAdding && <NewArgument task={task} onClose={close} />}
      </OptionList>
      <Facts title="Set in the code" facts={factsOf(given.filter(([name]) => !(name in table)))} />
    </>
  );
}

/** What `default_args` gives is shown as the field's default. */
function TaskOptions({ dag, task, help }: { dag: DagGraph; task: Task; help: Help }): ReactNode {
  const table: Record<string, OptionInfo> = { ...TASK_OPTIONS };
  const own = new Map(help);
  for (const [name, value] of Object.entries(dag.taskDefaults ?? {})) {
    table[name] = { ...table[name]!, default: value as OptionInfo["default"] };
    if (task.options[name] === value) own.set(name, `From default_args. ${help.get(name) ?? ""}`);
  }
  return <Fields title="Task options" table={table} values={task.options} help={own} task={task.id} />;
}

export function PythonTaskFields({ dag, task, help }: { dag: DagGraph; task: Task; help: Help }): ReactNode {
  // The places move with every evaluation, also when the task stays as it is.
  useGraph(({ evaluation }) => evaluation);
  const { language, stub, scripted, opaque, outlets } = task;
  const { type, arguments: given } = task.operator!;
  const link = (name: string, trace: Trace): [string, ReactNode][] => {
    const place = placeOf(trace);
    return place ? [[name, <PlaceLink key={name} place={place} />]] : [];
  };
  const code = [
    ...link(stub ? "stub" : "function", task.handlers.slice(-1)),
    ...link("handler", task.handlers.slice(0, -1)),
    ...link("call", task.declared),
  ];
  if (opaque)
    return (
      <>
        <Facts title="An unseen part" facts={code} />
        <p className="muted">
          The sandbox does not have {opaque}, so this card stands for all the tasks built here. In a run, the
          scenario says how it ends. To see them, open the project with <code>--python</code>.
        </p>
      </>
    );
  const updates = (outlets ?? []).map(({ name, alias }) => name ?? alias!);
  return (
    <>
      <Facts title={`${type} in ${LANGUAGE_NAMES[language]}`} facts={code} />
      {scripted && (
        <p className="muted">Its work lies outside the sandbox, so the scenario says how it ends.</p>
      )}
      {(task.inputs.length > 0 || type.startsWith("@") || "python_callable" in given) && (
        <InputList task={task} />
      )}
      <Arguments key={task.id} task={task} />
      <Facts title="Assets" facts={factsOf(outlets ? [["outlets", updates]] : [])} />
      <TaskOptions dag={dag} task={task} help={help} />
    </>
  );
}
