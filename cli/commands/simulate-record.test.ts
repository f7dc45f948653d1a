import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, inject, onTestFinished, test } from "vitest";
import { SecretFilter } from "../../core/share/secrets.ts";
import { dagwright, folderWith } from "../testing/run-command.ts";

const SECRETS = {
  hook: "T0x9/B7q2",
  client: "s3cr3t/+Client",
  session: "Sess10n-Zq81",
  shop: "h3ader-0nly-77",
};

const SHOP = `import { Bundle, Dag, getClient } from "@apache-airflow/ts-sdk";
import { execSync } from "node:child_process";
const dag = new Dag("shop", { queue: "typescript" });
const api = process.env.API;
const login = dag.task("login", async () => {
  const body = new URLSearchParams({ id: process.env.CLIENT_SECRET });
  const res = await fetch(api + "/login", { method: "POST", body, headers: { "x-shop": process.env.SHOP } });
  return { session: (await res.json()).access_token };
})();
const rows = dag.task("rows", async ({ login }) => {
  console.log("using", login.session);
  const res = await fetch(api + "/rows/" + login.session);
  if (!res.ok) throw new Error("HTTP " + res.status);
  return res.json();
}, { retries: 1 })({ login });
const stored = dag.task("store", async ({ rows }) => Number(execSync("echo " + rows.length)))({ rows });
const total = dag.task("total", async ({ rows, stored }) => rows[0] + rows[1] + stored)({ rows, stored });
dag.task("tell", async ({ total }) => {
  const hook = new URL(await getClient().getVariable("slack_webhook"));
  await fetch(hook, { method: "POST", body: "Total " + total });
})({ total });
dag.task("beat", async () => (await fetch(api + "/beat", { method: "POST", body: String(Math.random()) })).status)();
dag.task("down", async () => fetch(api + "/reset").catch((error) => error.cause.code))();
dag.task("image", async () => (await (await fetch(api + "/image")).arrayBuffer()).byteLength)();
dag.task("draw", async () => Math.random())();
await new Bundle(dag).serve();
`;

async function startShop() {
  let asked = 0;
  const server = createServer(({ url, socket }, response) => {
    if (url === "/reset") return socket.destroy();
    if (url === "/image") return response.end(Buffer.from([255, 254, 0]));
    if (url.startsWith("/rows") && asked++ === 0) response.statusCode = 503;
    response.setHeader("content-type", "application/json").setHeader("set-cookie", `id=${SECRETS.session}`);
    response.end(JSON.stringify(url === "/login" ? { access_token: SECRETS.session } : [3, 4]));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return { api: `http://127.0.0.1:${server.address().port}`, stop: () => server.close() };
}

test("a live run is recorded without its secrets, replays offline, and fails once a handler is broken", async () => {
  const { api, stop } = await startShop();
  const folder = folderWith({
    "dag.ts": SHOP,
    ".env": `API=${api}\nCLIENT_SECRET=${SECRETS.client}\nSHOP=${SECRETS.shop}\nOTHER=unrelated`,
    "live.json": JSON.stringify({ variables: { slack_webhook: `${api}/hooks/${SECRETS.hook}` } }),
  });
  const args = "simulate dag.ts --scenario live.json --live --record out.json --format json".split(" ");
  const { stdout } = await promisify(execFile)(process.execPath, [inject("command"), ...args], {
    cwd: folder,
  });
  stop();
  const { recording } = JSON.parse(stdout);
  expect(recording.pinned.map(({ taskId }) => taskId).sort()).toEqual(["draw", "image", "store"]);
  expect(recording).toMatchObject({ unmet: [], leftInDotenv: ["OTHER"] });

  const text = readFileSync(join(folder, "out.json"), "utf8");
  for (const secret of Object.values(SECRETS)) {
    expect(text + stdout).not.toContain(secret);
    expect(text + stdout).not.toContain(encodeURIComponent(secret));
  }
  expect(new SecretFilter().scenario(JSON.parse(text)).leftOut).toEqual([]);

  rmSync(join(folder, ".env"));
  const replay = (source) => {
    writeFileSync(join(folder, "dag.ts"), source);
    return dagwright(folder, "simulate", "dag.ts", "--scenario", "out.json", "--logs");
  };
  const green = replay(SHOP);
  expect(green.status).toBe(0);
  expect(green.stdout).toMatch(/try 1 fetch +GET \S+\/rows\/\*\*\* → 503\n +try 2 fetch .* → 200/);
  const broken = replay(SHOP.replace("rows[0] + rows[1]", "rows[0] - rows[1]"));
  expect(broken.status).toBe(1);
  expect(broken.stdout).toContain('Expected "total" in "shop" to return 9, but it returned 1.');
  expect(broken.stdout).toContain("(the one for that URL expects another body)");
});

test.each([
  [["--record", "out.json"], "--record needs --live"],
  [["--live", "--record", "dag.ts"], "ends in .json"],
  [["--live", "--record", "package.json"], "is no scenario, so --record will not replace it"],
])("%j is refused before anything runs", (args, message) => {
  const folder = folderWith({ "dag.ts": SHOP, "package.json": '{ "name": "shop" }' });
  const { status, stderr } = dagwright(folder, "simulate", "dag.ts", ...args);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
