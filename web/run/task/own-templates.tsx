import { type ReactNode, useEffect, useState } from "react";
import { type Rendering, renderable, runToRender } from "../../../core/python/render-request.ts";
import { hasHistory, type WithHistory } from "../../../core/runs/extras.ts";
import type { Instance, RunSource } from "../../../core/runs/source.ts";
import { useOwnEngine } from "../../state/engine.ts";
import { projectRequest } from "../../state/workspace.ts";
import { useRun } from "../store.ts";
import { Templates } from "./templates.tsx";

export function rendersInOwnAirflow(source: RunSource, row: Instance): source is WithHistory {
  if (!useOwnEngine.getState().engine || !hasHistory(source)) return false;
  return renderable(source, source.run(row.run)!, [row]).length > 0;
}

function useRendering(source: WithHistory, { id, run: runId, tryNumber }: Instance): Rendering | undefined {
  const [rendering, setRendering] = useState<Rendering>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: each try is rendered afresh
  useEffect(() => {
    let isWanted = true;
    const run = source.run(runId)!;
    const question = {
      entry: source.dagOf(run).entry,
      run: runToRender(source, run, [source.instance(id)!]),
      scenario: useRun.getState().inputs?.scenario ?? {},
      conditions: projectRequest().conditions,
    };
    useOwnEngine
      .getState()
      .engine?.render(question)
      .catch(({ message }: Error) => ({ unseen: message.replace(/\.$/, "") }))
      .then((answer) => isWanted && setRendering(answer));
    return () => {
      isWanted = false;
    };
  }, [source, id, runId, tryNumber]);
  return rendering;
}

function noteOn(rendering: Rendering | undefined): string {
  if (!rendering) return "Your Airflow is rendering them…";
  const { rendered, fault, unseen } = rendering;
  if (fault) return `In your Airflow this task fails, since a template does not render. ${fault}`;
  if (!rendered) return `Your Airflow did not render them: ${unseen}.`;
  return Object.keys(rendered).length > 0 ? "As your Airflow renders them." : "It has no template fields.";
}

/** A task's template fields under `--python`. */
export function OwnTemplates({ source, row }: { source: WithHistory; row: Instance }): ReactNode {
  const rendering = useRendering(source, row);
  return (
    <Templates rendered={Object.entries(rendering?.rendered ?? {}).filter(([, value]) => value !== null)}>
      <p className={rendering?.fault ? "tone-error" : "muted"} role="status">
        {noteOn(rendering)}
      </p>
    </Templates>
  );
}
