import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Interpreter } from "./interpreter.ts";
import { snapshotOnDisk } from "./node-snapshot.ts";

const SOURCE = `import os, random, time
from airflow.sdk import DAG
from airflow.providers.standard.operators.bash import BashOperator
with DAG(os.environ["NAME"]): BashOperator(task_id=f"t{random.random()}-{time.time()}", bash_command="{{ ds")`;

function recordOf(interpreter) {
  const files = new Map([["dag.py", SOURCE]]);
  interpreter.dataVersion(files);
  const request = { entry: "dag.py", target: [3, 4], importPaths: [], variables: {} };
  return interpreter.parse(request, { files, now: 1e12, seed: 1, env: { NAME: "a-private-name" } });
}

test("Python from a snapshot reads a file as a fresh one does, and the snapshot holds nothing of it", async () => {
  const keep = vi.fn();
  const record = recordOf(await Interpreter.load({ keep }));
  const [[snapshot]] = keep.mock.calls;
  expect(record).toMatchObject({
    dags: [{ id: "a-private-name" }],
    templateFaults: [{ dag: "a-private-name" }],
  });
  expect(recordOf(await Interpreter.load({ snapshot, keep }))).toEqual(record);
  expect(keep).toHaveBeenCalledOnce();
  expect(Buffer.from(snapshot).includes("a-private-name")).toBe(false);

  // These bytes name the build of Pyodide.
  await Interpreter.load({ snapshot: snapshot.fill(0, 16, 48), keep });
  expect(keep).toHaveBeenCalledTimes(2);
});

test("a snapshot on the disk is only for its own build, and only while it is whole", () => {
  const root = mkdtempSync(join(tmpdir(), "dagwright-test-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [build, folder] = [join(root, "build"), join(root, "cache")];
  const open = (text, place = folder) => {
    writeFileSync(build, text);
    return snapshotOnDisk(build, place);
  };
  open("one").keep(Uint8Array.of(1, 2, 3));
  expect([...open("one").snapshot]).toEqual([1, 2, 3]);
  expect(open("two").snapshot).toBeUndefined();

  const file = join(folder, readdirSync(folder)[0]);
  writeFileSync(file, readFileSync(file).fill(0, 0, 1));
  expect(open("one").snapshot).toBeUndefined();

  for (const text of "abcdef") open(text).keep(Uint8Array.of(1));
  expect(readdirSync(folder)).toHaveLength(4);
  expect(() => open("one", join(build, "no folder")).keep(Uint8Array.of(1))).not.toThrow();
});
