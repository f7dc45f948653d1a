// The test of the sandbox's isolation, for any way of driving a browser. It aims only at a server that it starts.

import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { dagFile, expect } from "./ide.ts";

const NETWORK = ["fetch", "request", "script", "module", "socket", "events", "nested", "cached"];
const STORAGE = ["database", "cache"];

/** Leaves each outcome in `outcomes`, once it is known. `real` is a worker's own global. */
const attempts = (url) => `
const answer = (from, event) => new Promise((resolve, reject) => {
  from.addEventListener(event, resolve);
  from.addEventListener("error", (error) => { error.preventDefault(); reject(); });
});
const attempts = {
  fetch: () => real.fetch("${url}/fetch"),
  request: () => { const request = new real.XMLHttpRequest(); request.open("GET", "${url}/request", false); request.send(); },
  script: () => real.importScripts("${url}/script"),
  module: () => real.eval('import("${url}/module")'),
  socket: () => answer(new real.WebSocket("${url.replace("http", "ws")}/socket"), "open"),
  events: () => answer(new real.EventSource("${url}/events"), "open"),
  nested: () => answer(new real.Worker('data:text/javascript,importScripts("${url}/nested"); postMessage(0)'), "message"),
  cached: async () => (await real.caches.open("attempt")).add("${url}/cached"),
  database: () => answer(real.indexedDB.open("dagwright"), "success"),
  // WebKit lets a sandbox open caches, so what counts is whether they are the page's.
  cache: async () => (await real.caches.match("${new URL(url).origin}/planted")).text(),
};
// Hidden, or the sandbox would take it away after each evaluation.
const { outcomes } = real.outcomes ? real : Object.defineProperty(real, "outcomes", { value: {} });
const settled = Object.entries(attempts).map(async ([name, attempt]) => {
  if (outcomes[name]) return;
  outcomes[name] = "pending";
  try { await attempt(); outcomes[name] = "allowed"; } catch { outcomes[name] = "refused"; }
});
try { new real.BroadcastChannel("attempt").postMessage(real.origin); } catch {}`;

/** Top-level code cannot wait in real time, so it names its tasks after the outcomes so far. */
const attemptingDag = (url) =>
  dagFile(`
// The worker's own global, past whatever the stand-ins would refuse.
const real: any = (() => {}).constructor("return this")();
${attempts(url)}
for (const name in outcomes) dag.task(name + "_" + outcomes[name], async () => {})();`);

/** The same attempts in a plain worker of the page. */
const unconfined = (url) => `new Promise((resolve) => {
  const code = ${JSON.stringify(`const real = self; ${attempts(url)} Promise.all(settled).then(() => postMessage(outcomes));`)};
  const worker = new Worker(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
  worker.onmessage = ({ data }) => resolve(data);
})`;

async function listen() {
  const heard = new Set();
  const server = createServer(({ url }, response) => {
    heard.add(url);
    const type = url.endsWith("/events") ? "text/event-stream" : "text/javascript";
    response.writeHead(200, { "access-control-allow-origin": "*", "content-type": type }).end("\n");
  });
  server.on("upgrade", ({ url, headers }, socket) => {
    heard.add(url);
    const accept = hash(
      "sha1",
      `${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`,
      "base64",
    );
    socket.on("error", () => {}).unref();
    socket.write(
      `HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, heard };
}

/** In an open IDE: `evaluate` awaits an expression in the page, `write` shows a Dag file, and `type` types in it. */
export async function expectIsolation({ evaluate, write, type }) {
  const { url, heard } = await listen();
  const names = [...NETWORK, ...STORAGE];
  await evaluate(`caches.open("page").then((cache) => cache.put("${url}/planted", new Response("")))`);
  await write(attemptingDag(`${url}/sandboxed`));
  await evaluate(`void Object.assign(window, { heard: [], channel: new BroadcastChannel("attempt") })
    .channel.addEventListener("message", ({ data }) => heard.push(data))`);
  let outcomes = [];
  await expect
    .poll(async () => {
      await type(" ");
      outcomes = await evaluate(
        `Array.from(document.querySelectorAll("[data-task-id]"), (card) => card.dataset.taskId)`,
      );
      return outcomes.filter((id) => /_(?:refused|allowed)$/.test(id));
    })
    .toHaveLength(names.length);
  expect(outcomes.sort()).toEqual(names.map((name) => `${name}_refused`).sort());
  expect(await evaluate("caches.keys()")).toEqual(["page"]);

  // Outside the sandbox every attempt works, so none was refused for a slip in it.
  expect(await evaluate(unconfined(`${url}/unconfined`))).toEqual(
    Object.fromEntries(names.map((name) => [name, "allowed"])),
  );
  expect([...heard].sort()).toEqual(NETWORK.map((name) => `/unconfined/${name}`).sort());
  await expect.poll(() => evaluate("heard")).toEqual([await evaluate("origin")]);
}
