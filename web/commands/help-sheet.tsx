import type { ReactNode } from "react";
import { addUnder } from "../../core/lists-by-key.ts";
import { Dialog } from "../ui/dialog.tsx";
import { allCommands } from "./commands.ts";
import { keyLabel } from "./keys.ts";

const POINTER = "With the pointer";
const GESTURES = [
  ["Pass a result", "Drag from a round port"],
  ["Make a task wait", "Drag from a square port"],
  ["Make the next task", "Drop on empty space"],
  ["Move an edge", "Click it, drag an end"],
  ["Select several", "Shift+click or Shift+drag"],
  ["All actions", "Right-click"],
];

export function HelpSheet({ onClose }: { onClose(): void }): ReactNode {
  const sections = new Map([[POINTER, [...GESTURES]]]);
  for (const { section, title, keys } of allCommands()) {
    if (keys?.[0]) addUnder(sections, section, [title, keyLabel(keys[0])]);
  }
  return (
    <Dialog title="Help" wide onClose={onClose}>
      <p className="muted">
        The code is the only document. Whatever you do on the graph is written to it, and Undo takes back
        either.
      </p>
      <div className="help">
        {[...sections].map(([section, rows]) => (
          <section key={section}>
            <h3>{section}</h3>
            {rows.map(([what, how]) => (
              <p key={what} className="row">
                <span className="spacer">{what}</span>
                {section === POINTER ? <small className="muted">{how}</small> : <kbd>{how}</kbd>}
              </p>
            ))}
          </section>
        ))}
      </div>
    </Dialog>
  );
}
