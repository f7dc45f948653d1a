import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { dagFile } from "../testing/dag-file.ts";
import { dagwright, folderWith } from "../testing/run-command.ts";

const pythonDag = (id, body = 'E(task_id="a")', head = "") =>
  `from pathlib import Path\nfrom airflow.sdk import DAG\nfrom airflow.providers.standard.operators.empty import EmptyOperator as E\n${head}\nhere = Path(__file__).parent\nwith DAG("${id}"):\n    ${body}\n`;
const scriptDag = (id, head = "", name = '"a"') =>
  dagFile(`${head}\ndag.task(${name}, async () => {})();`, id);

function link(top, links) {
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(top, path)), { recursive: true });
    symlinkSync(target, join(top, path));
  }
  return top;
}

function graph(top, path) {
  const { dags, problems } = dagwright(top, "graph", path, "--format", "json").json;
  return {
    tasks: Object.fromEntries(dags.map(({ id, tasks }) => [id, tasks.map((task) => task.id).join(" ")])),
    problems: problems.map(({ code, file }) => `${code} ${file}`),
  };
}

test("Python finds every file and folder, and one that it cannot read costs only its reader", () => {
  const names = ["a.sql", "b.hql", "c.j2", "d.SQL", "e.ipynb", "f.R", "g.sh"];
  const folders = ["build", "coverage", "dist", "env", "logs", "sales"];
  const top = folderWith({
    ...Object.fromEntries(names.map((name) => [`sql/${name}`, "x"])),
    ...Object.fromEntries(folders.map((name) => [`models/${name}/a.sql`, "x"])),
    "sql/latin.sql": Buffer.from([0xe9]),
    "m.pkl": Buffer.from([0x80, 0]),
    "sql.py": pythonDag("sql", '[E(task_id=p.stem) for p in sorted((here / "sql").glob("*"))]'),
    "dirs.py": pythonDag("dirs", '[E(task_id=p.name) for p in sorted((here / "models").iterdir())]'),
    "exists.py": pythonDag("exists", 'if (here / "m.pkl").is_file(): E(task_id="pkl")'),
    "reads.py": pythonDag("reads", 'E(task_id=str(len((here / "m.pkl").read_bytes())))'),
    "price_test.py": pythonDag("price"),
    "dist/built.py": pythonDag("built"),
    "tests/test_dags.py": `import pytest\n${pythonDag("fixture")}`,
    "old/a.py": pythonDag("old"),
    ".airflowignore": "old/ # retired\r\n",
    "latin.ts": Buffer.from([0xe9]),
    "main.ts": scriptDag("main", 'import { existsSync } from "node:fs";', 'String(existsSync("m.pkl"))'),
  });
  mkdirSync(join(top, "models/empty"));
  expect(graph(top, ".")).toEqual({
    tasks: {
      sql: "a b c d e f g latin",
      dirs: "build coverage dist empty env logs sales",
      exists: "pkl",
      price: "a",
      built: "a",
      main: "true",
    },
    problems: ["unreadable-file m.pkl", "not-utf8 latin.ts"],
  });
});

test("from a subfolder, Python reaches the project's root, and paths still lead from the subfolder", () => {
  const top = folderWith({
    "dags/d.py": pythonDag("shared", 'job("a") >> job("b")', "from utils.ops import job"),
    "dags/config.py": pythonDag("config", 'E(task_id=(here.parent / "include/id").read_text())'),
    "dags/own.py": pythonDag("own", "E(task_id=ID)", "from dags.ids import ID\nfrom kafka import Producer"),
    "dags/home.py": pythonDag("home", 'E(task_id=open("include/id").read())'),
    "dags/sales/sales.py": pythonDag("sales", "E(task_id=ID)", "from sales.tables import ID"),
    "dags/sales/tables.py": 'ID = "table"',
    "dags/ids.py": 'ID = "x"',
    "dags/broken.py": pythonDag("broken", "pass", "import utils.broken"),
    "utils/ops.py": `${pythonDag("").split("\n")[2]}\ndef job(name):\n    return E(task_id=name)\n`,
    "utils/broken.py": "1 / 0",
    "kafka/feed.py": "",
    "include/id": "read",
    "other.py": pythonDag("not_given"),
  });
  expect(graph(top, "dags")).toEqual({
    tasks: { shared: "a b", config: "read", own: "x", home: "read", sales: "table" },
    problems: ["load-error ../utils/broken.py", "stand-in own.py"],
  });
});

test("links are followed, loops end, and build output makes no second Dag", () => {
  const top = folderWith({
    "dags/v2/a.ts": scriptDag("a"),
    "dags/dist/a.js": scriptDag("a"),
    "dags/out/a.js": scriptDag("a"),
    "dags/dist/written.ts": scriptDag("written"),
    "dags/tsconfig.json": '{ "compilerOptions": { "outDir": "./out" } }',
    "team/b.ts": scriptDag("b"),
    "src/c.ts": scriptDag("c", 'import { id } from "./id.js";', "id"),
    "src/id.ts": 'export const id = "beside";',
  });
  link(top, {
    "dags/current": "v2",
    "dags/team": "../team",
    "dags/c.ts": "../src/c.ts",
    "dags/v2/loop": "..",
    "dags/up": "..",
    "dags/self.ts": "self.ts",
    "team/back": "../dags",
  });
  expect(graph(top, "dags")).toEqual({ tasks: { a: "a", b: "a", c: "beside", written: "a" }, problems: [] });
});

test("diff --base sees outside files and workspace packages as they were", () => {
  const top = folderWith({
    ".gitignore": "node_modules",
    "dags/a.ts": scriptDag("a", 'import { id } from "../shared.js";', "id"),
    "dags/b.ts": scriptDag("b", 'import { id } from "@acme/lib";', "id"),
    "shared.ts": 'export const id = "old";',
    "lib/package.json": '{ "main": "index.ts" }',
    "lib/index.ts": 'export const id = "old";',
  });
  link(top, { "node_modules/@acme/lib": "../../lib" });
  for (const args of ["init -q", "add .", "-c user.name=t -c user.email=t@example.org commit -qm old"])
    execFileSync("git", args.split(" "), { cwd: top });
  for (const path of ["shared.ts", "lib/index.ts"])
    writeFileSync(join(top, path), 'export const id = "new";');
  const { dags } = dagwright(top, "diff", "dags", "--base", "HEAD", "--format", "json").json;
  const change = { added: ["new"], removed: ["old"], changed: [] };
  expect(dags.map(({ tasks }) => tasks)).toEqual([change, change]);
});

test("a file that cannot be opened has its real size", () => {
  const top = folderWith({
    "model.pkl": Buffer.alloc(1_234, 0xff),
    "big.csv": "a".repeat(5_000_001),
    "p.py": pythonDag(
      "p",
      'for name in ["model.pkl", "big.csv"]: E(task_id=f"n{(here / name).stat().st_size}")',
    ),
    "t.ts": scriptDag("t", 'import { statSync } from "node:fs";', '"n" + statSync("model.pkl").size'),
  });
  expect(graph(top, ".").tasks).toEqual({ p: "n1234 n5000001", t: "n1234" });
});
