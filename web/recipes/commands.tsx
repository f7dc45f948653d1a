import { Plus } from "lucide-react";
import type { Command } from "../commands/command.ts";
import { needsDag } from "../commands/context.ts";
import { showDialog } from "../state/questions.ts";

export const recipeCommands: Command[] = [
  {
    id: "add.pick",
    title: "Add a recipe, a handler or an operator…",
    section: "Add",
    icon: Plus,
    keys: ["Shift+N"],
    menus: ["canvas", "group", "task"],
    whyDisabled: needsDag,
    async perform() {
      const { AddDialog } = await import("./picker.tsx");
      showDialog((close) => <AddDialog close={close} />);
    },
  },
];
