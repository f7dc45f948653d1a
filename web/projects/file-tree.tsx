import {
  ChevronDown,
  ChevronRight,
  CircleAlert,
  File,
  FileCode,
  FilePlus,
  Pencil,
  Trash2,
} from "lucide-react";
import { type KeyboardEvent, type ReactNode, useMemo, useState } from "react";
import { useShallow } from "zustand/shallow";
import { isCode } from "../../core/share/secret-files.ts";
import { CommandButton } from "../commands/views.tsx";
import { openFile } from "../state/code-links.ts";
import { useMarks } from "../state/marks.ts";
import { useDocuments } from "../state/workspace.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { LongName } from "../ui/long-name.tsx";
import { toggled } from "../ui/toggled.ts";
import { VirtualList } from "../ui/virtual-list.tsx";
import { useProject } from "./current.ts";
import { deletePath, newFile, renamePath } from "./file-actions.ts";
import { type TreeRow, treeRows } from "./tree-rows.ts";

function Row({ row, closed, toggle }: { row: TreeRow; closed: boolean; toggle(): void }): ReactNode {
  const { path, name, depth, isFolder } = row;
  const isActive = useDocuments(({ active }) => active === path);
  const hasError = useMarks(({ problems }) =>
    problems.some(({ file, severity }) => file === path && severity === "error"),
  );
  const inConflict = useProject(({ conflicts }) => conflicts.has(path));
  const fileIcon = isCode(name) ? FileCode : File;
  const Icon = isFolder ? (closed ? ChevronRight : ChevronDown) : fileIcon;
  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const item = event.currentTarget.closest("li")!;
    const actions: Record<string, () => unknown> = {
      ArrowUp: () => item.previousElementSibling?.querySelector("button")?.focus(),
      ArrowDown: () => item.nextElementSibling?.querySelector("button")?.focus(),
      ArrowLeft: () => isFolder && !closed && toggle(),
      ArrowRight: () => isFolder && closed && toggle(),
      F2: () => renamePath(path),
      Delete: () => deletePath(path),
    };
    if (actions[event.key]) event.preventDefault();
    actions[event.key]?.();
  };
  return (
    <div className="file-row">
      <button
        type="button"
        className="item"
        style={{ paddingLeft: 10 + depth * 12 }}
        title={path}
        aria-current={isActive}
        aria-expanded={isFolder ? !closed : undefined}
        onClick={isFolder ? toggle : () => openFile(path)}
        onKeyDown={onKeyDown}
      >
        <Icon className="muted" />
        <LongName className="spacer" title={path}>
          {name}
        </LongName>
        {(hasError || inConflict) && (
          <CircleAlert className="tone-error" aria-label={inConflict ? "In conflict" : "Has errors"} />
        )}
      </button>
      <span className="file-actions">
        {isFolder && (
          <IconButton icon={FilePlus} label={`New file in ${path}`} onClick={() => newFile(path)} />
        )}
        <IconButton icon={Pencil} label={`Rename ${path}`} onClick={() => renamePath(path)} />
        <IconButton icon={Trash2} label={`Delete ${path}`} onClick={() => deletePath(path)} />
      </span>
    </div>
  );
}

export function FileTree(): ReactNode {
  const paths = useDocuments(useShallow(({ files }) => [...files.keys()]));
  const active = useDocuments((documents) => documents.active);
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => treeRows(paths, closed), [paths, closed]);
  return (
    <>
      <VirtualList label="Files" count={rows.length} current={rows.findIndex(({ path }) => path === active)}>
        {(index) => {
          const row = rows[index]!;
          return (
            <Row
              row={row}
              closed={closed.has(row.path)}
              toggle={() => setClosed(toggled(closed, row.path))}
            />
          );
        }}
      </VirtualList>
      <div className="row file-tools">
        <CommandButton id="file.new" look="quiet" />
        <span className="spacer" />
        <CommandButton id="file.add" />
      </div>
    </>
  );
}
