import { askChoice, askText } from "../state/questions.ts";
import { setScenario, useScenario } from "../state/scenario.ts";
import { useDocuments } from "../state/workspace.ts";
import { closeProject, currentHome, showProjectName } from "./current.ts";
import { openLastProject } from "./start.ts";
import { readSettings } from "./storage/settings.ts";
import { deleteWorkspace, renameWorkspace } from "./storage/workspaces.ts";
import { openWorkspace } from "./switching.ts";

export function newProject(): Promise<boolean> {
  return openWorkspace({ name: "Untitled", files: new Map([["dag.ts", ""]]) });
}

/** Also the way out when the project's own home cannot be written. */
export async function copyProject(): Promise<void> {
  const { scenario } = useScenario.getState();
  const { files, entry, active } = useDocuments.getState();
  const { unopened, binaries } = await readSettings(currentHome().id);
  await openWorkspace(
    {
      name: `${currentHome().name} copy`,
      files,
      entry,
      active,
      unopened: new Map(unopened),
      binaries: new Map(binaries),
    },
    { unsavedGoesAlong: true },
  );
  setScenario(scenario);
}

export async function renameProject(): Promise<void> {
  const home = currentHome();
  const answer = await askText({
    title: "Rename the workspace",
    label: "Name",
    initial: home.name,
    accept: "Rename",
    fault: (text) => (text.trim() ? undefined : "A workspace needs a name."),
  });
  if (answer === undefined) return;
  await renameWorkspace(home.id, answer.trim());
  showProjectName(answer.trim());
}

export async function deleteProject({ id, name }: { id: string; name: string }): Promise<void> {
  const message = "Its files and earlier versions are removed from this browser. This cannot be undone.";
  const question = { title: `Delete ${name}?`, message, choices: ["Delete"], isDestructive: true };
  if ((await askChoice(question)) === undefined) return;
  await deleteWorkspace(id);
  if (id !== currentHome().id) return;
  closeProject();
  await openLastProject();
}
