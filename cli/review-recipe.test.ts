// Runs the steps of the workflow in docs/review.md, as it is written there.

import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { folderWith } from "./testing/run-command.ts";

const doc = readFileSync(new URL("../docs/review.md", import.meta.url), "utf8");
const { steps } = parse(/```yaml\r?\n(.*?)```/s.exec(doc)[1]).jobs.preview;
const comment = steps.find(({ name }) => name === "Comment");
const { MARK } = comment.env;
const BOT = "github-actions[bot]";

/** The names of the steps that GitHub runs. The conditions are also JavaScript. */
function stepsRun({ fails, actor = "ada", head = "o/r" }) {
  const event = { pull_request: { head: { repo: { full_name: head } } } };
  const outcomes = {};
  let hasFailed = false;
  return steps.flatMap(({ id, name, if: given = "true" }) => {
    const condition = given.replace(/^\$\{\{|\}\}$/g, "");
    const holds = new Function("github", "steps", "cancelled", `return (${condition})`);
    // Unless a condition asks about the job's status, it also needs every earlier step to have passed.
    const mayRun = !hasFailed || condition.includes("cancelled()");
    const runs = mayRun && holds({ actor, event, repository: "o/r" }, outcomes, () => false);
    const failsNow = runs && name === fails;
    hasFailed ||= failsNow;
    outcomes[id] = { outcome: failsNow ? "failure" : runs ? "success" : "skipped" };
    return runs && name ? name : [];
  });
}

test.each([
  [{ fails: "Check" }, ["Install", "Check", "Compare", "Comment"]],
  [{ fails: "Compare" }, ["Install", "Check", "Compare", "Comment"]],
  [{ fails: "Install" }, ["Install"]],
  [{ fails: "nothing", head: "fork/r" }, ["Install", "Check", "Compare"]],
  [{ fails: "nothing", actor: "dependabot[bot]" }, ["Install", "Check", "Compare"]],
])("the steps that run with %j", (job, names) => {
  expect(stepsRun(job)).toEqual(names);
});

/** Filters the comments as `gh` would, and prints any other call with the file that it sends. */
const MOCK_GH = `#!/bin/sh
case "$*" in
  "api --paginate repos/o/r/issues/7/comments --jq "*) jq -r "$5" "$RUNNER_TEMP/comments.json" ;;
  *body=@*) echo "$*"; all="$*"; cat "\${all##*body=@}" ;;
  *) exit 1 ;;
esac`;

function runCommentStep(comments, report) {
  const listed = comments.map(([id, login, body]) => ({ id, user: { login }, body }));
  const folder = folderWith({ gh: MOCK_GH, "comments.json": JSON.stringify(listed), "diff.md": report });
  chmodSync(join(folder, "gh"), 0o755);
  const PATH = folder + delimiter + process.env.PATH;
  const env = { PATH, MARK, NUMBER: "7", GITHUB_REPOSITORY: "o/r", RUNNER_TEMP: folder };
  return execFileSync("bash", ["--norc", "-e", "-c", comment.run], { env, encoding: "utf8" });
}

describe.skipIf(process.platform === "win32" || spawnSync("jq", ["--version"]).error)(
  "with jq, the comment",
  () => {
    const OTHERS = [
      [1, "ada", `${MARK}\nA copy`],
      [2, BOT, `Another workflow, which quotes ${MARK}`],
    ];

    test("is added beside those of others", () => {
      expect(runCommentStep(OTHERS, "etl: changed\n")).toBe(
        `api --silent repos/o/r/issues/7/comments --field body=@comment.md\n${MARK}\netl: changed\n`,
      );
    });

    test("replaces the first of its own, and no other", () => {
      const own = [31, 42].map((id) => [id, BOT, `${MARK}\nOld`]);
      expect(runCommentStep([...OTHERS, ...own], "New\n")).toBe(
        `api --silent --method PATCH repos/o/r/issues/comments/31 --field body=@comment.md\n${MARK}\nNew\n`,
      );
    });

    test("says so if there is no report", () => {
      expect(runCommentStep([], "")).toContain("could not compare");
    });
  },
);
