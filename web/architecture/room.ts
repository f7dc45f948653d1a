import { type RefObject, useLayoutEffect, useState } from "react";

export interface Room {
  /** Above 1 to be read from afar, and a little below it to fit a small panel. */
  zoom: number;
  /** `low` has one thing at a time, `high` one detail below the components, and `full` two. */
  layout: "low" | "high" | "full";
  /** In a narrow pane, what runs from left to right runs downwards. */
  upright: boolean;
}

const LEAST = { width: 640, height: 218 };
const LEAST_UPRIGHT = { width: 455, height: 344 };
const LEAST_ZOOM = 0.85;
/** The size that is enlarged to fill a window. */
const SLIDE = { width: 760, height: 520 };
const HIGH_FROM_HEIGHT = 400;
const UPRIGHT_HIGH_FROM_HEIGHT = 600;
const FULL_FROM_WIDTH = 940;

export function useRoom(element: RefObject<HTMLElement | null>, enlarges: boolean): Room {
  const [{ width, height }, setSize] = useState(LEAST);
  useLayoutEffect(() => {
    const frame = element.current!;
    // In the element's own pixels, since presentation mode may have enlarged it already.
    const measure = (): void => setSize({ width: frame.clientWidth, height: frame.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(frame);
    measure();
    return () => observer.disconnect();
  }, [element]);
  const fit = (size: typeof LEAST): number => Math.min(width / size.width, height / size.height);
  const upright = width < LEAST.width * LEAST_ZOOM;
  const zoom = Math.max(
    LEAST_ZOOM,
    Math.min(1, fit(upright ? LEAST_UPRIGHT : LEAST)),
    enlarges ? fit(SLIDE) : 0,
  );
  if (height / zoom < (upright ? UPRIGHT_HIGH_FROM_HEIGHT : HIGH_FROM_HEIGHT))
    return { zoom, upright, layout: "low" };
  return { zoom, upright, layout: width / zoom < FULL_FROM_WIDTH ? "high" : "full" };
}
