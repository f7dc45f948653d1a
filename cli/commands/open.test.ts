import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { beforeAll, expect, inject, onTestFinished, test } from "vitest";
import { dagwright, folderWith } from "../testing/run-command.ts";
import { startOpen } from "../testing/start-open.ts";

// The browser tests serve the real site.
beforeAll(() => {
  const site = join(inject("command"), "../../site");
  mkdirSync(site, { recursive: true });
  writeFileSync(join(site, "index.html"), "The IDE");
});

async function serve(path) {
  const { url, kill } = await startOpen(inject("command"), path);
  onTestFinished(kill);
  /** With the path exactly as given, which `fetch` would tidy. */
  const send = (path, { input, headers } = {}) =>
    new Promise((resolve, reject) => {
      const options = { host: url.hostname, port: url.port, path, headers, method: input ? "POST" : "GET" };
      request(options, (response) =>
        text(response).then((body) => resolve({ status: response.statusCode, body }), reject),
      )
        .on("error", reject)
        .end(input && JSON.stringify(input));
    });
  const ask = (name, input = {}, headers = {}) => send(`/api/${name}${url.search}`, { input, headers });
  const list = async () => JSON.parse((await ask("files", { known: [] })).body);
  return { url, kill, send, ask, list };
}

test("it answers on loopback, to its own page, with the token", async () => {
  const { url, send, ask } = await serve(folderWith({ "a.ts": "mine" }));
  expect(url.hostname).toBe("127.0.0.1");
  expect(await send(`/${url.search}`)).toEqual({ status: 200, body: "The IDE" });
  expect((await ask("info", {}, { origin: url.origin })).status).toBe(200);
  const input = { known: [] };
  const refused = await Promise.all([
    send("/"),
    send("/api/changes"),
    send("/api/files", { input }),
    send(`/api/files?token=${"0".repeat(48)}`, { input }),
    ask("files", input, { host: `example.org:${url.port}` }),
    ask("files", input, { origin: "http://example.org" }),
    ask("files", input, { origin: "null" }),
  ]);
  expect(refused.map(({ status }) => status)).toEqual(refused.map(() => 403));
  expect((await ask("save", [{ path: 1 }])).status).toBe(400);
});

test("a real process is started only for its own page, and only on a file of the folder", async () => {
  const marks = 'import { writeFileSync } from "node:fs"; writeFileSync("ran", "");';
  const top = folderWith({ "outside.ts": marks, "repo/.git/config": "", "repo/a.ts": marks });
  const { send, ask } = await serve(join(top, "repo"));
  const { run } = JSON.parse((await ask("live-start", { env: {}, variables: {} })).body);
  const start = (entry) => ({
    run,
    commands: [{ type: "start", pid: 1, now: 0, entry, seed: 1, env: {}, startup: [] }],
  });
  const refused = await Promise.all([
    send("/api/live", { input: start("a.ts") }),
    ask("live", start("a.ts"), { origin: "http://example.org" }),
    ask("live", start("a.ts"), { origin: "null" }),
    ask("live", start("../outside.ts")),
  ]);
  expect(refused.map(({ status }) => status)).toEqual([403, 403, 403, 403]);
  expect(readdirSync(join(top, "repo"))).not.toContain("ran");
  expect((await ask("live", start("a.ts"))).status).toBe(200);
  expect(readdirSync(join(top, "repo"))).toContain("ran");
  await ask("live-end", { run });
  expect((await ask("live", start("a.ts"))).status).toBe(404);
});

test("nothing outside the folder is read or written", async () => {
  const top = folderWith({
    "outside/secret.ts": "SECRET",
    "outside/package.json": '{ "main": "secret.ts", "types": "secret.ts", "name": "SECRET" }',
    "repo/.git/config": "SECRET",
    "repo/tsconfig.json": '{ "compilerOptions": { "paths": { "alias": ["../outside/secret.ts"] } } }',
    "repo/a.ts":
      'import "linked"; import "alias"; import "../outside/secret.js"; import "escapes"; import "hoisted";',
    "repo/node_modules/escapes/package.json": '{ "main": "../../../outside/secret.ts" }',
    "node_modules/hoisted/package.json": "{}",
    "node_modules/hoisted/index.js": "runs",
    "node_modules/hoisted/index.d.ts": "typed",
  });
  const links = {
    "file.ts": "outside/secret.ts",
    folder: "outside",
    "node_modules/linked": "outside",
    "dangling.ts": "outside/new.ts",
    "git.ts": "repo/.git/config",
    "inner.ts": "repo/a.ts",
  };
  for (const [path, target] of Object.entries(links)) symlinkSync(join(top, target), join(top, "repo", path));
  const { url, send, ask, list } = await serve(join(top, "repo"));

  const listed = await list();
  expect(
    listed
      .filter((file) => "text" in file)
      .map(({ path }) => path)
      .sort(),
  ).toEqual(["a.ts", "inner.ts", "tsconfig.json"]);
  const [code, types] = [(await ask("packages")).body, (await ask("types")).body];
  expect(JSON.parse(code)).toContainEqual(["../node_modules/hoisted/index.js", "runs"]);
  expect(JSON.parse(types)).toContainEqual(["node_modules/hoisted/index.d.ts", "typed"]);
  expect(JSON.stringify(listed) + code + types).not.toContain("SECRET");
  for (const path of ["/../package.json", "/%2e%2e/package.json", "/..%2fpackage.json", "/a.ts"])
    expect((await send(path + url.search)).status, path).toBe(404);

  const paths = [
    "../outside/secret.ts",
    join(top, "outside/secret.ts"),
    "a/../../x.ts",
    "..\\x.ts",
    ".git/config",
    "folder/secret.ts",
    "folder/new/x.ts",
    "file.ts",
    "dangling.ts",
    "git.ts",
  ];
  for (const path of paths) {
    for (const change of [{ text: "x" }, { base: "SECRET", text: "x" }, { base: "SECRET" }])
      expect((await ask("save", [{ path, ...change }])).status, path).toBe(403);
  }
  expect(readdirSync(join(top, "outside"))).toEqual(["package.json", "secret.ts"]);
  expect(readFileSync(join(top, "outside/secret.ts"), "utf8")).toBe("SECRET");
});

