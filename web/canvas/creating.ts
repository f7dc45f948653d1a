// Making and naming things on the canvas. A new one gets a stand-in name, which is then offered for renaming.

import pLimit from "p-limit";
import { createStore } from "zustand/vanilla";
import type { Intent } from "../../core/edits/intent.ts";
import { summaryOf } from "../../core/edits/intents/summary.ts";
import type { Group, Task } from "../../core/graph/graph.ts";
import { parentOf } from "../../core/graph/graph.ts";
import { idIn } from "../../core/graph/id-in.ts";
import { perform } from "../state/gestures.ts";
import { notify, useNotice } from "../state/notices.ts";
import { goTo } from "../state/scene.ts";
import { select, useSelection } from "../state/selection.ts";
import { readOnly } from "../state/store.ts";
import { presentDag, workspace } from "../state/workspace.ts";
import { freshId } from "./connection.ts";
import { focusCanvas } from "./focus.ts";

/** A name that is being typed. */
export interface Naming {
  /** Undefined while the task or group is still being made. */
  id: string | undefined;
  text: string;
  state: "untouched" | "typed" | "refused";
  /** Answers with the id to go on naming, if the name is refused. */
  accept(name: string): Promise<string | undefined>;
}

const store = createStore<{ naming: Naming | undefined }>(() => ({ naming: undefined }));
export const useNaming = readOnly(store);

/** A quick typist names one task and adds the next before the first is there. */
const inTurn = pLimit(1);

function nodeWhere(matches: (node: Task | Group) => boolean): Task | Group | undefined {
  const { tasks = [], groups = [] } = presentDag() ?? {};
  return [...tasks, ...groups].find(matches);
}

/** Answers false if the name is refused. */
export async function rename(id: string, to: string): Promise<boolean> {
  const node = nodeWhere((each) => each.id === id);
  if (!node || to === node.name) return true;
  const renamed = idIn(presentDag()!, to, parentOf(node));
  if (!(await perform({ op: "parent" in node ? "rename-group" : "rename-task", id, to }))) return false;
  if (useSelection.getState().nodes.length === 0) select({ nodes: [renamed] }, "canvas");
  return true;
}

export function startRenaming({ id, name }: Task | Group): void {
  goTo(id);
  const accept: Naming["accept"] = async (to) => ((await rename(id, to)) ? undefined : id);
  store.setState({ naming: { id, text: name, state: "untouched", accept } });
}

export function typeName(text: string): void {
  store.setState(({ naming }) => ({ naming: naming && { ...naming, text, state: "typed" } }));
}

/** Closes the field. If the name is refused, it opens again with the text. */
export async function finishNaming(accepts: boolean): Promise<void> {
  const { naming } = store.getState();
  store.setState({ naming: undefined });
  const name = naming?.text.trim();
  if (!naming || !name || !accepts || naming.state === "untouched") return;
  const id = await naming.accept(name);
  if (id !== undefined && !store.getState().naming)
    store.setState({ naming: { ...naming, id, state: "refused" } });
}

/**
 * Performs an intent that makes a task or group, under a free name like `base`. The field for its real name opens
 * at once, so that no letter is lost while the edit is proved, and the two edits are undone as one.
 */
export async function make(base: string, intentFor: (name: string) => Intent): Promise<void> {
  const making = inTurn(async () => {
    const name = freshId(presentDag()!, base);
    const node = (await perform(intentFor(name))) ? nodeWhere((each) => each.name === name) : undefined;
    if (node) goTo(node.id);
    return (
      node && { node, join: workspace.joinerToLastChange(), notes: useNotice.getState().notice?.details }
    );
  });
  const accept: Naming["accept"] = (to) =>
    inTurn(async () => {
      const made = await making;
      if (!made || to === made.node.name) return undefined;
      if (!(await rename(made.node.id, to))) return made.node.id;
      const details = made.notes?.filter((note) => !note.includes(made.node.name));
      if (made.join())
        notify({ ...useNotice.getState().notice!, message: summaryOf(intentFor(to)), details });
      return undefined;
    });
  store.setState({
    naming: { id: undefined, text: freshId(presentDag()!, base), state: "untouched", accept },
  });
  const made = await making;
  const { naming } = store.getState();
  if (naming?.accept !== accept) return;
  if (made) return store.setState({ naming: { ...naming, id: made.node.id } });
  // Were the field taken from under a typist, the rest of the name would run as commands.
  if (naming.state === "typed") return;
  store.setState({ naming: undefined });
  focusCanvas();
}
