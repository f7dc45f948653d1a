// Lints our Python with Ruff, and checks its layout. With --write, it lays it out.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ruffWith } from "./ruff.js";

const ROOTS = ["worker-sandbox/python/lib", "corpus", "core/edits/testing/oracle", "scripts"];

// Under `--python` the library runs in the user's own interpreter, which may be as old as this.
const oldest = ruffWith({ "line-length": 110, "target-version": "py312", lint: { select: [] } });

const workspace = ruffWith({
  "line-length": 110,
  "target-version": "py314",
  lint: {
    select: ["E4", "E7", "E9", "F", "I", "B", "UP", "ANN", "C4", "RET", "SIM"],
    // Users' code hands the SDK values of any type, and long lists of names read best as text.
    ignore: ["ANN401", "SIM905"],
    isort: { "known-first-party": ["dagwright", "_host"] },
  },
});

const faults = [];

/** @param {string[]} roots */
const filesIn = (roots) =>
  roots
    .flatMap((root) =>
      readdirSync(root, { recursive: true, encoding: "utf8" }).map((name) => join(root, name)),
    )
    .filter((path) => path.endsWith(".py"));

/**
 * @param {string} path
 * @param {ReturnType<typeof ruffWith>} formatter
 */
function layOut(path, formatter) {
  const text = readFileSync(path, "utf8");
  const formatted = formatter.format(text);
  if (formatted !== text && process.argv.includes("--write")) writeFileSync(path, formatted);
  else if (formatted !== text) faults.push(`${path}: not formatted. Run node scripts/lint-python.js --write`);
  return formatted;
}

// Lessons and examples look like a user's files, and some are wrong on purpose.
const byDefault = ruffWith({});
for (const path of filesIn(["lessons", "web/examples"])) layOut(path, byDefault);

for (const path of filesIn(ROOTS)) {
  const formatted = layOut(path, oldest);
  for (const { start_location, code, message } of [...workspace.check(formatted), ...oldest.check(formatted)])
    faults.push(`${path}:${start_location.row}: ${code} ${message}`);
}
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
