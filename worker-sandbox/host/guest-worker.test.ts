import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createGraphGuest } from "../guest/graph-guest.ts";
import { progress, tellRunning, withSignsOfLife } from "../guest/progress.ts";
import { CONDITIONS, PRELUDE, projectOf } from "../testing/evaluate-source.ts";
import { GraphSandbox } from "./graph-sandbox.ts";

const FILES = Object.fromEntries(
  ["a", "b", "c"].map((id) => [`${id}.ts`, `${PRELUDE.replace('"d"', `"${id}"`)}task("t");`]),
);

beforeEach(() => vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] }));
afterEach(() => {
  vi.useRealTimers();
  progress.tell = () => {};
});

/** A sandbox whose host sees each file take so many seconds, unless it holds "quick". It notes what is run. */
function slowSandbox(seconds) {
  const seen = { ran: [], ended: 0 };
  let [worker, files, running] = [];
  progress.tell = (message) => {
    if (message.running) seen.ran.push(message.running);
    if (message.running === null && running && !files.get("helper.ts")?.includes("quick"))
      vi.advanceTimersByTime((seconds[running] ?? 0) * 1000);
    if (message.running !== undefined) ({ running } = message);
    // As in a real worker, which is ended, nothing more happens there.
    if (vi.getTimerCount() === 0) throw new Error("Silent");
    worker.onMessage(message);
  };
  const sandbox = new GraphSandbox(() => {
    const guest = createGraphGuest();
    const silentIfEnded =
      (method) =>
      (...request) =>
        Promise.resolve()
          .then(() => method(...request))
          .catch(() => new Promise(() => {}));
    const api = { evaluate: silentIfEnded(guest.evaluate), survey: silentIfEnded(guest.survey) };
    worker = { api, terminate: () => seen.ended++ };
    return worker;
  });
  return async (texts, seed, surveyed) => {
    ({ files } = projectOf(texts));
    seen.ran = [];
    if (surveyed)
      return sandbox.survey(
        { files, conditions: { ...CONDITIONS, seed } },
        { dags: surveyed, files: [], statements: [] },
      );
    const evaluation = await sandbox.evaluate({
      files,
      conditions: { ...CONDITIONS, seed },
      withoutChecks: true,
    });
    return { ...evaluation, ...seen, ids: evaluation.dags.map(({ id }) => id) };
  };
}

test("a project may take longer than any one file may", async () => {
  const evaluate = slowSandbox({ "a.ts": 13, "b.ts": 13, "c.ts": 13 });
  expect(await evaluate(FILES, 1)).toMatchObject({ ids: ["a", "b", "c"], ended: 0 });
});

test("a file that stays silent is named and fails alone, until something that it read changes", async () => {
  const evaluate = slowSandbox({ "a.ts": 13, "b.ts": 15 });
  const files = { ...FILES, "b.ts": `import "./helper.js";${FILES["b.ts"]}`, "helper.ts": "" };
  const first = await evaluate(files, 2);
  expect(first).toMatchObject({ ids: ["a", "c"], failedEntries: ["b.ts"], ended: 1 });
  expect(first.problems.filter(({ severity }) => severity === "error")).toMatchObject([
    { code: "limit", file: "b.ts", message: expect.stringContaining("while it ran b.ts") },
  ]);
  files["c.ts"] += " ";
  expect(await evaluate(files, 2)).toMatchObject({ ran: ["c.ts"], failedEntries: ["b.ts"], ended: 1 });
  files["helper.ts"] = "// quick";
  expect(await evaluate(files, 2)).toMatchObject({ ran: ["b.ts"], ids: ["b", "a", "c"], ended: 1 });
});

test("a comparison reads the code of the other files, and each of its versions hangs only once", async () => {
  const evaluate = slowSandbox({ "b.ts": 15 });
  const edited = { ...FILES, "b.ts": `${FILES["b.ts"]} ` };
  for (const files of [FILES, edited, FILES, edited]) {
    const { owners } = await evaluate(files, 3, ["a", "b", "c"]);
    expect(owners.flatMap(({ dag, task }) => (task ? dag : []))).toEqual(["a", "c"]);
  }
  expect(await evaluate(FILES, 3)).toMatchObject({ failedEntries: ["b.ts"], ended: 2 });
});

test("reading files is a sign of life, but not for an entry that is running", () => {
  vi.useRealTimers().useFakeTimers({ toFake: ["performance"] });
  const [files, told] = [withSignsOfLife(new Map()), []];
  const readLater = () => {
    vi.advanceTimersByTime(1e9);
    files.get("b.ts");
  };
  progress.tell = ({ running }) => told.push(running);
  tellRunning("a.ts");
  readLater();
  tellRunning(null);
  readLater();
  expect(told).toEqual(["a.ts", null, null]);
});
