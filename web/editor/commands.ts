import { TextSearch, WandSparkles } from "lucide-react";
import type { Command } from "../commands/command.ts";
import { useDocuments } from "../state/workspace.ts";
import { openFind } from "./find/query.ts";
import { formatterOf } from "./format/formatters.ts";

const section = "Code";
const activeFile = (): string => useDocuments.getState().active ?? "";

export const editorCommands: Command[] = [
  {
    id: "editor.find",
    title: "Find in files",
    section,
    icon: TextSearch,
    keys: ["$mod+Shift+f"],
    scope: "everywhere",
    perform: () => openFind(),
  },
  {
    id: "editor.format",
    title: "Format the file",
    section,
    icon: WandSparkles,
    keys: ["Shift+Alt+KeyF"],
    scope: "everywhere",
    whyDisabled: () =>
      formatterOf(activeFile())
        ? undefined
        : "Format takes TypeScript, JavaScript, Python, JSON, YAML and Markdown.",
    async perform() {
      const path = activeFile();
      await (await import("./format/format.ts")).formatFile(path);
    },
  },
];
