// Scene nodes as React Flow's. Sizes are supplied, and an unchanged node stays the same object.

import type { Node, NodeProps, NodeTypes } from "@xyflow/react";
import { useMemo, useRef } from "react";
import type { Box } from "../../core/layout/types.ts";
import type { SceneGroup, SceneNode } from "../../core/scene/scene.ts";
import { useSelection } from "../state/selection.ts";
import { useCamera } from "./camera.ts";
import { type CardProps, CardView, FrameView } from "./cards.tsx";
import { usePointer } from "./pointer.ts";
import type { Visible } from "./visible.ts";

type CardNode = Node<{ props: CardProps }, "card">;
type FrameNode = Node<{ props: Omit<SceneGroup, "box"> }, "frame">;
export type FlowNode = CardNode | FrameNode;

export const NODE_TYPES: NodeTypes = {
  card: ({ data }: NodeProps<CardNode>) => <CardView {...data.props} />,
  frame: ({ data }: NodeProps<FrameNode>) => <FrameView {...data.props} />,
};

/** Farther away than this, and with more tasks than that, cards show only their titles. */
const PLAIN = { zoom: 0.4, tasks: 60 };
const MOST_LIFTED = 50;

/** Most cards are the same objects as before, which spares reading them. */
function looksAlike(old: object, props: object): boolean {
  return Object.entries(props).every(([key, value]) => {
    const before: unknown = old[key as keyof object];
    return before === value || JSON.stringify(before) === JSON.stringify(value);
  });
}

export function useFlowNodes(visible: Visible, isDetailed: boolean): FlowNode[] {
  const known = useRef(new Map<string, FlowNode>());
  const far = useCamera(({ zoom }) => zoom < PLAIN.zoom) && visible.scene.nodes.length > PLAIN.tasks;
  const coarse = far || visible.painted;
  // However coarse the picture, these have ports to drag from.
  const hovered = usePointer((pointer) => (coarse ? pointer.hovered : undefined));
  const selected = useSelection(({ nodes }) => (coarse && nodes.length <= MOST_LIFTED ? nodes : undefined));

  return useMemo(() => {
    const lifted = new Set([hovered, ...(selected ?? [])]);
    const next: typeof known.current = new Map();
    function place(
      id: string,
      type: FlowNode["type"],
      { x, y, width, height }: Box,
      props: object,
      name: string,
    ): void {
      const old = known.current.get(id);
      const data = old && looksAlike(old.data.props, props) ? old.data : { props };
      const { position, width: oldWidth, height: oldHeight } = old ?? {};
      if (
        data === old?.data &&
        position?.x === x &&
        position.y === y &&
        oldWidth === width &&
        oldHeight === height
      ) {
        next.set(id, old);
        return;
      }
      const size = { width, height };
      const node = {
        id,
        type,
        data,
        position: { x, y },
        ...size,
        measured: size,
        zIndex: type === "card" ? 2 : 0,
        ariaLabel: name,
      };
      next.set(id, node as FlowNode);
    }
    for (const { box, ...props } of visible.groups) {
      if (!visible.painted || lifted.has(props.id)) place(props.id, "frame", box, props, `Group ${props.id}`);
    }
    const shown = visible.painted
      ? visible.nodes.filter(({ card }: SceneNode) => lifted.has(card.id))
      : visible.nodes;
    for (const { card, tasks, box } of shown) {
      const name = `${card.kind === "group" ? "Collapsed group" : "Task"} ${card.id}`;
      const detail = isDetailed ? "detailed" : far && !lifted.has(card.id) ? "plain" : "brief";
      place(card.id, "card", box, { card, tasks, detail }, name);
    }
    known.current = next;
    return [...next.values()];
  }, [visible, far, isDetailed, hovered, selected]);
}
