import { Check, ChevronDown, CircleAlert, HardDrive, Share2 } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { commandById, execute } from "../commands/commands.ts";
import { CommandMenu } from "../commands/views.tsx";
import { dismissNotice, notify, useNotice } from "../state/notices.ts";
import { caughtUp } from "../state/workspace.ts";
import { FILE_INPUT_ID } from "./commands.ts";
import { useProject } from "./current.ts";
import { DropZone } from "./drop-zone.tsx";
import { openAsWorkspace } from "./opening.ts";
import { picked } from "./picked.ts";
import "./projects.css";

const saveNow = (): Promise<void> => execute(commandById("project.save"));

function SavedState({ onDisk }: { onDisk: boolean }): ReactNode {
  const saving = useProject((status) => status.saving);
  const error = useProject((status) => status.error);
  const conflict = useProject(({ conflicts }) => conflicts.keys().next().value);
  const trouble =
    error ?? (conflict && `${conflict} was also changed ${onDisk ? "on the disk" : "in another tab"}.`);
  useEffect(() => {
    if (!onDisk) return;
    // The ways out for unsaved text are needed when the command has stopped, and cannot be fetched then.
    caughtUp()
      .then(() => Promise.all([import("./dialogs/dialogs.tsx"), import("./zip.ts")]))
      .catch(() => {});
  }, [onDisk]);
  useEffect(() => {
    if (trouble === undefined) return;
    const notice = {
      tone: "error",
      message: `Not saved. ${trouble}`,
      action: { label: "Resolve", perform: saveNow },
    } as const;
    notify(notice);
    return () => void (useNotice.getState().notice === notice && dismissNotice());
  }, [trouble]);
  if (trouble !== undefined) {
    return (
      <button type="button" className="button saved-state tone-error" title={trouble} onClick={saveNow}>
        <CircleAlert />
        {error === undefined ? "Conflict" : "Not saved"}
      </button>
    );
  }
  return (
    <span
      className="row saved-state muted"
      data-saving={saving}
      title={onDisk ? "Saved to the disk" : "Saved in this browser"}
    >
      <Check />
      <span>{saving ? "Saving" : "Saved"}</span>
    </span>
  );
}

export function ProjectMenu(): ReactNode {
  const home = useProject((state) => state.home);
  useEffect(() => {
    if (home) document.title = `${home.name} – Dagwright`;
  }, [home]);
  return (
    <>
      <CommandMenu id="project">
        <button
          type="button"
          className="button quiet project-name"
          aria-label={`Project: ${home?.name ?? ""}`}
        >
          {home?.kind === "folder" && <HardDrive className="muted" />}
          <span className="clip" title={home?.name}>
            {home?.name}
          </span>
          <ChevronDown className="muted" />
        </button>
      </CommandMenu>
      {home && <SavedState onDisk={home.kind === "folder"} />}
      <input
        id={FILE_INPUT_ID}
        type="file"
        aria-label="Open a file or zip"
        multiple
        hidden
        onChange={({ target }) => {
          if (target.files!.length > 0) void openAsWorkspace(picked(target.files!));
          // So that the same file can be picked again.
          target.value = "";
        }}
      />
      <DropZone />
    </>
  );
}

export function ShareMenu(): ReactNode {
  return (
    <CommandMenu id="export">
      <button type="button" className="button share" title="Share">
        <Share2 /> <span>Share</span>
      </button>
    </CommandMenu>
  );
}
