import { X } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { lookUp, type Scenario } from "../../../core/simulator/public/scenario.ts";
import { asText } from "../../../core/simulator/public/scenario-reading.ts";
import { checkExpectations, reportRun, type Session } from "../../../core/simulator/public/session.ts";
import { CommandButton } from "../../commands/views.tsx";
import { useScenario } from "../../state/scenario.ts";
import { useGraph } from "../../state/workspace.ts";
import { explain } from "../../ui/glossary.ts";
import { IconButton } from "../../ui/icon-button.tsx";
import { VirtualList } from "../../ui/virtual-list.tsx";
import { useSession, useStaleness } from "../store.ts";
import { Sentence } from "../text.tsx";
import { Answers } from "./answers.tsx";
import { changeScenario } from "./change.ts";
import { editConnection, editVariable } from "./dialogs.tsx";
import { withoutEntries } from "./entries.ts";
import { actionWords, type Entry, entriesOf } from "./words.ts";

function Remove({ path, text }: Entry): ReactNode {
  return (
    <IconButton
      icon={X}
      label={`Remove ${text.replaceAll("`", "")}`}
      onClick={() => changeScenario((scenario) => withoutEntries(scenario, [path]))}
    />
  );
}

/** What the user did during the run. Saving keeps it; a new run starts without it. */
function takenIn(session: Session, scenario: Scenario): string[] {
  return Object.entries(session.exportScenario().dags ?? {}).flatMap(([dagId, { actions = [] }]) =>
    actions.slice(lookUp(scenario.dags, dagId)?.actions?.length).map(actionWords),
  );
}

function Verdict({ session, scenario }: { session: Session; scenario: Scenario }): ReactNode {
  if (!Object.values(scenario.dags ?? {}).some(({ expect }) => expect)) return null;
  const runs = session.view.runs().map((run) => reportRun(session.view, run));
  const unmet = checkExpectations(scenario, runs).filter(({ met }) => !met);
  const message = unmet[0] ? `${unmet.length} not as expected. ${unmet[0].message}` : "All as expected";
  return (
    <span className={`clip tone-${unmet[0] ? "error" : "done"}`} title={message}>
      {message}
    </span>
  );
}

function WhatIfs({ scenario, taken }: { scenario: Scenario; taken: string[] }): ReactNode {
  const entries = useMemo(() => entriesOf(scenario), [scenario]);
  const shown = useGraph(({ dag }) => dag?.id);
  if (entries.length + taken.length === 0)
    return (
      <p className="empty">
        Every handler runs as written. Right-click a task and choose What if to change that.
      </p>
    );
  return (
    <VirtualList label="What-ifs" count={entries.length + taken.length} rowHeight={28}>
      {(index) => {
        const entry = entries[index];
        const dagId = entry?.path[0] === "dags" ? entry.path[1] : shown;
        return (
          <div className="row entry">
            <span className="spacer clip">
              <Sentence>{entry?.text ?? taken[index - entries.length]!}</Sentence>
            </span>
            {dagId !== shown && <span className="tag muted">{dagId}</span>}
            {entry ? <Remove {...entry} /> : <span className="tag muted">in this run</span>}
          </div>
        );
      }}
    </VirtualList>
  );
}

interface ValuesProps {
  title: string;
  kind: "variable" | "connection";
  values: [name: string, text: string][];
  edit(name: string): void;
}

function Values({ title, kind, values, edit }: ValuesProps): ReactNode {
  return (
    <section aria-label={title}>
      <div className="row entry">
        <h3 className="heading spacer" title={explain(title)}>
          {title}
        </h3>
        <CommandButton id={`scenario.${kind}`} />
      </div>
      {values.map(([name, text]) => (
        <div key={name} className="row entry">
          <button type="button" className="link mono clip" onClick={() => edit(name)}>
            {name}
          </button>
          <code className="spacer clip muted">{text.slice(0, 200)}</code>
          <Remove path={[`${kind}s`, name]} text={name} />
        </div>
      ))}
    </section>
  );
}

export function ScenarioTab(): ReactNode {
  const { scenario } = useScenario();
  const anySession = useSession();
  const session = useStaleness() ? undefined : anySession;
  return (
    <>
      <div className="row toolbar">
        <CommandButton id="scenario.explore" look="quiet" />
        <CommandButton id="scenario.save" look="quiet" />
        <CommandButton id="scenario.load" look="quiet" />
        <span className="spacer" />
        {session?.atRest && <Verdict session={session} scenario={scenario} />}
        <CommandButton id="scenario.edit" />
        <CommandButton id="scenario.empty" />
      </div>
      <div className="split">
        <div className="main">
          <WhatIfs scenario={scenario} taken={session ? takenIn(session, scenario) : []} />
        </div>
        <div className="side">
          <Values
            title="Variables"
            kind="variable"
            edit={editVariable}
            values={Object.entries(scenario.variables ?? {}).map(([key, value]) => [key, asText(value)])}
          />
          <Values
            title="Connections"
            kind="connection"
            edit={editConnection}
            values={Object.entries(scenario.connections ?? {}).map(([id, { type, host }]) => [
              id,
              [type, host].join(" "),
            ])}
          />
          <Answers answers={scenario.http} />
        </div>
      </div>
    </>
  );
}