test("from outside a subfolder it serves what the code imports, and nothing outside the root", async () => {
  const top = folderWith({
    "beyond.ts": "SECRET",
    "repo/dagwright.json": "{}",
    "repo/dags/a.ts": `import "../shared.js"; import "lib"; import "../../beyond.js";\n// import "../keys.json";`,
    "repo/dags/d.py": "from utils import ops  # import private",
    "repo/shared.ts": 'import "./deep.js";',
    "repo/deep.ts": "deep",
    "repo/keys.json": "SECRET",
    "repo/private.py": "SECRET",
    "repo/utils/ops.py": "from .names import A",
    "repo/utils/names.py": "A = 1",
    "repo/utils/unused.py": "SECRET",
    "repo/team/linked.py": "linked",
    "repo/packages/lib/package.json": '{ "main": "index.ts" }',
    "repo/packages/lib/index.ts": "export {};",
    "repo/dags/node_modules/.modules.yaml": "",
  });
  symlinkSync(join(top, "repo/packages/lib"), join(top, "repo/dags/node_modules/lib"));
  symlinkSync(join(top, "repo/team"), join(top, "repo/dags/team"));
  const { ask, list } = await serve(join(top, "repo/dags"));
  expect((await list()).map(({ path }) => path)).toEqual(["a.ts", "d.py", "team/linked.py"]);
  const [code, types] = [(await ask("packages")).body, (await ask("types")).body];
  expect(Object.fromEntries(JSON.parse(code))).toMatchObject({
    "../deep.ts": "deep",
    "../utils/names.py": "A = 1",
    "../packages/lib/index.ts": "export {};",
    "../../beyond.ts": expect.stringContaining("outside the project's root"),
  });
  expect(Object.fromEntries(JSON.parse(types))).toMatchObject({
    "deep.ts": "deep",
    "node_modules/lib/index.ts": "export {};",
  });
  expect(code + types).not.toContain("SECRET");
});

test("a save keeps the mode, and overwrites nothing that the page has not seen", async () => {
  const root = folderWith({ "a.ts": "a", "old/b.ts": "b", "logo.png": "\0" });
  chmodSync(join(root, "a.ts"), 0o770);
  const { ask, list } = await serve(root);
  const rename = [
    { path: "new/b.ts", text: "b" },
    { path: "old/b.ts", base: "b" },
  ];
  expect((await ask("save", [...rename, { path: "a.ts", base: "stale", text: "x" }])).body).toBe("false");
  expect(readdirSync(root)).toEqual(["a.ts", "logo.png", "old"]);
  expect((await ask("save", [{ path: "logo.png", text: "x" }])).body).toContain("logo.png is a binary file");
  expect((await ask("save", [...rename, { path: "a.ts", base: "a", text: "\uFEFFx\r\n" }])).body).toBe(
    "true",
  );
  expect(readdirSync(root)).toEqual(["a.ts", "logo.png", "new"]);
  expect(statSync(join(root, "a.ts")).mode & 0o777).toBe(0o770);
  expect(await list()).toMatchObject([
    { text: "\uFEFFx\r\n" },
    { fault: expect.stringContaining("binary") },
    { text: "b" },
  ]);

  rmSync(root, { recursive: true });
  expect((await ask("save", [{ path: "c.ts", text: "" }])).body).toContain("has been deleted or moved");
  mkdirSync(root);
});

test("killed during saves, it leaves a whole file, and clears up at its next start", async () => {
  const textOf = (count) => `${count % 10}`.repeat(1_000_000);
  const root = folderWith({ "a.ts": textOf(0) });
  const onDisk = () => readFileSync(join(root, "a.ts"), "utf8");
  for (let round = 0; round < 5; round++) {
    const { ask, kill } = await serve(root);
    expect(readdirSync(root)).toEqual(["a.ts"]);
    let count = Number(onDisk()[0]);
    const save = () => ask("save", [{ path: "a.ts", base: textOf(count), text: textOf(++count) }]);
    expect((await save()).body).toBe("true");
    const saving = (async () => {
      for (;;) await save();
    })().catch(() => {});
    // Polled, to be in the middle of a write when the kill comes.
    for (let look = 0; look < 500 && readdirSync(root).length === 1; look++) await setTimeout(0);
    await kill();
    await saving;
    expect([textOf(count - 1), textOf(count)].includes(onDisk())).toBe(true);
  }
});

test("bad input names its cause", async () => {
  const root = folderWith({ "a.ts": "", "latin.ts": Buffer.from([0xe9]) });
  const { url, ask } = await serve(root);
  const failure = (...args) => {
    const { status, stderr } = dagwright(root, "open", "--no-browser", ...args);
    return `${status} ${stderr}`;
  };
  expect(failure("--port", url.port)).toMatch(/^1 .*Port \d+ is in use/);
  expect(failure("--port", "http")).toMatch(/^2 .*--port takes a number/);
  expect(failure("nowhere")).toMatch(/^2 .*no file or folder nowhere/);
  expect(failure("latin.ts")).toMatch(/^1 .*latin.ts is not UTF-8/);
  expect((await ask("git", { ref: "HEAD" })).body).toContain("needs a git repository");
});
