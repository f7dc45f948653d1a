// The built command, and folders to run it in.

import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { BUILT_SITE } from "../scripts/static-host.ts";

export const COMMAND = process.env.DAGWRIGHT_COMMAND ?? resolve(BUILT_SITE, "../cli/dagwright.js");

// biome-ignore lint/suspicious/noExplicitAny: each command prints its own shape
export type Printed = any;

/** What the command prints as JSON, with Python in the sandbox. Problems in the project are no failure here. */
export function dagwright(cwd: string, args: string[], env: object = {}): Promise<Printed> {
  const options = { cwd, maxBuffer: 2 ** 30, env: { ...process.env, DAGWRIGHT_PYTHON: "", ...env } };
  return new Promise((resolve, reject) =>
    execFile(process.execPath, [COMMAND, ...args, "--format", "json"], options, (error, stdout) =>
      error && error.code !== 1 ? reject(new Error(error.message + stdout)) : resolve(JSON.parse(stdout)),
    ),
  );
}

/** It is removed when the benchmark ends. */
export function folderWith(files: Record<string, string> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "dagwright-bench-"));
  made.push(folder);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

const made: string[] = [];
process.on("exit", () => {
  for (const folder of made) rmSync(folder, { recursive: true });
});
