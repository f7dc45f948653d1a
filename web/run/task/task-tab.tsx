import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { hasActions, hasHistory, hasReasons } from "../../../core/runs/extras.ts";
import type { Instance, Run, RunSource } from "../../../core/runs/source.ts";
import type { TaskState } from "../../../core/runs/states.ts";
import { CommandButton, CommandMenu } from "../../commands/views.tsx";
import { useSelectedTask, useSelection } from "../../state/selection.ts";
import { explain, GLOSSARY } from "../../ui/glossary.ts";
import { IconButton } from "../../ui/icon-button.tsx";
import { LongName } from "../../ui/long-name.tsx";
import { StateBadge } from "../../ui/state-badge.tsx";
import { showRun } from "../navigate.ts";
import {
  type Section,
  selectedInstance,
  shownRun,
  showSection,
  useRun,
  useRunSource,
  useStaleness,
} from "../store.ts";
import { Sentence } from "../text.tsx";
import { NoRun } from "../views/no-run.tsx";
import { AnswerForm } from "./answer-form.tsx";
import { InstanceFacts, RunFacts } from "./facts.tsx";
import { Lifecycle } from "./lifecycle.tsx";
import { Logs } from "./logs.tsx";
import { OwnTemplates, rendersInOwnAirflow } from "./own-templates.tsx";
import { renderedOf, Templates } from "./templates.tsx";
import { WhyView } from "./why.tsx";
import { XComs } from "./xcoms.tsx";

function sectionsOf(source: RunSource, row: Instance): Section[] {
  const why: Section[] = hasReasons(source) ? ["Why"] : [];
  const lifecycle: Section[] = hasHistory(source) ? ["Lifecycle"] : [];
  const templates: Section[] =
    renderedOf(source, row).length > 0 || rendersInOwnAirflow(source, row) ? ["Templates"] : [];
  return [...why, ...lifecycle, "Logs", "XCom", ...templates];
}

function RunSummary({ source, run }: { source: RunSource; run: Run }): ReactNode {
  const playing = useRun((state) => state.playing);
  const counts = new Map<TaskState, number>();
  for (const { state } of source.instances(run.id)) counts.set(state, (counts.get(state) ?? 0) + 1);
  return (
    <>
      <div className="row toolbar">
        <h3 className="mono clip" title={`Dag Run: ${GLOSSARY["Dag Run"]}`}>
          {run.runId}
        </h3>
        <span className="spacer" />
        {[...counts].map(([state, count]) => (
          <span key={state} className="row tally">
            {count} <StateBadge state={state} />
          </span>
        ))}
      </div>
      {!hasReasons(source) ? (
        <p className="empty">Select a task for its logs and XCom.</p>
      ) : playing ? (
        <p className="why">
          <Sentence>{source.runSentence(run.id)}</Sentence>
        </p>
      ) : (
        <WhyView
          why={source.whyRun(run.id)}
          hint={`Select a task for its reasons, ${hasHistory(source) ? "lifecycle, " : ""}logs and XCom.`}
        >
          <RunFacts run={run} />
        </WhyView>
      )}
    </>
  );
}

function Body({ source, row, section }: { source: RunSource; row: Instance; section: Section }): ReactNode {
  if (section === "Lifecycle" && hasHistory(source)) return <Lifecycle source={source} row={row} />;
  if (section === "Logs") return <Logs source={source} row={row} />;
  if (section === "XCom") return <XComs source={source} row={row} />;
  if (section === "Templates" && rendersInOwnAirflow(source, row))
    return <OwnTemplates source={source} row={row} />;
  if (section === "Templates") return <Templates rendered={renderedOf(source, row)} />;
  const form = hasActions(source) && source.form(row.id);
  return form ? (
    <AnswerForm key={form.moment} row={row} form={form} />
  ) : (
    hasReasons(source) && (
      <WhyView why={source.why(row.id)} own={row}>
        <InstanceFacts source={source} row={row} />
      </WhyView>
    )
  );
}

function InstanceView({ source, row }: { source: RunSource; row: Instance }): ReactNode {
  const sections = sectionsOf(source, row);
  const section = useRun((state) => (sections.includes(state.section) ? state.section : sections[0]!));
  const isLone = useRun(({ inputs }) => inputs?.isLoneHandler);
  useStaleness();
  return (
    <>
      <div className="row toolbar">
        <h3 className="mono clip">
          <LongName>{row.taskId}</LongName>
        </h3>
        {row.mapIndex >= 0 && (
          <select
            className="field compact"
            aria-label="Map index"
            value={row.id}
            onChange={(event) => showRun(row.run, Number(event.target.value))}
          >
            {source.instances(row.run, row.taskId).map(({ id, mapIndex, state }) => (
              <option key={id} value={id}>
                [{mapIndex}] {state}
              </option>
            ))}
          </select>
        )}
        <StateBadge state={row.state} />
        {row.tryNumber > 1 && <span className="tag muted">try {row.tryNumber}</span>}
        <span className="spacer" />
        <fieldset className="segments" aria-label="About this Task Instance">
          {sections.map((name) => (
            <button
              key={name}
              type="button"
              className="button quiet"
              title={explain(name)}
              aria-pressed={name === section}
              onClick={() => showSection(name)}
            >
              {name === "Why" && row.state === "awaiting_input" ? "Answer" : name}
            </button>
          ))}
        </fieldset>
        {hasActions(source) && (
          <span className="row buttons">
            {["run.clear", "run.success", "run.failed"].map((id) => (
              <CommandButton key={id} id={id} />
            ))}
            {!isLone && (
              <CommandMenu id="what-if">
                <IconButton icon={FlaskConical} label="What if" />
              </CommandMenu>
            )}
          </span>
        )}
      </div>
      <Body key={row.id} source={source} row={row} section={section} />
    </>
  );
}

export function TaskTab(): ReactNode {
  const source = useRunSource();
  const task = useSelectedTask();
  useSelection();
  const run = shownRun();
  const row = selectedInstance();
  if (!source || !run) {
    return (
      <NoRun extra={task && <CommandButton id="run.walk-through" look="plain" />}>
        why each task has its state, with its lifecycle, logs and XCom
      </NoRun>
    );
  }
  return row ? <InstanceView source={source} row={row} /> : <RunSummary source={source} run={run} />;
}
