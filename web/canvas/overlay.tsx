// Everything that floats over the canvas. It loads after the first graph is drawn.

import { CircleAlert, Crosshair, LoaderCircle, Plus, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { commandById, execute } from "../commands/commands.ts";
import { CommandButton, PointMenu } from "../commands/views.tsx";
import { PlaceLink } from "../editor/place-link.tsx";
import { usePreferences } from "../state/preferences.ts";
import { selectedEdge, useScene } from "../state/scene.ts";
import { useSelection } from "../state/selection.ts";
import { readingText, useEvaluator, useGraph, workspace } from "../state/workspace.ts";
import { toScreen, useCamera } from "./camera.ts";
import { DragFeedback } from "./drag-feedback.tsx";
import { describeEdge, EDGE_MEANINGS } from "./edge-layer.tsx";
import { focusCanvas } from "./focus.ts";
import { Minimap } from "./minimap.tsx";
import { NameField } from "./name-field.tsx";
import { closeContextMenu, menuOfSelection, usePointer } from "./pointer.ts";
import "./overlay.css";

function Legend(): ReactNode {
  const hasReads = useScene(({ scene }) => Boolean(scene?.reads.length));
  const entries = Object.entries(EDGE_MEANINGS).filter(([kind]) => hasReads || kind !== "read");
  return (
    <ul className="legend" aria-label="Legend">
      {entries.map(([kind, meaning]) => (
        <li key={kind} title={meaning}>
          <svg width="28" height="12" aria-hidden="true">
            <path d="M0 6H31" className={`edge ${kind}`} pathLength="31" strokeDasharray="24 7" />
          </svg>
          {kind}
        </li>
      ))}
    </ul>
  );
}

function Banner(): ReactNode {
  const fault = useGraph((graph) => graph.fault);
  const hasGraph = useGraph(({ dag }) => dag !== undefined);
  const { paused, waitingFor, reading } = useEvaluator();
  if (paused) {
    return (
      <div className="banner floating" role="alert">
        <TriangleAlert className="tone-warning" />
        <p>
          This code was running when the page last stopped, so it has not been run. It may have used up the
          memory.
        </p>
        <button type="button" className="button" onClick={workspace.resumeEvaluating}>
          Run the code
        </button>
      </div>
    );
  }
  if (waitingFor) {
    return (
      <div className="banner floating" role="status">
        <LoaderCircle className="spinning" />
        <p>{waitingFor === "engine" ? "Starting Python…" : "The code is still running…"}</p>
      </div>
    );
  }
  if (reading) {
    return (
      <div className="banner floating" role="status">
        <LoaderCircle className="spinning" />
        <p>{readingText(reading)}</p>
      </div>
    );
  }
  if (!fault) return null;
  return (
    <div className="banner floating" role="alert">
      <CircleAlert className={fault.code === "no-dag" ? "tone-info" : "tone-error"} />
      <p>
        {fault.message} <PlaceLink place={fault} />
        {hasGraph && <span className="muted"> This is the last good graph.</span>}
      </p>
      {fault.code === "no-dag" && <CommandButton id="dag.new" look="primary" />}
    </div>
  );
}

function Marquee(): ReactNode {
  const box = usePointer(({ marquee }) => marquee);
  if (!box) return null;
  const { x, y } = toScreen(box);
  const { zoom } = useCamera.getState();
  return (
    <div
      className="marquee"
      style={{ left: x, top: y, width: box.width * zoom, height: box.height * zoom }}
    />
  );
}

function Announcer(): ReactNode {
  const { nodes } = useSelection();
  const edge = selectedEdge();
  const said = edge ? describeEdge(edge) : nodes.length > 3 ? `${nodes.length} tasks` : nodes.join(", ");
  return (
    <p className="spoken" aria-live="polite">
      {said && `Selected ${said}`}
    </p>
  );
}

/** `note` goes in the toolbar, and `children` below it. */
export function CanvasOverlay({ note, children }: { note: ReactNode; children: ReactNode }): ReactNode {
  const scene = useScene((state) => state.scene);
  const focus = useScene((state) => state.focus);
  const minimap = usePreferences((preferences) => preferences.minimap);
  const menuAt = usePointer((pointer) => pointer.menuAt);
  return (
    <div className="canvas-overlay">
      {scene && (
        <div className="canvas-bar">
          <button
            type="button"
            className="button"
            aria-haspopup="dialog"
            onClick={() => execute(commandById("add.pick"))}
          >
            <Plus /> Add
          </button>
          {focus && (
            <span className="row focus-note">
              <Crosshair />
              <span className="clip">
                {focus.directions.join(" and ")} of <code>{focus.task}</code>
              </span>
              <CommandButton id="view.unfocus" />
            </span>
          )}
          {note}
          <span className="spacer" />
          <div className="tools">
            {["view.zoom-out", "view.zoom-in", "view.fit", "view.direction"].map((id) => (
              <CommandButton key={id} id={id} />
            ))}
          </div>
        </div>
      )}
      {children}
      <Banner />
      {scene?.nodes.length === 0 && scene.groups.length === 0 && (
        <div className="empty">
          This Dag has no tasks yet.
          <CommandButton id="add.handler" look="primary" />
        </div>
      )}
      {scene && <Legend />}
      {scene && minimap && scene.nodes.length > 0 && <Minimap scene={scene} />}
      {scene && <DragFeedback scene={scene} />}
      {scene && <NameField scene={scene} />}
      {menuAt && (
        <PointMenu id={menuOfSelection()} at={menuAt} onClose={closeContextMenu} onClosed={focusCanvas} />
      )}
      <Marquee />
      <Announcer />
    </div>
  );
}
