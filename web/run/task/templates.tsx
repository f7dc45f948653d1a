import type { ReactNode } from "react";
import type { JsonValue } from "../../../core/graph/graph.ts";
import type { Instance, RunSource } from "../../../core/runs/source.ts";
import { cut } from "../text.tsx";

/** Its template fields that are set, as its latest try rendered them. */
export function renderedOf(source: RunSource, row: Instance): [name: string, value: JsonValue][] {
  return Object.entries(source.rendered?.(row.id) ?? {}).filter(([, value]) => value !== null);
}

export function Templates({
  rendered,
  children,
}: {
  rendered: [name: string, value: JsonValue][];
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="why">
      {children}
      <dl className="templates" aria-label="Rendered templates">
        {rendered.map(([name, value]) => (
          <div key={name}>
            <dt className="mono muted">{name}</dt>
            <dd>
              <pre>{cut(typeof value === "string" ? value : JSON.stringify(value, null, 2))}</pre>
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
