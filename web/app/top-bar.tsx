import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { CommandButton } from "../commands/views.tsx";
import { ViewButtons } from "../learn/view-buttons.tsx";
import { OverviewButton } from "../overview/commands.tsx";
import { ProjectMenu, ShareMenu } from "../projects/menus.tsx";
import { RunControls } from "../run/controls.tsx";
import { openDag } from "../state/code-links.ts";
import { useOverview } from "../state/overview.ts";
import { useGraph, useHistory } from "../state/workspace.ts";
import { GLOSSARY } from "../ui/glossary.ts";
import { LongName } from "../ui/long-name.tsx";
import { ArrangementSwitch } from "./arrangement.tsx";
import "./top-bar.css";

function DagPicker(): ReactNode {
  const dags = useGraph((graph) => graph.dags);
  const shown = useGraph(({ dag }) => dag?.id);
  const isCovered = useOverview(({ isOpen }) => isOpen);
  if (shown === undefined) return null;
  return (
    <span className={`row field dag-picker ${isCovered ? "" : "mono"}`}>
      <LongName aria-hidden>{isCovered ? "Go to a Dag" : shown}</LongName>
      <ChevronDown className="muted" />
      <select
        aria-label="Dag"
        title={`${shown}\nDag: ${GLOSSARY.Dag}`}
        value={isCovered ? "" : shown}
        onChange={(event) => openDag(event.target.value)}
      >
        {isCovered && <option value="" hidden />}
        {dags.map(({ id }) => (
          <option key={id} value={id}>
            {id}
          </option>
        ))}
      </select>
    </span>
  );
}

function HistoryButtons(): ReactNode {
  useHistory(({ past, future }) => `${past.length > 0} ${future.length > 0}`);
  return (
    <span className="row buttons optional history">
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
      <OverviewButton />
      <DagPicker />
      <RunControls />
      <span className="spacer" />
      <ArrangementSwitch />
      <span className="row optional">
        <ShareMenu />
      </span>
      <ViewButtons />
    </>
  );
}
