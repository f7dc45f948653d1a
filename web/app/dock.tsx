// The lower panel: a tab for each thing that the user does, and beside them the views of the open one.

import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import type { Command } from "../commands/command.ts";
import { CommandButton } from "../commands/views.tsx";
import { showDockTab, usePanels } from "../state/panels.ts";
import { useWindowWidth } from "../state/window-width.ts";
import { explain } from "../ui/glossary.ts";
import { keepFocus } from "../ui/keep-focus.ts";
import { EngineLabel } from "./engine-label.tsx";
import { type DockGroup, dockGroups } from "./tabs.ts";
import "./dock.css";

const PANEL_ID = "dock-view";

/** By a group's title, the view at which the user left it. */
const leftAt = new Map<string, string>();

export const dockCommands: Command[] = dockGroups
  .flatMap(({ tabs, icon }) => tabs.map((tab) => ({ ...tab, icon })))
  .map(({ id, title, icon }) => ({
    icon,
    id: `dock.${id}`,
    title: `Show the ${title} tab`,
    section: "Lower panel",
    perform: () => showDockTab(id),
  }));

function Views({ group, shown }: { group: DockGroup; shown: string }): ReactNode {
  return (
    <Tabs.Root asChild value={shown} onValueChange={showDockTab}>
      <Tabs.List className="switch" aria-label={`Views of ${group.title}`}>
        {group.tabs.map(({ id, title }) => (
          <Tabs.Trigger
            key={id}
            className="button"
            value={id}
            title={explain(title)}
            aria-controls={PANEL_ID}
          >
            {title}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
    </Tabs.Root>
  );
}

export function Dock(): ReactNode {
  const dock = usePanels((panels) => panels.dock);
  const isOpen = usePanels((panels) => panels.dockOpen);
  const hasOwnInspector = useWindowWidth() === "wide";
  const groups = dockGroups.filter(({ tabs }) => tabs[0]!.id !== "inspector" || !hasOwnInspector);
  const group = groups.find(({ tabs }) => tabs.some(({ id }) => id === dock)) ?? groups[0]!;
  const shown = group.tabs.find(({ id }) => id === dock) ?? group.tabs[0]!;
  const showGroup = (title: string): void => {
    leftAt.set(group.title, shown.id);
    showDockTab(leftAt.get(title) ?? groups.find((each) => each.title === title)!.tabs[0]!.id);
  };
  return (
    <Tabs.Root
      className="pane"
      value={isOpen ? group.title : ""}
      // The Tab key passes a closed panel without opening it.
      activationMode={isOpen ? "automatic" : "manual"}
      onValueChange={showGroup}
    >
      <div className="tab-bar dock-bar">
        <Tabs.List className="tabs" aria-label="Lower panel">
          {groups.map(({ title, icon: Icon, badge: Badge }) => (
            <Tabs.Trigger
              key={title}
              className="tab"
              value={title}
              title={title}
              aria-controls={isOpen ? PANEL_ID : undefined}
            >
              <Icon />
              <span className="title">{title}</span>
              {Badge && <Badge />}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {isOpen && group.tabs.length > 1 && <Views group={group} shown={shown.id} />}
        <span className="row end">
          <EngineLabel />
          <CommandButton id="app.dock" />
        </span>
      </div>
      {isOpen && (
        <Tabs.Content
          ref={keepFocus}
          id={PANEL_ID}
          className="pane-body"
          value={group.title}
          // Once the user works in it, it stays open.
          onFocus={() => usePanels.getState().dockIsUsers || showDockTab(shown.id)}
        >
          <shown.view />
        </Tabs.Content>
      )}
    </Tabs.Root>
  );
}
