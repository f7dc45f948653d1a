// Serves the IDE and one folder, to the one who holds the token.

import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import sirv from "sirv";
import { LIMITS } from "../../core/limits.ts";
import { LINK_PAGE } from "../../core/share/folder-api.ts";
import type { OwnPython } from "../../worker-sandbox/own-python/own-python.ts";
import type { Airflow } from "../airflow/connect.ts";
import type { DiskProject } from "../project.ts";
import { airflowApi } from "./airflow-api.ts";
import { type Api, folderApi } from "./api.ts";
import { Refused } from "./boundary.ts";
import { engineApi } from "./engine-api.ts";
import { codeOf } from "./listing.ts";
import { liveApi } from "./live-api.ts";
import { Watcher } from "./watcher.ts";

const HOST = "127.0.0.1";
/** A save holds each file's old text and its new. */
const LARGEST_REQUEST = 2 * LIMITS.projectBytes;

const HEADERS = new Map([
  ["referrer-policy", "no-referrer"],
  ["x-content-type-options", "nosniff"],
  ["x-frame-options", "DENY"],
  ["cross-origin-resource-policy", "same-origin"],
  ["cross-origin-opener-policy", "same-origin"],
  ["cache-control", "no-store"],
]);

/** Another name for this address is another site's, and so is a request from any page but ours. */
function assertOwnSite({ headers: { host, origin }, socket }: IncomingMessage): void {
  const names = [HOST, "localhost"].map((name) => new URL(`http://${name}:${socket.localPort}`).host);
  if (!names.includes(host!)) throw new Refused(403, `This server answers only as ${names[0]}.`);
  if (origin !== undefined && origin !== `http://${host}`)
    throw new Refused(403, "This server answers only its own page.");
}

function assertToken(url: URL, token: string): void {
  const given = Buffer.from(url.searchParams.get("token") ?? "");
  if (given.length === token.length && timingSafeEqual(given, Buffer.from(token))) return;
  throw new Refused(403, "The token is missing or old. Use the address that dagwright open printed last.");
}

async function answerCall(
  api: Api,
  name: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const answer = api.get(name);
  if (!answer) throw new Refused(404, "There is nothing here.");
  if (request.method !== "POST") throw new Refused(405, "This takes POST.");
  if (!(Number(request.headers["content-length"]) <= LARGEST_REQUEST))
    throw new Refused(413, `A request states its length, which is at most ${LARGEST_REQUEST / 1e6} MB.`);
  const input = await json(request).catch(() => {
    throw new Refused(400, "The request is not JSON.");
  });
  const output = JSON.stringify(await answer(input));
  response.writeHead(200, { "content-type": "application/json" }).end(output);
}

function sendChanges(watcher: Watcher, response: ServerResponse): void {
  response.writeHead(200, { "content-type": "text/event-stream" });
  for (const [event, name] of [
    ["change", "message"],
    ["outside", "outside"],
  ] as const) {
    const tell = (): void => void response.write(`event: ${name}\ndata: changed\n\n`);
    // At once too, for what changed while the page was not listening.
    tell();
    watcher.on(event, tell);
    response.on("close", () => watcher.off(event, tell));
  }
}

/** Listens on the first of `ports` that is free, until the process ends. Returns the URL, with its token. */
export async function serveProject(
  project: DiskProject,
  site: string,
  ports: number[],
  python?: OwnPython,
  airflow?: Airflow,
): Promise<string> {
  const token = randomBytes(24).toString("hex");
  const watcher = new Watcher(project.root);
  const info = python && { path: python.path, ...(await python.start()) };
  const api = new Map([
    ...folderApi(project, watcher, info, airflow?.url),
    ...(python ? engineApi(python) : []),
    ...airflowApi(airflow),
    ...liveApi(project.root, python?.path),
  ]);
  // It lists the site's files now, and looks up nothing else.
  const sendSite = sirv(site, { extensions: [] });

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    assertOwnSite(request);
    const url = new URL(`http://${HOST}${request.url}`);
    const { pathname } = url;
    const isPage = pathname === "/" || pathname === "/index.html";
    if (isPage || pathname.startsWith("/api/")) assertToken(url, token);
    if (pathname === "/api/changes") return sendChanges(watcher, response);
    if (pathname.startsWith("/api/"))
      return answerCall(api, pathname.slice("/api/".length), request, response);
    request.url = isPage || pathname === LINK_PAGE ? "/index.html" : pathname;
    if (pathname.startsWith("/assets/")) response.setHeader("cache-control", "max-age=31536000, immutable");
    sendSite(request, response);
  }

  const server = createServer((request, response) => {
    response.setHeaders(HEADERS);
    route(request, response).catch((error: Error) => {
      const status = error instanceof Refused ? error.status : 422;
      response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(error.message);
    });
  });
  let cause = "";
  for (const port of ports) {
    try {
      await once(server.listen(port, HOST), "listening");
      return `http://${HOST}:${(server.address() as AddressInfo).port}/?token=${token}`;
    } catch (error) {
      cause = `Port ${port} ${codeOf(error) === "EADDRINUSE" ? "is in use" : `cannot be used (${codeOf(error)})`}`;
    }
  }
  throw new Error(`${cause}. Choose another with --port.`);
}
