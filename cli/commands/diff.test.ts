import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { dagFile } from "../testing/dag-file.ts";
import { dagwright, folderWith } from "../testing/run-command.ts";

const version = (options = "{}", more = "") =>
  dagFile(`const validate = dag.task("validate", async () => 1)();
    validate.before(dag.task("publish", async () => 1, ${options})()); ${more}`);
const CHANGED = version('{ triggerRule: "all_done" }', 'dag.task("log", async () => 1)({ validate });');

test("OLD NEW in every format", () => {
  const folder = folderWith({ "old.ts": version(), "new.ts": CHANGED });
  const run = (format) => dagwright(folder, "diff", "old.ts", "new.ts", "--format", format);
  const sentence = "If `validate` fails, `publish` used to be blocked and now runs.";
  const { status, json } = run("json");
  expect(status).toBe(0);
  expect(json.dags).toMatchObject([
    { id: "d", tasks: { added: ["log"], removed: [], changed: ["publish"] }, behaviour: [sentence] },
  ]);
  expect(json.dags[0].edges).toEqual({
    added: [{ from: "validate", to: "log", kind: "data", input: "validate" }],
    removed: [],
  });
  expect(run("text").stdout).toBe(`d: changed
  + task log
  + edge validate → log (input validate)
  ~ task publish: triggerRule: (default) → "all_done"
  Behaviour:
    ${sentence}\n`);
  expect(run("markdown").stdout).toMatch(/```diff\n\+ task log.*- If `validate` fails.*```mermaid/s);
  expect(run("svg").stdout).toContain('data-task-id="log" data-change="added"');
});

test("reformatting is no change, nor is a date from the clock", () => {
  const source = version("{ startDate: new Date() }");
  const folder = folderWith({
    "a/dag.ts": source,
    "b/main.ts": `\uFEFF// new\r\n${source.replaceAll('"', "'").replaceAll(";", "\r\n")}`,
  });
  expect(dagwright(folder, "diff", "a", "b")).toMatchObject({
    status: 0,
    stdout: "No change to tasks, edges, options or behaviour.\n",
  });
});

test("a version that does not load is an error, and its Dags are not called removed", () => {
  const folder = folderWith({ "old.ts": version(), "new.ts": version("{") });
  const { status, json } = dagwright(folder, "diff", "old.ts", "new.ts", "--format", "json");
  expect([status, json.dags, json.problems.map(({ code }) => code)]).toEqual([1, [], ["syntax-error"]]);
  expect(dagwright(folder, "diff", "old.ts", "new.ts").stdout).toContain(
    "does not load far enough to compare `d`",
  );
});

test("a comment for a pull request holds no secret", () => {
  const sending = (flag) =>
    version(
      "{}",
      `dag.task("send", async () => 1)({ command: "run " + process.env.API_TOKEN + " ${flag}", password: "${flag}-Hx81" });`,
    );
  const folder = folderWith({
    ".env": "API_TOKEN=Zq7-long-and-private-value",
    "old.ts": sending("-a"),
    "new.ts": sending("-b"),
  });
  const { stdout } = dagwright(folder, "diff", "old.ts", "new.ts", "--format", "markdown");
  expect(stdout).toContain('input command: "run *** -a" → "run *** -b"');
  expect(stdout).toContain("input password: a secret in it changed");
});

test("a change that mends a Dag succeeds, and says so", () => {
  const folder = folderWith({ "old.ts": version("{"), "new.ts": version() });
  expect(dagwright(folder, "diff", "old.ts", "new.ts")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("d: added"),
    stderr: expect.stringContaining("warning: In the old version"),
  });
});

test("a file without a Dag is an error, while a folder may lose its last one", () => {
  const folder = folderWith({ "old/dag.ts": version(), "new/dag.ts": "" });
  expect(dagwright(folder, "diff", "old/dag.ts", "new/dag.ts")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("dag.ts is empty"),
  });
  expect(dagwright(folder, "diff", "old", "new")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("d: removed"),
  });
});

test.each([
  [["a.ts"]],
  [["a.ts", "a.ts", "--base", "HEAD"]],
  [["a.ts", "gone.ts"]],
  [["a.ts", "a.ts", "--dag", "x"]],
])("diff %j is wrong usage", (args) => {
  expect(dagwright(folderWith({ "a.ts": version() }), "diff", ...args).status).toBe(2);
});

