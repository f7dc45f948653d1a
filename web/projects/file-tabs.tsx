import { X } from "lucide-react";
import type { ReactNode } from "react";
import { CommandButton } from "../commands/views.tsx";
import { closeTab, showFile, useDocuments } from "../state/workspace.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { LongName } from "../ui/long-name.tsx";

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

function keepInSight(tab: HTMLElement): () => void {
  const observer = new ResizeObserver(() => tab.scrollIntoView({ inline: "nearest", block: "nearest" }));
  observer.observe(tab.parentElement!);
  return () => observer.disconnect();
}

export function FileTabs(): ReactNode {
  const tabs = useDocuments((documents) => documents.tabs);
  const active = useDocuments((documents) => documents.active);
  const isAmbiguous = (path: string): boolean =>
    tabs.some((other) => other !== path && nameOf(other) === nameOf(path));
  return (
    <>
      <nav className="tabs" aria-label="Open files">
        {tabs.map((path) => (
          <span key={path} className="file-tab" ref={path === active ? keepInSight : undefined}>
            <button
              type="button"
              className="tab"
              aria-current={path === active}
              onClick={() => showFile(path)}
              onAuxClick={({ button }) => button === 1 && closeTab(path)}
            >
              <LongName title={path}>{isAmbiguous(path) ? path : nameOf(path)}</LongName>
            </button>
            {tabs.length > 1 && (
              <IconButton icon={X} label={`Close ${path}`} onClick={() => closeTab(path)} />
            )}
          </span>
        ))}
      </nav>
      <CommandButton id="file.new" />
      <CommandButton id="file.download" />
    </>
  );
}
