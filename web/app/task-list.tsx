import { type ReactNode, useMemo, useState } from "react";
import type { Task } from "../../core/graph/graph.ts";
import { dependencyOrder } from "../../core/graph/outline.ts";
import { kindOf } from "../../core/scene/kind.ts";
import { KIND_ICONS } from "../canvas/kind-icons.ts";
import { useRunOverlay } from "../state/run-overlay.ts";
import { goTo } from "../state/scene.ts";
import { useSelection } from "../state/selection.ts";
import { useGraph } from "../state/workspace.ts";
import { LongName } from "../ui/long-name.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";

function TaskState({ task }: { task: Task }): ReactNode {
  const state = useRunOverlay(({ tasks }) => tasks?.get(task.id)?.state);
  return state && <StateBadge state={state} isBrief />;
}

export function TaskList(): ReactNode {
  const dag = useGraph((graph) => graph.dag);
  const selected = useSelection(({ nodes }) => nodes.at(-1));
  const [filter, setFilter] = useState("");
  const rows = useMemo(() => {
    const wanted = filter.trim().toLowerCase();
    return (dag ? dependencyOrder(dag) : []).filter(({ node }) => node.id.toLowerCase().includes(wanted));
  }, [dag, filter]);
  return (
    <>
      <div className="padded">
        <input
          className="field"
          type="search"
          placeholder="Filter by id"
          aria-label="Filter by id"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      </div>
      <VirtualList
        label="Tasks in dependency order"
        count={rows.length}
        current={rows.findIndex(({ node }) => node.id === selected)}
      >
        {(index) => {
          const { node, depth } = rows[index]!;
          const Icon = KIND_ICONS["kind" in node ? kindOf(node) : "group"];
          const style = { paddingLeft: 10 + (filter ? 0 : depth * 12) };
          return (
            <button
              type="button"
              className="item"
              style={style}
              title={node.id}
              aria-current={node.id === selected}
              onClick={() => goTo(node.id)}
            >
              <Icon className="muted" />
              <LongName className="spacer mono" title={node.id}>
                {filter ? node.id : node.name}
              </LongName>
              {"kind" in node && <TaskState task={node} />}
            </button>
          );
        }}
      </VirtualList>
    </>
  );
}
