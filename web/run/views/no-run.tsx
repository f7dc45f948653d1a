import type { ReactNode } from "react";
import { hasReasons } from "../../../core/runs/extras.ts";
import { useDeployed } from "../deployed/store.ts";
import { useRunSource } from "../store.ts";
import { Sentence } from "../text.tsx";

/** `children` complete "Press Run to see …". */
export function NoRun({ children, extra }: { children: string; extra?: ReactNode }): ReactNode {
  const source = useRunSource();
  const { visit } = useDeployed();
  if (visit && !source) return <p className="empty">{visit.fault ?? "Asking Airflow…"}</p>;
  const reason = source?.runs().length === 0 && hasReasons(source) && source.whyNoRun();
  return (
    <div className="empty">
      <p>{reason ? <Sentence>{reason}</Sentence> : `Press Run to see ${children}.`}</p>
      {extra}
    </div>
  );
}
