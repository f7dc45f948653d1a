// A static host for tests and benchmarks. It gzips, and uses a sub-path, since the site must work from any.

import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";

export const BUILT_SITE: string = join(process.env.DAGWRIGHT_TEST_BUILD ?? "dist", "site");

const BASE = "/ide/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

const packed = new Map<string, Buffer>();

/** Serves a folder on loopback until this process ends, and returns its URL. */
export async function serve(folder: string, port = 0, headers: Record<string, string> = {}): Promise<string> {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url!, "http://localhost");
    if (!pathname.startsWith(BASE)) return response.writeHead(404).end();
    const file = join(folder, pathname.slice(BASE.length) || "index.html");
    try {
      if (!packed.has(file)) packed.set(file, gzipSync(readFileSync(file)));
    } catch {
      return response.writeHead(404).end();
    }
    const type = TYPES[extname(file)] ?? "application/octet-stream";
    response
      .writeHead(200, { ...headers, "content-type": type, "content-encoding": "gzip" })
      .end(packed.get(file));
  });
  await new Promise<void>((listening, failed) =>
    server.listen(port, "127.0.0.1", listening).on("error", failed).unref(),
  );
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}${BASE}`;
}
