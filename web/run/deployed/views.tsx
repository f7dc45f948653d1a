import { CircleAlert, Cloud, FlaskConical, History, LoaderCircle, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { DeployedDag } from "../../../core/deployed/api.ts";
import { commandById, execute } from "../../commands/commands.ts";
import { useMachine } from "../../state/machine.ts";
import { useGraph } from "../../state/workspace.ts";
import { IconButton } from "../../ui/icon-button.tsx";
import { StateBadge } from "../../ui/state-badge.tsx";
import { showRun } from "../navigate.ts";
import { shownRun, useRunSource } from "../store.ts";
import { Sentence } from "../text.tsx";
import { showAirflow, showSimulator } from "./follow.ts";
import { useDeployed } from "./store.ts";
import "./deployed.css";

const TYPING_PAUSE_MS = 300;

export function SourceSwitch(): ReactNode {
  const address = useMachine(({ machine }) => machine?.airflow);
  const isShown = useDeployed(({ visit }) => visit !== undefined);
  return (
    <fieldset className="tools source-switch" aria-label="Runs on show" data-deployed={isShown}>
      <button
        type="button"
        className="button quiet"
        title="Show the runs that are played here"
        aria-label="Simulator"
        aria-pressed={!isShown}
        onClick={() => isShown && showSimulator()}
      >
        <FlaskConical /> <span>Simulator</span>
      </button>
      <button
        type="button"
        className="button quiet"
        title={`Show the real runs in ${address}`}
        aria-label="Airflow"
        aria-pressed={isShown}
        onClick={() => isShown || showAirflow()}
      >
        <Cloud /> <span>Airflow</span>
      </button>
    </fieldset>
  );
}

/** In place of the simulator's controls, so that nothing there looks as if it acted on Airflow. */
export function DeployedControls(): ReactNode {
  useRunSource();
  const address = useMachine(({ machine }) => machine?.airflow);
  const { source, fault } = useDeployed(({ visit }) => visit) ?? {};
  const [isReplaying, setReplaying] = useState(false);
  const run = shownRun();
  const command = commandById("deployed.replay");
  const replay = async (): Promise<void> => {
    setReplaying(true);
    await execute(command);
    setReplaying(false);
  };
  const isReady = command.whyDisabled!() === undefined && !isReplaying;
  return (
    <div className="row run-controls">
      {source && run && (
        <>
          <select
            className="field mono run-picker"
            aria-label="Run in Airflow"
            title={run.runId}
            value={run.id}
            onChange={(event) => showRun(Number(event.target.value))}
          >
            {source
              .runs()
              .toReversed()
              .map(({ id, runId, state }) => (
                <option key={id} value={id}>
                  {id === run.id ? runId : `${runId}: ${state}`}
                </option>
              ))}
          </select>
          <button
            type="button"
            className="button primary"
            title={command.explanation}
            aria-disabled={!isReady}
            onClick={() => isReady && replay()}
          >
            {isReady || fault ? <History /> : <LoaderCircle className="spinning" />} {command.title}
          </button>
        </>
      )}
      <output className="row run-status" aria-label="State of the Dag Run" data-run-state={run?.state}>
        {run && <StateBadge state={run.state} />}
        {!run && <span className="muted">{fault ? "Not read" : source ? "No run" : "Asking…"}</span>}
        <span className="tag tone-info" title={address}>
          in Airflow
        </span>
        {run && fault && (
          <span className="tag tone-warning" title={fault}>
            not up to date
          </span>
        )}
      </output>
    </div>
  );
}

function useDrift(deployed: DeployedDag | undefined): string | undefined {
  const dag = useGraph((graph) => graph.dag);
  const [drift, setDrift] = useState<{ deployed: DeployedDag; sentence?: string }>();
  useEffect(() => {
    if (!deployed || !dag?.loads || dag.id !== deployed.graph.id) return;
    const timer = setTimeout(async () => {
      const { driftOf } = await import("./drift.ts");
      setDrift({ deployed, sentence: driftOf(dag, deployed) });
    }, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [dag, deployed]);
  return drift?.deployed === deployed ? drift?.sentence : undefined;
}

/** Why Airflow could not be read, or else what the canvas and the reasons do not cover. */
export function DeployedNotes(): ReactNode {
  useRunSource();
  const { source, fault } = useDeployed(({ visit }) => visit) ?? {};
  const drift = useDrift(source?.dag);
  const hasOwnBanner = useGraph((graph) => graph.fault !== undefined);
  const [dismissed, setDismissed] = useState<string[]>([]);
  if (hasOwnBanner) return null;
  if (fault !== undefined)
    return (
      <div className="banner floating" role="alert">
        <CircleAlert className="tone-error" />
        <p>{fault}</p>
        <button type="button" className="button" onClick={showAirflow}>
          Try again
        </button>
      </div>
    );
  const run = shownRun();
  const all = source && run ? [...(drift ? [drift] : []), ...source.unseen(run.id)] : [];
  const notes = all.filter((note) => !dismissed.includes(note));
  if (notes.length === 0) return null;
  return (
    <div className="banner floating deployed-notes" role="status">
      <TriangleAlert className="tone-warning" />
      <p>
        <Sentence>{notes.join("\n")}</Sentence>
      </p>
      <IconButton icon={X} label="Hide this warning" onClick={() => setDismissed([...dismissed, ...notes])} />
    </div>
  );
}
