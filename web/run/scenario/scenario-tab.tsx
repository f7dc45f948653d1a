import { X } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { lookUp, type Scenario } from "../../../core/simulator/public/scenario.ts";
import { checkExpectations, reportRun, type Session } from "../../../core/simulator/public/session.ts";
import { listOf } from "../../../core/words.ts";
import { CommandButton } from "../../commands/views.tsx";
import { useScenario } from "../../state/scenario.ts";
import { useGraph } from "../../state/workspace.ts";
import { IconButton } from "../../ui/icon-button.tsx";
import { VirtualList } from "../../ui/virtual-list.tsx";
import { presentRun, scenarioInForce } from "../run-point.ts";
import { useSession, useStaleness } from "../store.ts";
import { Sentence } from "../text.tsx";
import { Answers } from "./answers.tsx";
import { changeScenario } from "./change.ts";
import { actionsOf, withoutEntries } from "./entries.ts";
import { ValueLists } from "./value-lists.tsx";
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
function takenIn(inForce: Scenario, scenario: Scenario): string[] {
  const planned = new Set(actionsOf(scenario));
  return actionsOf(inForce).flatMap((action) => (planned.has(action) ? [] : actionWords(action)));
}

/** Whether the run does without it: an action that another replaced, or the play of a schedule that is gone. */
function isSetAside({ path }: Entry, inForce: Scenario, scenario: Scenario): boolean {
  const [top, dagId, key, index] = path;
  if (top !== "dags") return top === "now" && inForce.now !== scenario.now;
  const [part, played] = [scenario, inForce].map(({ dags }) => lookUp(dags, `${dagId}`));
  if (key === "actions") return !played?.actions?.includes(part!.actions![Number(index)]!);
  return key === "scheduledRuns" && !played?.scheduledRuns;
}

function Verdict({ session, dagId }: { session: Session; dagId: string }): ReactNode {
  const scenario = session.exportScenario();
  if (!Object.values(scenario.dags ?? {}).some(({ expect }) => expect)) return null;
  const runs = session.view.runs().map((run) => reportRun(session.view, run));
  const played = new Set([dagId, ...runs.map((run) => run.dagId)]);
  const all = checkExpectations(scenario, runs);
  const judged = all.filter((each) => played.has(each.dagId));
  const unplayed = [...new Set(all.map((each) => each.dagId))].filter((id) => !played.has(id));
  const unmet = judged.filter(({ met }) => !met);
  const message = [
    unmet[0]
      ? `${unmet.length} not as expected. ${unmet[0].message}`
      : judged[0] && `All as expected${unplayed[0] ? "." : ""}`,
    unplayed[0] && `Run ${listOf(unplayed)} to check the rest.`,
  ]
    .filter(Boolean)
    .join(" ");
  return (
    message && (
      <p className={`test-verdict ${unmet[0] ? "tone-error" : judged[0] ? "tone-done" : "muted"}`}>
        {message}
      </p>
    )
  );
}

function WhatIfs({ scenario, inForce }: { scenario: Scenario; inForce: Scenario }): ReactNode {
  const entries = useMemo(() => entriesOf(scenario), [scenario]);
  const taken = useMemo(() => takenIn(inForce, scenario), [inForce, scenario]);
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
        const text = entry?.text ?? taken[index - entries.length]!;
        const isAside = entry && isSetAside(entry, inForce, scenario);
        return (
          <div className="row entry">
            <span className={`spacer words ${isAside ? "set-aside muted" : ""}`}>
              <Sentence>{text}</Sentence>
            </span>
            {dagId !== shown && <span className="tag muted">{dagId}</span>}
            {isAside && <span className="tag muted">not in this run</span>}
            {entry ? <Remove {...entry} /> : <span className="tag muted">in this run</span>}
          </div>
        );
      }}
    </VirtualList>
  );
}

export function ScenarioTab(): ReactNode {
  const { scenario } = useScenario();
  const session = useSession();
  useStaleness();
  const run = presentRun();
  return (
    <>
      <div className="row toolbar">
        <CommandButton id="scenario.explore" look="quiet" />
        <CommandButton id="scenario.save" look="quiet" />
        <CommandButton id="scenario.load" look="quiet" />
        <span className="spacer" />
        <CommandButton id="scenario.edit" />
        <CommandButton id="scenario.empty" />
      </div>
      {run && session?.atRest && <Verdict session={session} dagId={run.dagId} />}
      <div className="split">
        <div className="main">
          <WhatIfs scenario={scenario} inForce={scenarioInForce()} />
        </div>
        <div className="side">
          <ValueLists />
          <Answers answers={scenario.http} />
        </div>
      </div>
    </>
  );
}