describe("--base", () => {
  function repository(files) {
    const folder = folderWith(files);
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
        cwd: folder,
        encoding: "utf8",
      });
    git("init", "--quiet");
    git("add", ".");
    git("commit", "--quiet", "--message", "First");
    return { folder, git, write: (path, text) => writeFileSync(join(folder, path), text) };
  }

  test("reads the old files from git, with those outside the folder and with today's packages and .env", () => {
    const { folder, git, write } = repository({
      ".gitignore": ".env\nnode_modules",
      "node_modules/names/index.js": 'exports.prefix = "x_";',
      "dägs/.env": "TASK=audit",
      "dägs/dag.ts": `import { retries } from "../shared.js"; import { prefix } from "names";\n${version("{ retries }", "dag.task(prefix + process.env.TASK, async () => 1)();")}`,
      "shared.ts": "export const retries = 1;",
    });
    write("shared.ts", "export const retries = 2;");
    const { status, json } = dagwright(folder, "diff", "dägs", "--base", "HEAD", "--format", "json");
    expect([status, json.dags[0].tasks]).toEqual([0, { added: [], removed: [], changed: ["publish"] }]);
    expect(git("status", "--short")).toBe(" M shared.ts\n");
  });

  test("names a task by its query outside the folder, and lists the other files but for those that git ignores", () => {
    const { folder, write } = repository({
      ".gitignore": "*.log",
      "dags/dag.ts": version("{}", 'dag.task("query", async () => "sql/q.sql")();'),
      "dags/other.ts": dagFile('dag.task("t", async () => 1)();').replace('"d"', '"e"'),
      "sql/q.sql": "select 1",
      "requirements.txt": "a==1",
    });
    for (const path of ["sql/q.sql", "requirements.txt", "dags/run.log"]) write(path, "drop table t");
    const { json } = dagwright(folder, "diff", "dags", "--base", "HEAD", "--format", "json");
    expect([json.dags.map(({ tasks }) => tasks.changed), json.unexplained]).toEqual([
      [["query"], []],
      ["../requirements.txt"],
    ]);
  });

  test("the old side of a pnpm workspace runs with its own packages", () => {
    const { folder, write } = repository({
      ".gitignore": "node_modules",
      "pnpm-workspace.yaml": "packages: [app, lib]",
      "app/package.json": "{}",
      "app/dag.ts": `import { retries, work } from "@own/lib";\n${version("{ retries }", 'dag.task("job", work)();')}`,
      "lib/package.json": '{ "name": "@own/lib", "type": "module", "exports": "./index.ts" }',
      "lib/index.ts": "export const retries = 1, work = async () => 1;",
    });
    mkdirSync(join(folder, "app/node_modules/@own"), { recursive: true });
    symlinkSync(join(folder, "lib"), join(folder, "app/node_modules/@own/lib"), "junction");
    write("lib/index.ts", "export const retries = 2, work = async () => 2;");
    const { json } = dagwright(folder, "diff", "app", "--base", "HEAD", "--format", "json");
    expect([json.dags[0].tasks.changed, json.unexplained]).toEqual([["publish", "job"], []]);
  });

  test.each([".", "dag.ts"])("what was not there yet is added (%s)", (path) => {
    const { folder, write } = repository({ "README.md": "" });
    write("dag.ts", version());
    const { status, json } = dagwright(folder, "diff", path, "--base", "HEAD", "--format", "json");
    expect([status, json.dags[0].status, json.dags[0].tasks.added]).toEqual([
      0,
      "added",
      ["validate", "publish"],
    ]);
  });

  test.each([
    [".", "dags"],
    ["dags", "dags/dag.ts"],
    ["dags", "dags"],
    ["dags/dag.ts", "dags/dag.ts"],
  ])("%s has lost its Dag once %s is deleted", (path, deleted) => {
    const { folder } = repository({ "dags/dag.ts": version() });
    rmSync(join(folder, deleted), { recursive: true });
    expect(dagwright(folder, "diff", path, "--base", "HEAD")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("d: removed"),
    });
  });

  test("a file elsewhere that the clone lacks is no obstacle", () => {
    const { folder, git, write } = repository({ "dags/dag.ts": version(), "driver.jar": "large" });
    rmSync(join(folder, ".git/objects", git("rev-parse", "HEAD:driver.jar").trim().replace(/../, "$&/")));
    write("dags/dag.ts", CHANGED);
    expect(dagwright(folder, "diff", "dags", "--base", "HEAD").stdout).toContain("+ task log");
  });

  test("a missing ref and a missing repository are named", () => {
    const { folder } = repository({ "dag.ts": version() });
    for (const ref of ["nope", "--all"]) {
      expect(dagwright(folder, "diff", ".", `--base=${ref}`)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining(`no git ref "${ref}"`),
      });
    }
    expect(dagwright(folderWith({ "dag.ts": version() }), "diff", ".", "--base", "HEAD").stderr).toContain(
      "needs a git repository",
    );
  });
});
