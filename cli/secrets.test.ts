import { expect, test } from "vitest";
import { dagwright, folderWith } from "./testing/run-command.ts";

const dagFile = (flag, body) => `import { Bundle, Dag } from "@apache-airflow/ts-sdk";
const dag = new Dag("d", { queue: "typescript", description: "${flag} " + process.env.WAREHOUSE });
dag.task("send", async () => {
  ${body}
})({ to: process.env.DB_PASSWORD, env: { mode: "${flag}", api_key: "${flag}-Hx81" } });
await new Bundle(dag).serve();`;
const FAILING = `import { Bundle } from "@apache-airflow/ts-sdk";
if (process.env.DB_PASSWORD) throw new Error("Cannot sign in with " + JSON.stringify(process.env.DB_PASSWORD));
await new Bundle().serve();`;
const FILES = {
  "old/.env": "DB_PASSWORD=Wv55-of-last-year\nWAREHOUSE=postgres://etl:Qq7-private@db/x",
  "old/d.ts": dagFile("-a", "return 1;"),
  "new/.env": "DB_PASSWORD=Zx81-long\\and-private\nWAREHOUSE=postgres://etl:Qq7-private@db/x",
  "new/d.ts": dagFile("-b", 'const token = read("ghp_abcdefghijklmnopqrstuvwxyz0123");'),
  "new/failing.ts": FAILING,
};

test.each([
  ["graph new", "Cannot sign in with"],
  ["graph new --format json", '"description":"-b postgres://etl:***@db/x"'],
  ["graph new --format svg", "to ***"],
  ["check new --no-types --format github", "Cannot sign in with"],
  ["check new --no-types --format sarif", "Cannot sign in with"],
  ["schedule new --format json", "Cannot sign in with"],
  ['edit new/failing.ts {"op":"add-task","id":"t"}', "Cannot sign in with"],
  ["diff old new", 'input env.mode: "-a" → "-b"'],
  ["diff old new --format markdown", 'const token = read("***");'],
  ["diff old new --format json", '{"name":"input env.api_key","before":"***","after":"***"}'],
  ["diff old new --format svg", "to ***"],
])("%s prints no secret, and keeps the rest", (command, kept) => {
  const { stdout, stderr } = dagwright(folderWith(FILES), ...command.split(" "));
  expect(stdout + stderr).toContain(kept);
  expect(stdout + stderr).not.toMatch(/Zx81|Wv55|Qq7|Hx81|ghp_/);
});

test("a type that has a secret's name stays in its message", () => {
  const folder = folderWith({ "d.ts": dagFile("", "const n: number = {} as { token: string }; return n;") });
  expect(dagwright(folder, "check", ".").stdout).toContain("'{ token: string; }' is not assignable");
});
