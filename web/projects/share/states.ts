// Tells whether a link opens on the states that were shared.

import { sha1 } from "@noble/hashes/legacy";
import { bytesToHex } from "@noble/hashes/utils";
import type { Shared } from "../../../core/share/link.ts";
import { openRun } from "../../run/run-point.ts";
import { useRun } from "../../run/store.ts";
import { notify, useNotice } from "../../state/notices.ts";

/** Of every run and instance on show. It is short, since it goes in the link. */
export function digestOfStates(): string {
  const { source } = useRun.getState();
  const runs = source
    ?.runs()
    .map(({ id, dagId, state }) => [
      dagId,
      state,
      source.instances(id).map((row) => [row.taskId, row.mapIndex, row.state, row.assumed === true]),
    ]);
  return bytesToHex(sha1(JSON.stringify(runs ?? null))).slice(0, 12);
}

export function lacksOf({ lacks = [] }: Shared): string[] {
  return lacks.map((what) => `Not in the link: ${what.slice(0, 200)}`);
}

/** Plays to the link's moment, and warns if what it finds there is not what was shared. */
export function openSharedRun(shared: Shared, dagId: string, moment: number): void {
  openRun({ dagId, scenario: shared.scenario ?? {}, moment }, () => {
    if (shared.states === undefined || shared.states === digestOfStates()) return;
    const { notice } = useNotice.getState();
    const fault = notice?.tone === "error" ? notice : undefined;
    const outcome = useRun.getState().session ? "Its tasks have other states here" : "It does not start here";
    notify({
      ...fault,
      tone: "error",
      message: `This is not the run that was shared. ${outcome}.`,
      details: [...lacksOf(shared), ...(fault ? [fault.message, ...(fault.details ?? [])] : [])],
    });
  });
}
