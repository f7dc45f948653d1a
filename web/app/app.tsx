// The window's frame. Only it and the canvas load before the first graph; the rest follows.

import { lazy, type ReactNode, Suspense, use, useEffect, useState } from "react";
import { Group, Panel, type PanelImperativeHandle, Separator } from "react-resizable-panels";
import { Canvas } from "../canvas/canvas.tsx";
import { useProject } from "../projects/current.ts";
import { useOverview } from "../state/overview.ts";
import { setCodeOpen, usePanels } from "../state/panels.ts";
import { dockShare, useWindowWidth } from "../state/window-width.ts";
import { useDocuments, useGraph } from "../state/workspace.ts";
import { useSidePanePlace } from "./side-pane-place.ts";
import "./app.css";

type Parts = typeof import("./parts.tsx");

let loading: Promise<Parts> | undefined;

async function loadParts(): Promise<Parts> {
  const parts = await import("./parts.tsx");
  parts.startParts();
  return parts;
}

/** Unlike `lazy`, it does not suspend once any part has been shown, so keys never go astray as a pane opens. */
function Part({ name }: { name: Exclude<keyof Parts, "startParts"> }): ReactNode {
  loading ??= loadParts();
  const Loaded = use(loading)[name];
  return <Loaded />;
}

const Overview = lazy(async () => ({ default: (await import("../overview/overview.tsx")).Overview }));
const Editor = lazy(async () => {
  const { Editor, startEditor } = await import("../editor/editor.tsx");
  startEditor();
  return { default: Editor };
});

const LONGEST_WAIT_MS = 1_500;

/** True once the first graph is painted, or has been waited for long enough. */
function useFirstGraphDrawn(): boolean {
  const evaluated = useGraph((graph) => Boolean(graph.evaluated ?? graph.dag));
  const [drawn, setDrawn] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setDrawn, evaluated ? 30 : LONGEST_WAIT_MS, true);
    return () => clearTimeout(timer);
  }, [evaluated]);
  return drawn;
}

function PlainCode(): ReactNode {
  const text = useDocuments(({ files, active }) => files.get(active ?? "")?.slice(0, 4_000));
  return <pre className="plain-code">{text}</pre>;
}

/** A phone has room for a lesson and the graph, and for the code only when it is asked for. */
function useRoomForLesson(isNarrow: boolean): void {
  const isCrowded = usePanels(({ sidebar }) => sidebar === "learn") && isNarrow;
  useEffect(() => {
    if (!isCrowded) return;
    setCodeOpen(false);
    return () => setCodeOpen(true);
  }, [isCrowded]);
}

/** A lesson narrows both panes, and its graph is small, so the code gets more of what is left. */
function useWiderCode(isNarrow: boolean): (panel: PanelImperativeHandle | null) => void {
  const [code, setCode] = useState<PanelImperativeHandle | null>(null);
  const isLesson = useProject(({ home }) => home?.id.startsWith("lesson:"));
  const isWider = usePanels(({ sidebar }) => sidebar === "learn") && isLesson && !isNarrow;
  useEffect(() => {
    if (!isWider || !code) return;
    const before = code.getSize().asPercentage;
    code.resize("52%");
    return () => void (usePanels.getState().codeOpen && code.resize(`${before}%`));
  }, [isWider, code]);
  return setCode;
}

export function App(): ReactNode {
  const ready = useFirstGraphDrawn();
  const later = (child: ReactNode, fallback?: ReactNode): ReactNode =>
    ready ? <Suspense fallback={fallback}>{child}</Suspense> : fallback;
  const sidePane = useSidePanePlace();
  const dockOpen = usePanels((panels) => panels.dockOpen);
  const codeOpen = usePanels((panels) => panels.codeOpen);
  const graphOpen = usePanels((panels) => panels.graphOpen);
  const overviewOpen = useOverview(({ isOpen }) => isOpen);
  const width = useWindowWidth();
  useRoomForLesson(width === "narrow");
  const codePanel = useWiderCode(width === "narrow");
  return (
    <div className="app" data-width={width} data-overview={overviewOpen}>
      <header className="top-bar">
        <h1 className="brand">
          <img src="icon.svg" alt="" width="20" height="20" />
          <span>Dagwright</span>
        </h1>
        {later(<Part name="TopBar" />)}
      </header>
      {overviewOpen && <main className="cover">{later(<Overview />)}</main>}
      <main inert={overviewOpen}>
        <aside className={`sidebar ${sidePane === "sidebar" ? "open" : ""}`} aria-label="Sidebar">
          {later(<Part name="Rail" />)}
          {sidePane === "sidebar" && later(<Part name="SidePane" />)}
        </aside>
        <Group
          className="panes"
          orientation={width === "narrow" ? "vertical" : "horizontal"}
          disabled={!graphOpen || overviewOpen}
        >
          {codeOpen && (
            <Panel
              id="code"
              panelRef={codePanel}
              className="pane"
              defaultSize={width === "narrow" ? "25%" : "36%"}
              minSize={120}
              collapsible
            >
              {sidePane === "above code" && (
                <div className="above-code">{later(<Part name="SidePane" />)}</div>
              )}
              <div className="tab-bar">{later(<Part name="FileTabs" />)}</div>
              <div className="pane-body">{later(<Editor />, <PlainCode />)}</div>
            </Panel>
          )}
          {codeOpen && (
            <Separator className="divider" aria-label="Between code and graph" inert={!graphOpen} />
          )}
          <Panel id="graph" className="pane" minSize={240} inert={!graphOpen}>
            <Group orientation="vertical" disabled={!graphOpen || !dockOpen}>
              <Panel id="canvas" className="pane" minSize={120}>
                <div className="pane-body">
                  <Canvas />
                  {later(<Part name="OverCanvas" />)}
                </div>
                {later(<Part name="RunWarning" />)}
              </Panel>
              <Separator className="divider" aria-label="Between graph and lower panel" inert={!dockOpen} />
              <Panel
                id="dock"
                className="pane"
                defaultSize={`${dockShare() * 100}%`}
                minSize={110}
                data-open={dockOpen}
              >
                {later(<Part name="Dock" />)}
              </Panel>
            </Group>
          </Panel>
        </Group>
        {width === "wide" && graphOpen && (
          <aside className="inspector-column" aria-label="Inspector">
            {later(<Part name="Inspector" />)}
          </aside>
        )}
      </main>
      {later(<Part name="Dialogs" />)}
      {later(<Part name="Toast" />)}
    </div>
  );
}
