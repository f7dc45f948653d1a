// What lets a project with findings use `check`: silencing, a base, shared files, and the last line.

import { execFileSync } from "node:child_process";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { dagFile } from "../testing/dag-file.ts";
import { dagwright, folderWith } from "../testing/run-command.ts";

const check = (folder, ...args) => dagwright(folder, "check", "--no-types", ...args);
const inJson = (folder, ...args) => check(folder, ...args, "--format", "json").json;
const brief = ({ problems }) => problems.map(({ file, line, code }) => `${file}:${line} ${code}`);
const idle = (id) => `dag.task("${id}", async () => 1);`;

test("a comment silences its codes on one line, and dagwright.json everywhere", () => {
  const lines = [
    `${idle("a")} // dagwright-ignore never-called`,
    "// dagwright-ignore no-queue, never-called: it is called in spring",
    idle("b"),
    idle("c"),
    `${idle("d")} // dagwright-ignore no-queue`,
  ];
  const folder = folderWith({ "package.json": "{}", "dags/d.ts": dagFile(lines.join("\r\n")) });
  expect(brief(inJson(folder, "dags"))).toEqual(["d.ts:6 never-called", "d.ts:7 never-called"]);
  writeFileSync(join(folder, "dagwright.json"), '{ "ignore": ["never-called"] }');
  expect(check(folder, "dags")).toMatchObject({
    status: 0,
    stdout: "Checked 1 Dag: no problems. Silenced: 4 problems. Not seen: types.\n",
  });
});

test("a misspelt code in dagwright.json is an error on its line", () => {
  const folder = folderWith({ "d.ts": dagFile(""), "dagwright.json": '{ "ignore": [\n"no-queu"] }' });
  expect(check(folder, ".").stdout).toContain(
    `dagwright.json:2: error: "no-queu" is no problem's code. Did you mean "no-queue"?`,
  );
});

test("--base reports what is new, and not what has moved", () => {
  const wrong = 'const n: number = "1";';
  const folder = folderWith({
    "a.ts": dagFile(`${idle("old")}\n{ ${wrong} }`, "a"),
    "b.ts": dagFile(idle("old"), "b"),
  });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], { cwd: folder });
  git("init", "-q");
  git("add", ".");
  git("commit", "-qm", "First");
  renameSync(join(folder, "b.ts"), join(folder, "c.ts"));
  writeFileSync(join(folder, "a.ts"), dagFile(`\n\n{ ${wrong} }\n${idle("old")}`, "a"));
  expect(dagwright(folder, "check", ".", "--base", "HEAD")).toMatchObject({
    status: 0,
    stdout: "Checked 2 Dags: no new problems. Already in HEAD: 3 problems.\n",
  });
  writeFileSync(
    join(folder, "a.ts"),
    dagFile(`{ const m: number = "2"; }\n{ ${wrong} }\n${idle("new")}`, "a"),
  );
  const { status, json } = dagwright(folder, "check", ".", "--base", "HEAD", "--format", "json");
  expect([status, brief(json)]).toEqual([1, ["a.ts:3 type-error", "a.ts:5 never-called"]]);
  expect(check(folder, ".", "--base", "nope").status).toBe(2);
});

test("a fault in a shared file names the Dags that it costs, and blocks no other", () => {
  const using = (id) => `import "./shared.js";\n${dagFile('dag.task("t", async () => 1)();', id)}`;
  const folder = folderWith({
    "a.ts": using("a"),
    "b.ts": using("b"),
    "c.ts": dagFile('dag.task("t", async () => 1)();', "c"),
    "shared.ts": 'throw new Error("no");',
  });
  expect(inJson(folder, ".")).toMatchObject({
    problems: [{ file: "shared.ts", message: 'Error: no. It costs Dags "a" and "b".', dags: ["a", "b"] }],
    unseen: ["the Dags of 2 files that stopped", "types"],
  });
  expect(check(folder, ".", "--dag", "a").status).toBe(1);
  expect(inJson(folder, ".", "--dag", "c").problems).toEqual([]);
  expect(dagwright(folder, "simulate", ".", "--dag", "c")).toMatchObject({ status: 0, stderr: "" });
});

test("a helper's mistake is each of its Dags'", () => {
  const using = (id) => `import { add } from "./shared.js";\n${dagFile("add(dag);", id)}`;
  const folder = folderWith({
    "a.ts": using("a"),
    "b.ts": using("b"),
    "shared.ts": `export function add(dag) { ${idle("t")} }`,
  });
  expect(inJson(folder, ".", "--dag", "a").problems).toMatchObject([
    { code: "never-called", dags: ["a", "b"] },
  ]);
});

test("a target outside one file is unseen", () => {
  const code =
    'import { triggerDagRun } from "@apache-airflow/ts-sdk";\ndag.task("go", triggerDagRun({ dagId: "b" }))();';
  expect(check(folderWith({ "a.ts": dagFile(code) }), "a.ts").stdout).toBe(
    'Checked 1 Dag: no problems. Not seen: Dag "b"; types.\n',
  );
});

test("SARIF has a rule for each code, a URI for each file, and messages that are only text", () => {
  vi.stubEnv("GITHUB_WORKSPACE", undefined);
  const folder = folderWith({ "dags/a b.ts": dagFile('throw new Error("[x](y) {0}");') });
  const { status, json } = check(folder, "dags", "--format", "sarif");
  expect([status, json.version, json.runs[0].tool.driver.rules]).toEqual([
    1,
    "2.1.0",
    [{ id: "load-error" }],
  ]);
  expect(json.runs[0].results).toMatchObject([
    {
      ruleId: "load-error",
      level: "error",
      message: { text: String.raw`Error: \[x\](y) {{0}}` },
      locations: [
        { physicalLocation: { artifactLocation: { uri: "dags/a%20b.ts" }, region: { startLine: 3 } } },
      ],
    },
  ]);
});

test("the last line says when Airflow 3 was only assumed", () => {
  const folder = folderWith({ "d.py": 'from airflow import DAG\nd = DAG("d", schedule_interval=None)\n' });
  expect(check(folder, ".").stdout).toContain("Airflow 3 was assumed");
  writeFileSync(join(folder, "requirements-dev.txt"), "apache-airflow==2.10.2\n");
  expect(check(folder, ".").stdout).toBe("Checked 1 Dag: no problems.\n");
});
