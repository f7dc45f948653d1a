import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/**
 * Writes a program that talks as an interpreter with Airflow does, for tests that have none. It logs each job's
 * entry to `jobs.log` beside it. `before` and `onParse` are JavaScript, run at its start and for each file.
 */
export function fakePython(
  folder,
  { version = [3, 12, 0], airflow = "9.9.9", before = "", onParse = "" } = {},
) {
  const path = join(folder, "fake-python.cjs");
  const program = `#!${process.execPath}
const say = (message) => console.log("dagwright:" + JSON.stringify(message));
${before}
const replies = [${JSON.stringify({ hello: version, forks: true })}, ${JSON.stringify({ airflow })}];
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  if (replies.length > 0) return say(replies.shift());
  const job = JSON.parse(line);
  if (job.job === "check") say({ result: null });
  if (job.job !== "parse") return;
  require("node:fs").appendFileSync(__dirname + "/jobs.log", job.entry + "\\n");
  ${onParse}
  const task = { id: "from_own", name: "from_own", group: null, options: {}, inputs: [], trace: [], function: null };
  const dag = { id: job.entry.slice(0, -3), options: {}, params: {}, defaults: {}, timing: {}, trace: [] };
  const dags = [{ ...dag, tasks: [task], groups: [], drawings: [], mentions: [] }];
  say({ result: { dags, failures: [], sites: [], notes: [], drew: false, clockWasRead: false, read: [job.entry] } });
});
`;
  writeFileSync(path, program);
  chmodSync(path, 0o755);
  return path;
}
