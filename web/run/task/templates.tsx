import type { ReactNode } from "react";
import type { Options } from "../../../core/graph/graph.ts";
import { cut } from "../text.tsx";

/** A task's template fields, as its latest try rendered them. */
export function Templates({ rendered }: { rendered: Options }): ReactNode {
  return (
    <dl className="why templates" aria-label="Rendered templates">
      {Object.entries(rendered).map(([name, value]) => (
        <div key={name}>
          <dt className="mono muted">{name}</dt>
          <dd>
            <pre>{cut(typeof value === "string" ? value : JSON.stringify(value, null, 2))}</pre>
          </dd>
        </div>
      ))}
    </dl>
  );
}
