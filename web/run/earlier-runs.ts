// The runs from before the present session, which can be looked at and no longer changed.

import type { Why, WithReasons } from "../../core/runs/extras.ts";
import type { RunSource } from "../../core/runs/source.ts";
import type { Session } from "../../core/simulator/public/session.ts";
import { player, showPlayer, showSource, useRun } from "./store.ts";

const sources = new WeakMap<Session, WithReasons>();

/** Its fixes and moments would act on the present session. */
function toRead(why: Why): Why {
  return { ...why, fixes: [], chain: why.chain.map((link) => ({ ...link, moment: 0 })) };
}

function sourceOf(session: Session): RunSource {
  const { view } = session;
  const source = sources.get(session) ?? {
    now: view.now,
    runs: () => view.runs(),
    run: (id) => view.run(id),
    dagOf: (run) => view.dagOf(run),
    instances: (run, taskId) => view.instances(run, taskId),
    instance: (id) => view.instance(id),
    logs: (id, tryNumber) => view.logs(id, tryNumber),
    xcoms: (id) => view.xcoms(id),
    returnValue: (id) => view.returnValue(id),
    rendered: (id) => view.rendered(id),
    stateStore: (id) => view.stateStore(id),
    sentence: (id) => view.sentence(id),
    runSentence: (run) => view.runSentence(run),
    why: (id) => toRead(view.why(id)),
    whyRun: (run) => toRead(view.whyRun(run)),
    warning: () => undefined,
    whyNoRun: () => view.whyNoRun(),
    criticalPath: (run) => view.criticalPath(run),
  };
  sources.set(session, source);
  return source;
}

export function earlierSessionOf(source: RunSource | undefined): Session | undefined {
  return source && useRun.getState().played.earlier.find((session) => sources.get(session) === source);
}

export const isEarlier = (source: RunSource | undefined): boolean => earlierSessionOf(source) !== undefined;

/** What the grid has side by side, oldest first. A source that is not the player's stands alone. */
export function sourcesSideBySide(): RunSource[] {
  const { source, played } = useRun.getState();
  const all = [...played.earlier.map(sourceOf), ...(played.session ? [played.session.view] : [])];
  return source && !all.includes(source) ? [source] : all;
}

/** Puts one of those in the views. The player's next move brings its own session back. */
export async function visit(source: RunSource): Promise<void> {
  const { source: shown, played } = useRun.getState();
  if (source === shown) return;
  if (source === played.session?.view) return showPlayer(played);
  if (played.playing) await (await player()).pause();
  showSource(source);
}
