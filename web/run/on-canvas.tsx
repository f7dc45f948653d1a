import { Hand, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { hasActions, hasReasons } from "../../core/runs/extras.ts";
import { awaitingInput, type Run, type RunSource } from "../../core/runs/source.ts";
import { listOf, quote } from "../../core/words.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { DeployedNotes } from "./deployed/later.tsx";
import { LoneHandlers } from "./handlers.tsx";
import { showInstance } from "./navigate.ts";
import { useRaceAlert } from "./races.tsx";
import { player, presentSession, shownRun, useRunSource, useStaleness } from "./store.ts";
import { instanceName, Sentence } from "./text.tsx";

function AwaitingInput(): ReactNode {
  const source = useRunSource();
  const [first, ...others] = source && hasActions(source) ? awaitingInput(source) : [];
  if (!first) return null;
  return (
    <div className="row floating awaiting" role="status">
      <Hand />
      <span className="clip">
        <code>{instanceName(first)}</code> {others.length > 0 ? `and ${others.length} more await` : "awaits"}{" "}
        your answer
      </span>
      <button type="button" className="button" onClick={() => showInstance(first, "Why")}>
        Respond
      </button>
    </div>
  );
}

interface Alert {
  sentence: string;
  label: string;
  perform(): Promise<void>;
}

function stoppedAlert(source: RunSource, run: Run): Alert | undefined {
  const rows = source.instances(run.id).filter((row) => row.stoppedBySandbox);
  const names = [...new Set(rows.map(({ taskId }) => quote(taskId)))];
  if (names.length === 0) return undefined;
  return {
    sentence: `A limit of the sandbox stopped ${listOf(names)}. In Airflow ${names.length > 1 ? "they" : "it"} may well succeed.`,
    label: "Assume all such tasks succeed",
    perform: async () => (await player()).assumeStopped(),
  };
}

/** Every card of such a run may be green, so nothing else on the canvas would tell of it. */
function warningAlert(source: RunSource, run: Run): Alert | undefined {
  const warning = hasReasons(source) ? source.warning(run.id) : undefined;
  return (
    warning && {
      sentence: warning.sentence,
      label: warning.fix.label,
      perform: async () => (await import("./fixes.ts")).applyFix(warning.fix),
    }
  );
}

/** It stands under the canvas, so that it hides none of the cards that it speaks of. */
export function RunWarning(): ReactNode {
  const source = useRunSource();
  useStaleness();
  const [dismissed, setDismissed] = useState<string[]>([]);
  const race = useRaceAlert();
  const run = shownRun();
  const alerts =
    source && run && presentSession() ? [stoppedAlert(source, run), warningAlert(source, run), race] : [];
  const alert = alerts.find((each) => each && !dismissed.includes(each.sentence));
  if (!alert) return null;
  return (
    <div className="row run-warning" role="status">
      <TriangleAlert className="tone-warning" />
      <p>
        <Sentence>{alert.sentence}</Sentence>
      </p>
      <button type="button" className="button" onClick={alert.perform}>
        {alert.label}
      </button>
      <IconButton
        icon={X}
        label="Hide this warning"
        onClick={() => setDismissed([...dismissed, alert.sentence])}
      />
    </div>
  );
}

/** What a run lays over the canvas, beyond the states on its cards. */
export function RunOnCanvas(): ReactNode {
  return (
    <>
      <LoneHandlers />
      <AwaitingInput />
      <DeployedNotes />
    </>
  );
}
