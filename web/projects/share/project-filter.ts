import { type FileVerdict, SecretFilter, secretsHeld } from "../../../core/share/secrets.ts";
import { scenarioInForce } from "../../run/run-point.ts";
import { useDocuments } from "../../state/workspace.ts";

/** It knows the secrets of the open project, and of the scenario as the present run has changed it. */
export function projectFilter(): SecretFilter {
  return new SecretFilter(useDocuments.getState().files, scenarioInForce());
}

export function verdictsOn(files: ReadonlyMap<string, string>, filter = projectFilter()): FileVerdict[] {
  return Array.from(files, ([path, text]) => filter.file(path, text));
}

export function secretsIn(files: ReadonlyMap<string, string>): string[] {
  return secretsHeld(verdictsOn(files));
}
