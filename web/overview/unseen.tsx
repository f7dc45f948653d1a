// What the list of Dags leaves out.

import { ChevronRight, CircleAlert, EyeOff } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { plural } from "../../core/words.ts";
import { PlaceLink } from "../editor/place-link.tsx";
import { useLimitsOfVerdict } from "../inspector/limits-of-verdict.ts";
import { useMarks } from "../state/marks.ts";
import { useGraph } from "../state/workspace.ts";
import { failedFiles } from "./rows.ts";

/** So few that they are listed unasked. */
const FEW = 2;

export function FailedFiles(): ReactNode {
  const evaluation = useGraph((graph) => graph.evaluation);
  const problems = useMarks((marks) => marks.problems);
  const failed = useMemo(() => failedFiles(evaluation, problems), [evaluation, problems]);
  if (failed.length === 0) return null;
  return (
    <details className="failed-files" open={failed.length <= FEW}>
      <summary className="row">
        <CircleAlert className="tone-error" />
        <b>{plural(failed.length, "file")} did not load.</b>
        <span className="spacer muted">
          {failed.length > 1 ? "Their" : "Its"} Dags are missing or out of date here.
        </span>
        <ChevronRight className="muted" />
      </summary>
      <ul aria-label="Files that did not load">
        {failed.map(({ file, error }) => (
          <li key={file}>
            <PlaceLink place={error?.file === file ? error : { file, line: 1 }} /> {error?.message}{" "}
            {error && error.file !== file && <PlaceLink place={error} />}
          </li>
        ))}
      </ul>
    </details>
  );
}

export function Limits(): ReactNode {
  const limits = useLimitsOfVerdict();
  if (!limits) return null;
  return (
    <p className="overview-limits muted">
      <EyeOff /> {limits}
    </p>
  );
}
