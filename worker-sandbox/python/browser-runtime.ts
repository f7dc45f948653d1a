// Pyodide's files and Python's snapshot, kept in the browser's cache. Without it, Python only starts more slowly.
// They stay blobs, which reach a worker with no copy made in the page.

import wasmUrl from "pyodide/pyodide.asm.wasm?url";
import lockUrl from "pyodide/pyodide-lock.json?url";
import libraryUrl from "pyodide/python_stdlib.zip?url";
import type { Runtime } from "./guest.ts";

const CACHE = "dagwright-python";
const URLS = { "pyodide.asm.wasm": wasmUrl, "python_stdlib.zip": libraryUrl, "pyodide-lock.json": lockUrl };

/** An address has a hash of what it serves, except on the development server. */
async function cached(url: string): Promise<Blob | undefined> {
  if (import.meta.env.DEV) return undefined;
  try {
    return await (await caches.match(url, { cacheName: CACHE }))?.blob();
  } catch {
    return undefined;
  }
}

async function download(url: string): Promise<Blob> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Python could not be loaded (HTTP ${response.status})`);
  return response.blob();
}

/** `build` is the worker's address. */
export async function loadRuntime(build: string): Promise<Runtime> {
  const snapshot = cached(build);
  const files = Object.entries(URLS).map(async ([name, url]) => [
    name,
    (await cached(url)) ?? (await download(url)),
  ]);
  return { files: Object.fromEntries(await Promise.all(files)), snapshot: await snapshot };
}

/** With no runtime, it only empties the cache. */
export async function cacheRuntime(build: string, runtime?: Runtime): Promise<void> {
  try {
    await caches.delete(CACHE);
    if (!runtime) return;
    const cache = await caches.open(CACHE);
    await cache.put(build, new Response(runtime.snapshot));
    for (const [name, url] of Object.entries(URLS)) await cache.put(url, new Response(runtime.files[name]));
  } catch {
    // The browser gives this page no cache, or no room in it.
  }
}
