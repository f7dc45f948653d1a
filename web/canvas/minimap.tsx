import { type PointerEvent, type ReactNode, useDeferredValue, useEffect, useRef } from "react";
import type { Scene } from "../../core/scene/scene.ts";
import { useTheme } from "../state/preferences.ts";
import { useRunOverlay } from "../state/run-overlay.ts";
import { centreOn, sight, useCamera } from "./camera.ts";
import { contains, grown } from "./geometry.ts";
import { paintNodes, prepare } from "./paint.ts";

const SIZE = { width: 112, height: 56 };

/** Painted, since React Flow's own knows only the nodes that are in sight. */
function Overview({ scene: newest }: { scene: Scene }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const scene = useDeferredValue(newest);
  const run = useDeferredValue(useRunOverlay((overlay) => overlay.tasks));
  const theme = useTheme();
  const { bounds } = scene.layout;
  const zoom = Math.min((SIZE.width - 8) / bounds.width, (SIZE.height - 8) / bounds.height, 0.12);
  const region = grown(
    bounds,
    (SIZE.width / zoom - bounds.width) / 2,
    (SIZE.height / zoom - bounds.height) / 2,
  );

  // biome-ignore lint/correctness/useExhaustiveDependencies: the region follows from the scene, and the colours from the theme
  useEffect(
    () => paintNodes(prepare(canvas.current!, region, zoom), scene, zoom, { run }),
    [scene, run, theme],
  );

  const steer = (event: PointerEvent<HTMLDivElement>): void => {
    if (event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const { left, top } = event.currentTarget.getBoundingClientRect();
    centreOn({ x: region.x + (event.clientX - left) / zoom, y: region.y + (event.clientY - top) / zoom });
  };
  const seen = sight(useCamera());
  const frame = {
    translate: `${(seen.x - region.x) * zoom}px ${(seen.y - region.y) * zoom}px`,
    width: seen.width * zoom,
    height: seen.height * zoom,
  };
  return (
    <div
      className="minimap"
      role="img"
      aria-label="Minimap"
      style={SIZE}
      onPointerDown={steer}
      onPointerMove={steer}
    >
      <canvas ref={canvas} />
      <div style={frame} />
    </div>
  );
}

/** With the whole graph in sight there is nowhere to go, and it could lie over a task. */
export function Minimap({ scene }: { scene: Scene }): ReactNode {
  const isNeeded = useCamera((camera) => !contains(sight(camera), scene.layout.bounds));
  return isNeeded && <Overview scene={scene} />;
}
