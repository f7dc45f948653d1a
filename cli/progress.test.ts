import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { text } from "node:stream/consumers";
import { expect, inject, onTestFinished, test, vi } from "vitest";
import { showDetail, withProgress } from "./progress.ts";
import { folderWith } from "./testing/run-command.ts";

test("a terminal shows the innermost stage on one line, which is cleared at the end", async () => {
  const lines = [];
  const stderr = { isTTY: true, columns: 40, write: (line) => lines.push(line.replace("\r\x1b[K", "")) };
  vi.stubEnv("TERM", "xterm").useFakeTimers().spyOn(process, "stderr", "get").mockReturnValue(stderr);
  onTestFinished(() => vi.useRealTimers().unstubAllEnvs().restoreAllMocks());
  await withProgress("Comparing", () =>
    withProgress("Running", () => {
      vi.advanceTimersByTime(1_500);
      showDetail(`file 2: \x1b${"a".repeat(50)}.py`);
    }),
  );
  expect([...new Set(lines)]).toEqual([
    "Comparing…",
    "Running…",
    "Running… 1 s",
    "Running… 1 s (file 2: \\x1baaaaaaaaaaaaa",
    "Comparing… 1 s",
    "",
  ]);
});

test("Ctrl+C ends a comparison, and leaves no copy of the repository", async () => {
  const code = 'import { Dag } from "@apache-airflow/ts-sdk";\nnew Dag("a");\nfor (;;);';
  const [cwd, TMPDIR] = [folderWith({ "a.ts": code }), folderWith({})];
  for (const args of ["init", "add .", "-c user.name=a -c user.email=a@example.com commit -m a"])
    spawnSync("git", args.split(" "), { cwd });
  const child = spawn(process.execPath, [inject("command"), "diff", ".", "--base", "HEAD"], {
    cwd,
    env: { ...process.env, TMPDIR },
  });
  await vi.waitUntil(
    () => readdirSync(TMPDIR).some((name) => readdirSync(`${TMPDIR}/${name}`).includes("tree")),
    30_000,
  );
  child.kill("SIGINT");
  expect(await once(child, "close")).toEqual([null, "SIGINT"]);
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test("a reader that stops early gets no stack trace", async () => {
  const code =
    'import { Dag } from "@apache-airflow/ts-sdk";\nconst dag = new Dag("a");\nfor (let at = 0; at < 5000; at++) dag.task("t" + at, async () => {})();';
  const child = spawn(process.execPath, [
    inject("command"),
    "graph",
    folderWith({ "a.ts": code }),
    "--format=json",
  ]);
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await Promise.all([text(child.stderr), once(child, "close")])).toEqual(["", [0, null]]);
});
