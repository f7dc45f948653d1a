import { GitCompareArrows } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { CommandButton } from "../../commands/views.tsx";
import { useProject } from "../current.ts";
import { useComparison } from "./comparison.ts";

const ChangeList = lazy(() => import("./change-list.tsx"));

/** Says on the canvas why it shows tasks that the code does not have. */
export function ComparisonNote(): ReactNode {
  const name = useComparison(({ base }) => base?.name);
  const hasFailed = useComparison(({ fault }) => fault !== undefined);
  if (name === undefined) return null;
  return (
    <span className="row focus-note">
      <GitCompareArrows />
      <span className="clip">
        {hasFailed ? "Not compared with" : "Changes since"} {name}
      </span>
      <CommandButton id="compare.stop" />
    </span>
  );
}

export function Changes(): ReactNode {
  const base = useComparison((comparison) => comparison.base);
  const onDisk = useProject(({ home }) => home?.kind === "folder");
  const isDeployed = useProject(({ home }) => home?.machine?.airflow !== undefined);
  if (base) {
    return (
      <Suspense>
        <ChangeList {...base} />
      </Suspense>
    );
  }
  return (
    <div className="empty">
      See what your edits do to the graph and to how it runs.
      {isDeployed && <CommandButton id="compare.deployed" look="plain" />}
      {onDisk && <CommandButton id="compare.head" look="plain" />}
      <CommandButton id="compare.version" look="plain" />
    </div>
  );
}
