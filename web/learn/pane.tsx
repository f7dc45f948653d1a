import { ArrowLeft, Undo2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { CommandButton } from "../commands/views.tsx";
import type { Example } from "../examples/gallery.ts";
import { useProject } from "../projects/current.ts";
import { reportFailure } from "../projects/dialogs/pieces.ts";
import { token } from "../projects/folder/token.ts";
import type { WorkspaceRecord } from "../projects/storage/database.ts";
import { listWorkspaces } from "../projects/storage/workspaces.ts";
import { openStored } from "../projects/switching.ts";
import { arrange, usePanels } from "../state/panels.ts";
import { useViewMode } from "../state/view-mode.ts";
import { useWindowWidth } from "../state/window-width.ts";
import { LessonPage } from "./lesson-page.tsx";
import { isLesson, keyOf, type Material, materialOf } from "./material.ts";
import { PlayButton } from "./play-button.tsx";
import { Prose } from "./prose.tsx";
import { Course, Examples, Glossary } from "./shelves.tsx";
import { isMaterial, type Shelf, showShelf, useLearn } from "./store.ts";
import "./learn.css";

const SHELVES = { Course, Examples, Glossary };

function ExamplePage({ example }: { example: Example }): ReactNode {
  return (
    <section>
      <h3>{example.title}</h3>
      <Prose>{example.text}</Prose>
      <PlayButton material={example} primary>
        Play the scenario
      </PlayButton>
    </section>
  );
}

function Open({ material }: { material: Material }): ReactNode {
  const shelf = isLesson(material) ? "Course" : "Examples";
  const codeOpen = usePanels((panels) => panels.codeOpen);
  const isUsual = useViewMode() === "usual";
  const isNarrow = useWindowWidth() === "narrow";
  return (
    <>
      <div className="tab-bar">
        <button type="button" className="button quiet" onClick={() => showShelf(shelf)}>
          <ArrowLeft /> {shelf}
        </button>
        <span className="spacer" />
        {!codeOpen && (
          <button type="button" className="button" onClick={() => arrange(isNarrow ? "code" : "split")}>
            Show code
          </button>
        )}
        {codeOpen && isNarrow && (
          <button type="button" className="button" onClick={() => arrange("graph")}>
            Show graph
          </button>
        )}
        <CommandButton id="learn.restart" />
        {isUsual && <CommandButton id="learn.link" />}
        {isUsual && !isNarrow && <CommandButton id="learn.present" />}
      </div>
      <article className="learn" aria-label={material.title}>
        {isLesson(material) ? <LessonPage lesson={material} /> : <ExamplePage example={material} />}
      </article>
    </>
  );
}

function WayBack(): ReactNode {
  const [own, setOwn] = useState<WorkspaceRecord>();
  useEffect(
    () => reportFailure(listWorkspaces().then((all) => setOwn(all.find(({ id }) => !isMaterial(id))))),
    [],
  );
  if (token) return <CommandButton id="project.served" look="quiet" />;
  return (
    own && (
      <button type="button" className="button quiet" onClick={() => reportFailure(openStored(own.id))}>
        <Undo2 /> <span className="clip">Back to {own.name}</span>
      </button>
    )
  );
}

function Shelves({ hasOpen }: { hasOpen: boolean }): ReactNode {
  const shelf = useLearn((learn) => learn.shelf);
  const View = SHELVES[shelf];
  return (
    <>
      <nav className="tab-bar" aria-label="Learn">
        {Object.keys(SHELVES).map((name) => (
          <button
            key={name}
            type="button"
            className="tab"
            aria-current={name === shelf}
            onClick={() => showShelf(name as Shelf)}
          >
            {name}
          </button>
        ))}
      </nav>
      <div key={shelf} className="learn">
        <View />
      </div>
      {hasOpen && (
        <footer className="way-back">
          <WayBack />
        </footer>
      )}
    </>
  );
}

export default function Pane(): ReactNode {
  const material = materialOf(useProject(({ home }) => home?.id));
  const browsing = useLearn((learn) => learn.browsing);
  return material && !browsing ? (
    <Open key={keyOf(material)} material={material} />
  ) : (
    <Shelves hasOpen={material !== undefined} />
  );
}
