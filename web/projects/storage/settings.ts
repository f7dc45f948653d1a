// What is kept of a project besides its text. Losing it loses no work, so failing to store it is not reported.

import type { Scenario } from "../../../core/simulator/public/scenario.ts";
import type { OverviewTab } from "../../state/overview.ts";
import { keysOf, withDatabase } from "./database.ts";

/** Where the user was. */
export interface View {
  tabs: string[];
  active: string | undefined;
  dag?: string;
  /** Absent unless the overview was open. */
  overview?: OverviewTab;
}

export interface Settings {
  view?: View;
  scenario?: Scenario;
  /** The files that came with the project and are not text, each with the reason. */
  unopened?: [path: string, fault: string][];
  /** The content of those that could be read, which a download gives back. */
  binaries?: [path: string, content: Blob][];
}

export async function readSettings(home: string): Promise<Settings> {
  const records = await withDatabase((database) => database.getAll("settings", keysOf(home))).catch(() => []);
  return Object.fromEntries(records.map(({ name, value }) => [name, value]));
}

export async function writeSetting<Name extends keyof Settings>(
  home: string,
  name: Name,
  value: Settings[Name],
): Promise<void> {
  await withDatabase((database) => database.put("settings", { home, name, value })).catch(() => {});
}
