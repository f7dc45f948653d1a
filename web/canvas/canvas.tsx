import { Background, ReactFlow, useReactFlow, type Viewport, ViewportPortal } from "@xyflow/react";
import { type CSSProperties, type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import { showsDetails } from "../../core/scene/arrange.ts";
import { useGraph, usePendingEdits } from "../state/workspace.ts";
import { attachCamera, MAX_ZOOM, MIN_ZOOM, noteCameraMove, resizeCamera, useCamera } from "./camera.ts";
import { useDrag } from "./drag.ts";
import { EdgeHeads, EdgeLayer } from "./edge-layer.tsx";
import { NODE_TYPES, useFlowNodes } from "./flow-nodes.tsx";
import { followScene } from "./follow.ts";
import { canEase, isTyping } from "./motion.ts";
import { PaintedLayer } from "./painted-layer.tsx";
import { pointerHandlers } from "./pointer.ts";
import { updateVisible, useVisible, type Visible } from "./visible.ts";
import "@xyflow/react/dist/base.css";
import "./canvas.css";
import "./cards.css";

/** Farther away, a port would cover the gaps between cards, and a drag meant to pan would draw an edge. */
const LEAST_ZOOM_WITH_PORTS = 0.2;

function CameraLink(): null {
  const { setViewport, viewportInitialized } = useReactFlow();
  useEffect(() => {
    if (!viewportInitialized) return;
    const { x, y, zoom } = useCamera.getState();
    void setViewport({ x, y, zoom });
    attachCamera(setViewport);
    return () => attachCamera(undefined);
  }, [setViewport, viewportInitialized]);
  return null;
}

/** `event` is null when the move is our own. */
function onMove(event: unknown, viewport: Viewport): void {
  if (event) noteCameraMove(viewport);
}

function onMoveEnd(): void {
  updateVisible(true);
}

// React Flow listens for its keys on the whole document, where it would take them from the editor.
const NO_KEYS = {
  deleteKeyCode: null,
  selectionKeyCode: null,
  panActivationKeyCode: null,
  multiSelectionKeyCode: null,
  zoomActivationKeyCode: null,
  disableKeyboardA11y: true,
};

// Positions come from the layout, and selection and edges from our own state.
const VIEW_ONLY = {
  nodesDraggable: false,
  nodesConnectable: false,
  nodesFocusable: false,
  elementsSelectable: false,
};

function Flow({ visible }: { visible: Visible }): ReactNode {
  const [{ x, y, zoom }] = useState(useCamera.getState);
  const glides = useCamera((camera) => camera.glides);
  const isDetailed = useCamera(({ zoom }) => showsDetails(zoom, visible.scene.form));
  const motion = canEase(visible.scene) ? `${isTyping() ? "" : "animated"} ${glides ? "glides" : ""}` : "";
  const dotted = useCamera((camera) => camera.zoom >= 0.4);
  return (
    <ReactFlow
      className={`${motion} ${isDetailed ? "" : "brief-cards"} ${visible.scene.direction === "TB" ? "top-down" : ""}`}
      nodes={useFlowNodes(visible, isDetailed)}
      nodeTypes={NODE_TYPES}
      defaultViewport={{ x, y, zoom }}
      minZoom={MIN_ZOOM}
      maxZoom={MAX_ZOOM}
      onMove={onMove}
      onMoveEnd={onMoveEnd}
      zoomOnDoubleClick={false}
      paneDragThreshold={4}
      {...NO_KEYS}
      {...VIEW_ONLY}
    >
      <CameraLink />
      {dotted && <Background gap={20} color="var(--border-strong)" bgColor="transparent" />}
      <ViewportPortal>
        {visible.painted && <PaintedLayer visible={visible} />}
        <EdgeLayer visible={visible} />
      </ViewportPortal>
    </ReactFlow>
  );
}

export function Canvas(): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const visible = useVisible((state) => state.visible);
  const stale = useGraph(({ fault }) => fault !== undefined);
  const busy = usePendingEdits((count) => count > 0);
  const dragged = useDrag(({ anchor }) => anchor?.port);
  // In steps, since a change restyles every node.
  const portScale = useCamera(({ zoom }) => (zoom >= 0.4 ? 1 : 2 ** Math.ceil(Math.log2(0.4 / zoom))));
  const isDistant = useCamera(({ zoom }) => zoom < LEAST_ZOOM_WITH_PORTS);

  useLayoutEffect(() => {
    const canvas = element.current!;
    const measure = (): void => resizeCamera(canvas.clientWidth || 1, canvas.clientHeight || 1);
    const observer = new ResizeObserver(measure);
    observer.observe(canvas);
    measure();
    const stop = followScene();
    return () => {
      observer.disconnect();
      stop();
    };
  }, []);

  return (
    <div
      ref={element}
      className={`canvas ${stale ? "stale" : ""} ${isDistant ? "distant" : ""}`}
      role="application"
      aria-label="Graph. The arrow keys walk along edges, and ? lists all keys."
      // biome-ignore lint/a11y/noNoninteractiveTabindex: an application takes the keys
      tabIndex={0}
      aria-busy={busy}
      data-dragging={dragged}
      data-nodes={visible?.scene.nodes.length}
      data-edges={visible?.scene.edges.length}
      style={{ "--port-scale": portScale } as CSSProperties}
      {...pointerHandlers}
    >
      <EdgeHeads />
      {visible && <Flow visible={visible} />}
    </div>
  );
}
