import {
  Bookmark,
  Copy,
  Download,
  FileArchive,
  FileInput,
  FilePen,
  FilePlus,
  FileUp,
  FolderOpen,
  FolderPlus,
  GitCompareArrows,
  HardDrive,
  History,
  Image,
  Layers,
  Link,
  Pencil,
  Rocket,
  Save,
  Shapes,
  Trash2,
  Workflow,
  X,
} from "lucide-react";
import type { Command } from "../commands/command.ts";
import { notify } from "../state/notices.ts";
import { useDocuments, useEvaluator, useGraph } from "../state/workspace.ts";
import { stopComparing, useComparison } from "./compare/comparison.ts";
import { currentHome, currentSync, useProject } from "./current.ts";
import { downloadFile, downloadProject } from "./download.ts";
import { deletePath, newFile, renamePath } from "./file-actions.ts";
import { token } from "./folder/token.ts";
import { addToProject, choose, openAsWorkspace } from "./opening.ts";
import type { PictureFormat } from "./share/pictures.ts";
import { copyProject, deleteProject, newProject, renameProject } from "./workspace-actions.ts";

export const FILE_INPUT_ID = "open-files";

const dialogs = () => import("./dialogs/dialogs.tsx");
const compare = () => import("./compare/compare.ts");
const isFolder = (): boolean => useProject.getState().home?.kind === "folder";
const isWorkspace = (): boolean => useProject.getState().home?.kind === "workspace";

function onOpenFile(act: (path: string) => unknown): Pick<Command, "whyDisabled" | "perform"> {
  return {
    whyDisabled: () => (useDocuments.getState().active === undefined ? "No file is open." : undefined),
    perform: () => act(useDocuments.getState().active!),
  };
}

function whyNoGraph(): string | undefined {
  if (useEvaluator.getState().paused) return "The code is paused.";
  const { dag, evaluation } = useGraph.getState();
  return dag || evaluation.handlers.length > 0 ? undefined : "There is no Dag.";
}

function picture(format: PictureFormat, name: string, icon: Command["icon"]): Omit<Command, "section"> {
  return {
    id: `export.${format}`,
    title: `Export as ${name}`,
    icon,
    whyDisabled: () => (useGraph.getState().dag ? whyNoGraph() : "There is no Dag."),
    perform: async () => (await import("./share/pictures.ts")).exportPicture(format),
  };
}

async function saveNow(): Promise<void> {
  await currentSync().refresh();
  const { error, conflicts } = useProject.getState();
  if (error !== undefined || conflicts.size > 0) return (await dialogs()).showTrouble();
  notify({ tone: "done", message: "Saved. Your work is saved as you type." });
}

const section = (name: string, menu: Command["menus"], commands: Omit<Command, "section">[]): Command[] =>
  commands.map((command) => ({ section: name, menus: menu, ...command }));

export const projectCommands: Command[] = [
  ...section(
    "Open",
    ["project"],
    [
      { id: "project.new", title: "New project", icon: FolderPlus, perform: newProject },
      {
        id: "project.open",
        title: "Open a file or zip…",
        icon: FileUp,
        keys: ["$mod+o"],
        scope: "everywhere",
        perform: () => document.getElementById(FILE_INPUT_ID)!.click(),
      },
      {
        id: "project.open-folder",
        title: "Open a folder…",
        icon: FolderOpen,
        perform: () => choose("folder").then(openAsWorkspace),
      },
      {
        id: "project.open-link",
        title: "Open a link…",
        icon: Link,
        perform: async () => (await import("./share/open-link.ts")).askForLink(),
      },
      {
        id: "project.served",
        title: "Back to the folder on disk",
        icon: HardDrive,
        applies: () => token !== null && !isFolder(),
        perform: async () => (await import("./folder/folder.ts")).openFolder(),
      },
      {
        id: "project.switch",
        title: "Workspaces…",
        icon: Layers,
        perform: async () => (await dialogs()).showWorkspaces(),
      },
    ],
  ),
  ...section(
    "Keep",
    ["project"],
    [
      {
        id: "project.save",
        title: "Save",
        icon: Save,
        keys: ["$mod+s"],
        scope: "everywhere",
        menus: [],
        perform: saveNow,
      },
      { id: "file.download", title: "Download this file", icon: Download, ...onOpenFile(downloadFile) },
      {
        id: "project.download",
        title: "Download all as a zip",
        icon: FileArchive,
        perform: () => downloadProject(),
      },
      {
        id: "project.save-version",
        title: "Save a version…",
        icon: Bookmark,
        perform: async () => (await dialogs()).askToSaveVersion(),
      },
      {
        id: "project.versions",
        title: "Earlier versions…",
        icon: History,
        perform: async () => (await dialogs()).showVersions(),
      },
    ],
  ),
  ...section(
    "Workspace",
    ["project"],
    [
      { id: "project.copy", title: "Copy to a new workspace", icon: Copy, perform: copyProject },
      {
        id: "project.rename",
        title: "Rename the workspace…",
        icon: Pencil,
        applies: isWorkspace,
        perform: renameProject,
      },
      {
        id: "project.delete",
        title: "Delete the workspace…",
        icon: Trash2,
        applies: isWorkspace,
        perform: () => deleteProject(currentHome()),
      },
    ],
  ),
  ...section(
    "Files",
    [],
    [
      { id: "file.new", title: "New file…", icon: FilePlus, perform: () => newFile() },
      {
        id: "file.add",
        title: "Add files to this project…",
        icon: FileInput,
        perform: () => choose("files").then(addToProject),
      },
      { id: "file.rename", title: "Rename this file…", icon: FilePen, ...onOpenFile(renamePath) },
      { id: "file.delete", title: "Delete this file", icon: Trash2, ...onOpenFile(deletePath) },
    ],
  ),
  ...section(
    "Compare",
    ["project"],
    [
      {
        id: "compare.head",
        title: "Compare with HEAD",
        icon: GitCompareArrows,
        applies: isFolder,
        perform: async () => (await compare()).compareWithGit("HEAD"),
      },
      {
        id: "compare.ref",
        title: "Compare with a git ref…",
        icon: GitCompareArrows,
        applies: isFolder,
        perform: async () => (await compare()).askForRef(),
      },
      {
        id: "compare.deployed",
        title: "Compare with deployed",
        icon: GitCompareArrows,
        applies: () => useProject.getState().home?.machine?.airflow !== undefined,
        perform: async () =>
          (await import("./compare/deployed.ts")).compareWithAirflow(currentHome().machine!.airflow!),
      },
      {
        id: "compare.version",
        title: "Compare with a version…",
        icon: GitCompareArrows,
        perform: async () => (await dialogs()).showVersions(),
      },
      {
        id: "compare.stop",
        title: "Stop comparing",
        icon: X,
        applies: () => useComparison.getState().base !== undefined,
        perform: stopComparing,
      },
    ],
  ),
  ...section(
    "Share",
    ["export"],
    [
      {
        id: "share.link",
        title: "Share a link…",
        icon: Link,
        perform: async () => (await import("./share/link-dialog.tsx")).showLink(),
      },
      {
        id: "share.deploy",
        title: "Deploy to Airflow…",
        icon: Rocket,
        whyDisabled: whyNoGraph,
        perform: async () => (await import("./share/deploy-dialog.tsx")).showDeploy(),
      },
    ],
  ),
  ...section(
    "Export",
    ["export"],
    [
      picture("svg", "SVG", Shapes),
      picture("png", "PNG", Image),
      picture("mmd", "Mermaid", Workflow),
      picture("dot", "DOT", Workflow),
    ],
  ),
];
