import type { JsonValue } from "../../sdk/api/json.ts";

/** An asset has a name and a URI; a reference to one has either; an alias has neither. */
export interface AssetName {
  name?: string;
  uri?: string;
  alias?: string;
  /** A watcher updates it, from outside any Dag. */
  watched?: boolean;
}

/** What a task that succeeded reports of one of its outlets. */
export interface AssetUpdate extends AssetName {
  extra?: JsonValue;
}

/** The updates that start a run: of one asset, or of all or any of several. */
export type AssetCondition = AssetName | { op: "all" | "any"; of: AssetCondition[] };

/** Whether a name, which may leave out the name or the URI, stands for an asset. */
export function namesAsset({ name, uri, alias }: AssetName, asset: AssetName): boolean {
  if (alias !== undefined) return alias === asset.alias;
  return (name ?? asset.name) === asset.name && (uri ?? asset.uri) === asset.uri;
}

/** All that it can be looked up by. The first is the one to show. */
export function namesOf({ name, uri, alias }: AssetName): string[] {
  return [...new Set([name, uri, alias])].filter((each) => each !== undefined);
}

export function assetsIn(condition: AssetCondition | undefined): AssetName[] {
  if (!condition) return [];
  return "op" in condition ? condition.of.flatMap(assetsIn) : [condition];
}
