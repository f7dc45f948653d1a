import { useSyncExternalStore } from "react";
import { usePanels } from "./panels.ts";
import { useViewMode } from "./view-mode.ts";

/** `wide` has room for the inspector beside the graph. `narrow` puts the code above it. */
export type WindowWidth = "narrow" | "usual" | "wide";

export const isNarrow = (): boolean => innerWidth < 760;

/** How much of the graph's pane the lower panel takes when it first opens. */
export const dockShare = (): number => (isNarrow() ? 0.5 : 0.38);

function subscribe(listener: () => void): () => void {
  addEventListener("resize", listener);
  return () => removeEventListener("resize", listener);
}

export function useWindowWidth(): WindowWidth {
  const isUsual = useViewMode() === "usual";
  const isLearning = usePanels(({ sidebar }) => sidebar === "learn");
  return useSyncExternalStore(subscribe, () =>
    isNarrow() ? "narrow" : innerWidth < 1700 || isLearning || !isUsual ? "usual" : "wide",
  );
}
