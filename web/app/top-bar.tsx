import type { ReactNode } from "react";
import { CommandButton } from "../commands/views.tsx";
import { ViewButtons } from "../learn/view-buttons.tsx";
import { ProjectMenu, ShareMenu } from "../projects/menus.tsx";
import { RunControls } from "../run/controls.tsx";
import { showDag, useGraph, useHistory } from "../state/workspace.ts";
import { GLOSSARY } from "../ui/glossary.ts";
import { ArrangementSwitch } from "./arrangement.tsx";
import { EngineLabel } from "./engine-label.tsx";

function DagPicker(): ReactNode {
  const dags = useGraph((graph) => graph.dags);
  const shown = useGraph(({ dag }) => dag?.id);
  if (shown === undefined) return null;
  return (
    <select
      className="field mono dag-picker"
      aria-label="Dag"
      title={`Dag: ${GLOSSARY.Dag}`}
      value={shown}
      onChange={(event) => showDag(event.target.value)}
    >
      {dags.map(({ id }) => (
        <option key={id} value={id}>
          {id}
        </option>
      ))}
    </select>
  );
}

function HistoryButtons(): ReactNode {
  useHistory(({ past, future }) => `${past.length > 0} ${future.length > 0}`);
  return (
    <span className="row optional">
      <CommandButton id="history.undo" />
      <CommandButton id="history.redo" />
    </span>
  );
}

export function TopBar(): ReactNode {
  return (
    <>
      <ProjectMenu />
      <HistoryButtons />
      <span className="spacer" />
      <DagPicker />
      <EngineLabel />
      <RunControls />
      <span className="spacer" />
      <span className="row optional">
        <ArrangementSwitch />
        <CommandButton id="app.search" />
        <CommandButton id="app.theme" />
        <CommandButton id="app.help" />
        <ShareMenu />
      </span>
      <ViewButtons />
    </>
  );
}
