import { SlidersHorizontal } from "lucide-react";
import type { ReactNode } from "react";
import { formatCount } from "../../core/limits.ts";
import { CommandButton, CommandMenu } from "../commands/views.tsx";
import { useMachine } from "../state/machine.ts";
import { useGraph } from "../state/workspace.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import { DeployedControls } from "./deployed/later.tsx";
import { useDeployed } from "./deployed/store.ts";
import { isEarlier } from "./earlier-runs.ts";
import { player, shownRun, useRun, useRunSource, useSession, useStaleness } from "./store.ts";
import { dateText, shortDuration } from "./text.tsx";
import "./run.css";

function Scrubber(): ReactNode {
  const session = useSession();
  const now = session?.view.now ?? 0;
  const elapsed = shortDuration(now - (session?.events[0]?.at ?? now));
  return (
    <span className="row scrubber">
      <input
        type="range"
        aria-label="Moment"
        aria-valuetext={`${elapsed} in, event ${session?.moment ?? 0}`}
        disabled={!session}
        max={session?.events.length ?? 1}
        value={session?.moment ?? 0}
        onChange={(event) => {
          const moment = event.target.valueAsNumber;
          void player().then(({ seek }) => seek(moment));
        }}
      />
      <time className="muted" title={session && `The virtual clock: ${dateText(now)} UTC`}>
        {elapsed}
      </time>
    </span>
  );
}

function Status(): ReactNode {
  const source = useRunSource();
  const changed = useStaleness();
  const run = shownRun();
  const isReal = useRun(({ inputs }) => inputs?.isReal);
  const assumed = run ? source!.instances(run.id).filter((row) => row.assumed).length : 0;
  const isPartial = useGraph(({ evaluation }) =>
    evaluation.dags.find(({ id }) => id === run?.dagId)?.tasks.some(({ opaque }) => opaque),
  );
  return (
    <output className="row run-status" aria-label="State of the Dag Run" data-run-state={run?.state}>
      {run ? <StateBadge state={run.state} /> : <span className="muted">Not started</span>}
      {assumed > 0 && (
        <span className="tag tone-warning" title="Their work did not run here, and their success is made up.">
          {formatCount(assumed)} assumed
        </span>
      )}
      {isReal && !isEarlier(source) && (
        <span className="tag tone-info" title="Its tasks run on your machine, outside the sandbox.">
          real
        </span>
      )}
      {isEarlier(source) && <span className="tag muted">earlier run</span>}
      {run && isPartial && (
        <span
          className="tag tone-warning"
          title="The striped cards stand for tasks that were not read, and did not run."
        >
          part unseen
        </span>
      )}
      {run && changed && (
        <span className="tag tone-warning" title={`The ${changed} has changed since. Run starts afresh.`}>
          stale
        </span>
      )}
    </output>
  );
}

export function RunControls(): ReactNode {
  useRunSource();
  const { machine } = useMachine();
  if (useDeployed(({ visit }) => visit !== undefined)) return <DeployedControls />;
  return (
    <div className="row run-controls">
      <CommandButton id="run.play" look="primary" />
      <span className="row buttons">
        {machine && <CommandButton id="run.real" />}
        {["run.trigger", "run.pause", "run.step-back", "run.step", "run.reset"].map((id) => (
          <CommandButton key={id} id={id} />
        ))}
        <CommandMenu id="run">
          <IconButton icon={SlidersHorizontal} label="Playback options" />
        </CommandMenu>
      </span>
      <Scrubber />
      <Status />
    </div>
  );
}
