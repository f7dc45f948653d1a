// Work that the user waits for. If it takes a while, a notice says how far it has come, and can cancel it.

import { formatCount } from "../../core/limits.ts";
import type { CountFiles } from "../../core/share/intake.ts";
import { dismissNotice, type Notice, notify, useNotice } from "./notices.ts";

const SHOWN_AFTER_MS = 400;

export interface LongWork {
  signal: AbortSignal;
  /** It throws once the work has been cancelled. */
  count: CountFiles;
}

/** Gives undefined, at once, if the user cancels. So `work` should only prepare what its caller then does. */
export async function asLongWork<Result>(
  doing: string,
  work: (progress: LongWork) => Promise<Result>,
): Promise<Result | undefined> {
  const controller = new AbortController();
  const { signal } = controller;
  const cancelled = new Promise<undefined>((resolve) =>
    signal.addEventListener("abort", () => resolve(undefined)),
  );
  const action = { label: "Cancel", perform: () => controller.abort() };
  let counted = "";
  let shown: Notice | undefined;
  const timer = setInterval(() => {
    // It was dismissed, or a later notice took its place.
    if (shown && useNotice.getState().notice !== shown) return;
    shown = { tone: "busy", message: `${doing}…${counted}`, action };
    notify(shown);
  }, SHOWN_AFTER_MS);
  const count: CountFiles = (done, all) => {
    signal.throwIfAborted();
    counted = ` ${formatCount(done)} of ${formatCount(all)} files`;
  };
  try {
    return await Promise.race([cancelled, work({ signal, count })]);
  } finally {
    clearInterval(timer);
    if (shown && useNotice.getState().notice === shown) dismissNotice();
  }
}
