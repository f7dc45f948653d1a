import "./testing/page.ts";
import fc from "fast-check";
import { expect, test } from "vitest";
import { replay } from "./testing/replay.ts";
import { anyWalk, walk } from "./testing/walk.ts";

test("whatever is done and whenever, the screen, a link and the saved file agree", () =>
  fc.assert(
    fc.asyncProperty(anyWalk, async (moves) => {
      const { file, runs } = await walk(moves);
      const replayed = await replay(file);
      expect([replayed.runs, replayed.unmet]).toEqual([runs, []]);
    }),
    { seed: 1, numRuns: 25 },
  ));
