import { TextSearch } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { FIND_TAB } from "./query.ts";

const Panel = lazy(async () => ({ default: (await import("./find-panel.tsx")).FindPanel }));

function Find(): ReactNode {
  return (
    <Suspense>
      <Panel />
    </Suspense>
  );
}

export const findTab = { id: FIND_TAB, title: "Find", icon: TextSearch, view: Find };
