import type { ReactNode } from "react";
import { CommandButton } from "../commands/views.tsx";
import { toggleSidebarTab, usePanels } from "../state/panels.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { keepFocus } from "../ui/keep-focus.ts";
import { sidebarTabs } from "./tabs.ts";

export function Rail(): ReactNode {
  const sidebar = usePanels((panels) => panels.sidebar);
  return (
    <nav className="rail">
      {sidebarTabs.map(({ id, title, icon }) => (
        <IconButton
          key={id}
          icon={icon}
          label={title}
          aria-pressed={id === sidebar}
          onClick={() => toggleSidebarTab(id)}
        />
      ))}
      <span className="spacer" />
      {["app.search", "app.theme", "app.help"].map((id) => (
        <CommandButton key={id} id={id} />
      ))}
    </nav>
  );
}

export function SidePane(): ReactNode {
  const open = usePanels(({ sidebar }) => sidebarTabs.find(({ id }) => id === sidebar));
  if (!open) return null;
  return (
    <section className="pane" data-tab={open.id}>
      <h2 className="tab-bar">{open.title}</h2>
      <div ref={keepFocus} className="pane-body" tabIndex={-1}>
        <open.view />
      </div>
    </section>
  );
}
