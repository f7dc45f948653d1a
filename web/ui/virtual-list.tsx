import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useRef } from "react";

interface Props {
  count: number;
  /** Rows may differ from it; they are measured. */
  rowHeight?: number;
  /** The row to keep in sight. */
  current?: number;
  label: string;
  /** Its rows have no controls, so the list itself takes the keys that scroll it. */
  isPlain?: boolean;
  children(index: number): ReactNode;
}

/** Fills its parent, and renders only the rows in sight. */
export function VirtualList({
  count,
  rowHeight = 26,
  current = -1,
  label,
  isPlain,
  children,
}: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  });
  useEffect(() => {
    if (current >= 0) list.scrollToIndex(current);
  }, [list, current]);
  return (
    <div
      ref={scroller}
      tabIndex={isPlain ? 0 : undefined}
      style={{ flex: 1, height: "100%", minHeight: 0, overflow: "auto" }}
    >
      <ul
        aria-label={label}
        style={{ position: "relative", height: list.getTotalSize(), padding: 0, listStyle: "none" }}
      >
        {list.getVirtualItems().map(({ key, index, start }) => (
          <li
            key={key}
            data-index={index}
            ref={list.measureElement}
            style={{ position: "absolute", top: start, width: "100%" }}
          >
            {children(index)}
          </li>
        ))}
      </ul>
    </div>
  );
}
