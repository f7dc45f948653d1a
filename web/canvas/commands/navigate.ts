// Selecting by keyboard.

import { parentOf } from "../../../core/graph/graph.ts";
import type { Box } from "../../../core/layout/types.ts";
import type { Scene, SceneNode } from "../../../core/scene/scene.ts";
import type { Command } from "../../commands/command.ts";
import { soleNode } from "../../commands/context.ts";
import { placeOfSelection } from "../../state/code-links.ts";
import { showCode } from "../../state/panels.ts";
import { askPick } from "../../state/questions.ts";
import { selectedEdge, useScene } from "../../state/scene.ts";
import { select, useSelection } from "../../state/selection.ts";
import { bringIntoSight } from "../camera.ts";
import { describeEdge } from "../edge-layer.tsx";
import { focusCanvas } from "../focus.ts";

const section = "Select";
type Arrow = "ArrowLeft" | "ArrowRight" | "ArrowUp" | "ArrowDown";

function current(): SceneNode | undefined {
  const id = useSelection.getState().nodes.at(-1);
  return id === undefined ? undefined : useScene.getState().scene?.nodeOf.get(id);
}

/** Along the flow an arrow follows an edge. Across it, or with no edge to follow, it goes to the nearest card. */
function neighbour(scene: Scene, from: SceneNode, arrow: Arrow): SceneNode | undefined {
  const horizontal = arrow === "ArrowLeft" || arrow === "ArrowRight";
  const sign = arrow === "ArrowRight" || arrow === "ArrowDown" ? 1 : -1;
  const along = (box: Box): number => sign * (horizontal ? box.x - from.box.x : box.y - from.box.y);
  const aside = (box: Box): number => Math.abs(horizontal ? box.y - from.box.y : box.x - from.box.x);
  const [near, far] = sign > 0 ? (["from", "to"] as const) : (["to", "from"] as const);
  const withFlow = horizontal === (scene.direction === "LR");
  const linked = withFlow ? scene.edges.filter((edge) => edge[near] === from).map((edge) => edge[far]) : [];
  const candidates = linked.length > 0 ? linked : scene.nodes.filter(({ box }) => along(box) > 0);
  const cost = ({ box }: SceneNode): number => along(box) + 3 * aside(box);
  return candidates.toSorted((a, b) => cost(a) - cost(b))[0];
}

function walker(arrow: Arrow, word: string, adds: boolean): Command {
  return {
    id: `select.${word}${adds ? "-too" : ""}`,
    title: adds ? `Add the task ${word} to the selection` : `Go to the task ${word}`,
    section,
    keys: [adds ? `$mod+${arrow}` : arrow],
    scope: "canvas",
    perform() {
      const { scene } = useScene.getState();
      const from = current();
      const end = arrow === "ArrowLeft" || arrow === "ArrowUp" ? "from" : "to";
      const next =
        scene && (from ? neighbour(scene, from, arrow) : (selectedEdge()?.[end] ?? scene.nodes[0]));
      if (!next) return;
      const kept = adds ? useSelection.getState().nodes.filter((id) => id !== next.card.id) : [];
      select({ nodes: [...kept, next.card.id] }, "canvas");
      bringIntoSight(next.box);
    },
  };
}

const ARROWS: [Arrow, string][] = [
  ["ArrowLeft", "on the left"],
  ["ArrowRight", "on the right"],
  ["ArrowUp", "above"],
  ["ArrowDown", "below"],
];

export const navigateCommands: Command[] = [
  ...[false, true].flatMap((adds) => ARROWS.map(([arrow, word]) => walker(arrow, word, adds))),
  {
    id: "select.edge",
    title: "Select one of its edges…",
    section,
    keys: ["E"],
    applies: () => current() !== undefined,
    async perform() {
      const node = current();
      const edges = useScene.getState().scene!.edges.filter(({ from, to }) => from === node || to === node);
      const edge = await askPick({
        title: "Select an edge",
        items: edges.map((each) => ({ value: each.key, label: describeEdge(each) })),
      });
      if (edge !== undefined) select({ edge }, "canvas");
      focusCanvas();
    },
  },
  {
    id: "select.parent",
    title: "Select the group round it",
    section,
    keys: ["P"],
    applies: () => soleNode() !== undefined && parentOf(soleNode()!) !== null,
    perform: () => select({ nodes: [parentOf(soleNode()!)!] }),
  },
  {
    id: "select.all",
    title: "Select all",
    section,
    keys: ["$mod+a"],
    scope: "canvas",
    perform: () => select({ nodes: useScene.getState().scene?.nodes.map(({ card }) => card.id) }, "canvas"),
  },
  {
    id: "select.none",
    title: "Select nothing",
    section,
    keys: ["Escape"],
    scope: "canvas",
    perform: () => select({}, "canvas"),
  },
  {
    id: "select.code",
    title: "Edit its code",
    section,
    keys: ["Enter"],
    scope: "canvas",
    applies: () => placeOfSelection() !== undefined,
    perform: () => showCode(placeOfSelection()!),
  },
  {
    id: "select.canvas",
    title: "Go to the graph",
    section,
    keys: ["F6"],
    scope: "everywhere",
    perform: focusCanvas,
  },
];
