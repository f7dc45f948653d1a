// Code, Split and Graph: which of the two panes are on show.

import { Code, Columns2, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { flushSync } from "react-dom";
import { focusCanvas } from "../canvas/focus.ts";
import type { Command } from "../commands/command.ts";
import { EDITOR_INPUT } from "../commands/keyboard.ts";
import { titleWithKeys } from "../commands/keys.ts";
import { leaveOverview } from "../state/overview.ts";
import { type Arrangement, arrange, arrangementOf, usePanels } from "../state/panels.ts";
import { IconButton } from "../ui/icon-button.tsx";

const CHOICES = [
  { arrangement: "code", title: "Code only", icon: Code },
  { arrangement: "split", title: "Split: code and graph", icon: Columns2 },
  { arrangement: "graph", title: "Graph only", icon: Workflow },
] as const;

/** The keyboard follows to the pane that is left. */
function switchTo(arrangement: Arrangement): void {
  leaveOverview();
  flushSync(() => arrange(arrangement));
  if (arrangement === "graph") focusCanvas();
  if (arrangement === "code") document.querySelector<HTMLElement>(EDITOR_INPUT)?.focus();
}

export const arrangementCommands: Command[] = CHOICES.map(({ arrangement, title, icon }, index) => ({
  id: `arrange.${arrangement}`,
  title,
  section: "Everywhere",
  icon,
  // Not Alt, with which some keyboards type # or @, nor ⌘, which Safari keeps for its tabs.
  keys: [`Control+Digit${index + 1}`],
  scope: "everywhere",
  perform: () => switchTo(arrangement),
}));

export function ArrangementSwitch(): ReactNode {
  const present = usePanels(arrangementOf);
  return (
    <fieldset className="switch" aria-label="Panes">
      {CHOICES.map(({ arrangement, title, icon }, index) => (
        <IconButton
          key={arrangement}
          icon={icon}
          label={title}
          title={titleWithKeys(arrangementCommands[index]!)}
          aria-pressed={arrangement === present}
          onClick={() => switchTo(arrangement)}
        />
      ))}
    </fieldset>
  );
}
