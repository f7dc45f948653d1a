import type { ReactNode } from "react";
import type { Place } from "../../core/source/source-error.ts";
import { showCode } from "../state/panels.ts";

export function PlaceLink({ place, lineOnly }: { place: Place; lineOnly?: boolean }): ReactNode {
  // A problem of a project with no file is placed at its folder.
  if (place.file === ".") return null;
  return (
    <button type="button" className="link mono" onClick={() => showCode(place)}>
      {lineOnly ? `line ${place.line}` : `${place.file}:${place.line}`}
    </button>
  );
}
