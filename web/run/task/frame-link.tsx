import type { ReactNode } from "react";
import type { SourceFrame } from "../../../core/runs/source.ts";
import { PlaceLink } from "../../editor/place-link.tsx";
import { useDocuments } from "../../state/workspace.ts";

/** A running Airflow names a file from its Dag bundle, which may be a folder of the project, or lie around it. */
function fileHere(files: ReadonlyMap<string, string>, file: string): string | undefined {
  if (files.has(file)) return file;
  const alike = [...files.keys()].filter((path) => path.endsWith(`/${file}`) || file.endsWith(`/${path}`));
  return alike.length === 1 ? alike[0] : undefined;
}

export function FrameLink({ frame }: { frame: SourceFrame }): ReactNode {
  const file = useDocuments(({ files }) => fileHere(files, frame.file));
  if (file === undefined) return <span className="mono muted">{`${frame.file}:${frame.line}`}</span>;
  return <PlaceLink place={{ ...frame, file }} />;
}
