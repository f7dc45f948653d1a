import { ChevronDown, ChevronRight } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import type { JsonValue } from "../../core/graph/graph.ts";
import { withoutIndent } from "./typed-values.ts";
import { wantOption } from "./wanted-option.ts";

const Markdown = lazy(() => import("../ui/markdown.tsx"));

/** The `docMd` of a task, or without `task`, of the Dag. */
export function Documentation({
  text,
  task,
}: {
  text: JsonValue | undefined;
  task: string | undefined;
}): ReactNode {
  const [isOpen, setOpen] = useState(true);
  if (typeof text !== "string" || text.trim() === "") return null;
  return (
    <section className="documentation" aria-label="Documentation">
      <h3 className="row heading">
        <button
          type="button"
          className="link row heading"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          Documentation {isOpen ? <ChevronDown /> : <ChevronRight />}
        </button>
        <span className="spacer" />
        <button type="button" className="link" onClick={() => wantOption({ task, name: "docMd" })}>
          Edit
        </button>
      </h3>
      <div hidden={!isOpen}>
        <Suspense>
          <Markdown text={withoutIndent(text)} links />
        </Suspense>
      </div>
    </section>
  );
}
