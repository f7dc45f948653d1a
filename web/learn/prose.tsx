// Lesson text. It is Markdown, and any HTML in it stays text.

import { Tooltip } from "radix-ui";
import { type MouseEvent, type ReactNode, useState } from "react";
import Markdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import type { TaskState } from "../../core/runs/states.ts";
import { type Section, showSection } from "../run/store.ts";
import { goTo } from "../state/scene.ts";
import { explain } from "../ui/glossary.ts";
import { StateBadge } from "../ui/state-badge.tsx";
import { STATE_MEANINGS } from "../ui/state-meanings.ts";
import { showEvidence } from "./room.ts";

function Explained({ line, children }: { line: string; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  // A tooltip by itself closes on a click, and a finger cannot hover.
  const show = (event: MouseEvent): void => {
    event.preventDefault();
    setOpen(true);
  };
  return (
    <Tooltip.Root open={open} onOpenChange={setOpen}>
      <Tooltip.Trigger className="term" onClick={show}>
        {children}
      </Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content className="floating explanation" sideOffset={4} collisionPadding={8}>
          {line}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
}

/** `#tab=timeline`, or `#task=load` with an optional `&section=Logs`. */
function follow(href: string): void {
  const target = new URLSearchParams(href.slice(1));
  const task = target.get("task");
  if (task !== null) {
    goTo(task);
    showSection((target.get("section") ?? "Why") as Section);
  }
  showEvidence(target.get("tab") ?? "task");
}

const components: Components = {
  strong({ children }) {
    const line = typeof children === "string" ? explain(children) : undefined;
    return line ? <Explained line={line}>{children}</Explained> : <strong>{children}</strong>;
  },
  code: ({ children }) =>
    typeof children === "string" && Object.hasOwn(STATE_MEANINGS, children) ? (
      <StateBadge state={children as TaskState} />
    ) : (
      <code>{children}</code>
    ),
  a: ({ href = "", children }) => (
    <a
      href={href}
      target="_blank"
      rel="noreferrer"
      onClick={(event) => {
        if (!href.startsWith("#")) return;
        event.preventDefault();
        follow(href);
      }}
    >
      {children}
    </a>
  ),
};

const PLUGINS = [remarkGfm];
const BLOCKS = ["p"];

export function Prose({ children }: { children: string }): ReactNode {
  return (
    <div className="prose">
      <Tooltip.Provider delayDuration={150}>
        <Markdown remarkPlugins={PLUGINS} components={components}>
          {children}
        </Markdown>
      </Tooltip.Provider>
    </div>
  );
}

/** One line, for a label. */
export function Line({ children }: { children: string }): ReactNode {
  return (
    <span>
      <Markdown components={{ code: components.code }} disallowedElements={BLOCKS} unwrapDisallowed>
        {children}
      </Markdown>
    </span>
  );
}
