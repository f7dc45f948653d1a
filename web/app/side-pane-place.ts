import { useLearn } from "../learn/store.ts";
import { useProject } from "../projects/current.ts";
import { usePanels } from "../state/panels.ts";
import { useViewMode } from "../state/view-mode.ts";
import { useWindowWidth } from "../state/window-width.ts";

/** Where the sidebar's open tab stands. An example's few lines would waste a column that its code and graph need. */
export function useSidePanePlace(): "sidebar" | "above code" | undefined {
  const sidebar = usePanels((panels) => panels.sidebar);
  const codeOpen = usePanels((panels) => panels.codeOpen);
  const isExample = useProject(({ home }) => home?.id.startsWith("example:"));
  const browsing = useLearn((learn) => learn.browsing);
  const isUsual = useViewMode() === "usual";
  const isNarrow = useWindowWidth() === "narrow";
  if (sidebar === undefined) return undefined;
  const showsExample = sidebar === "learn" && isExample && !browsing;
  return showsExample && codeOpen && isUsual && !isNarrow ? "above code" : "sidebar";
}
