import "../web/run/testing/page.ts";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fileText } from "../web/run/testing/page.ts";
import { anyWalk, walk } from "../web/run/testing/walk.ts";
import { dagwright, folderWith } from "./testing/run-command.ts";

test("the command plays a file that the page saved as the page did, whatever was done there", async () => {
  for (const moves of fc.sample(anyWalk, { seed: 2, numRuns: 4 })) {
    const { file, runs } = await walk(moves);
    const folder = folderWith({ "main.ts": fileText(), "s.json": file });
    const { json } = dagwright(
      folder,
      "simulate",
      ".",
      "--dag",
      "d",
      "--scenario",
      "s.json",
      "--format",
      "json",
    );
    expect(json).toMatchObject({ ok: runs.length > 0, runs });
  }
});
