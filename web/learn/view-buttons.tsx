import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import { CommandButton } from "../commands/views.tsx";
import { useProject } from "../projects/current.ts";
import { addressIn, OPENED_AT, useViewMode } from "../state/view-mode.ts";
import { isMaterial, queryOf } from "./store.ts";

/** What stands at the end of the top bar in each view. */
export function ViewButtons(): ReactNode {
  const mode = useViewMode();
  const homeId = useProject(({ home }) => home?.id ?? "");
  if (mode === "usual")
    return (
      <span className="learn-button">
        <CommandButton id="learn.open" look="plain" />
      </span>
    );
  return (
    <span className="row buttons">
      {["learn.open", "learn.code", "app.dock"].map((id) => (
        <CommandButton key={id} id={id} />
      ))}
      {mode === "present" ? (
        <CommandButton id="learn.stop" />
      ) : (
        <a
          className="button icon"
          href={isMaterial(homeId) ? queryOf(homeId) : addressIn("usual", OPENED_AT)}
          target="_blank"
          rel="noreferrer"
          aria-label="Open in Dagwright"
          title="Open in Dagwright"
        >
          <ExternalLink />
        </a>
      )}
    </span>
  );
}
