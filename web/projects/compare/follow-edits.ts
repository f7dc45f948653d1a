import { caughtUp, useGraph } from "../../state/workspace.ts";

/** Less than the command spends, since a comparison is made again as the text changes. */
export const WORK = 500_000;
const PAUSE_MS = 250;

/** Compares now and after each pause in the editing, and shows what is still current. Returns what stops that. */
export function followEdits<Result>(
  compare: () => Promise<Result>,
  show: (result: Result) => void,
): () => void {
  let [isOn, isBusy, isStale] = [true, false, false];
  async function update(): Promise<void> {
    isStale = true;
    if (isBusy) return;
    for (isBusy = true; isStale && isOn; ) {
      await caughtUp();
      isStale = false;
      const result = await compare();
      if (isOn && !isStale) show(result);
    }
    isBusy = false;
  }

  let timer = setTimeout(update);
  const stopFollowing = useGraph.subscribe((now, before) => {
    if (now.evaluation === before.evaluation && now.evaluated === before.evaluated) return;
    clearTimeout(timer);
    timer = setTimeout(update, PAUSE_MS);
  });
  return () => {
    isOn = false;
    clearTimeout(timer);
    stopFollowing();
  };
}
