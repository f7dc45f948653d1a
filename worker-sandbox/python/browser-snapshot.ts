// Keeps Python's snapshot in the browser's cache. Without one, Python only starts more slowly.

const CACHE = "dagwright-python";

/** `build` is the worker's address, which has a hash of its code. On the development server it has none. */
export async function cachedSnapshot(build: string): Promise<Uint8Array | undefined> {
  if (import.meta.env.DEV) return undefined;
  try {
    const response = await caches.match(build, { cacheName: CACHE });
    return response && new Uint8Array(await response.arrayBuffer());
  } catch {
    return undefined;
  }
}

export async function cacheSnapshot(build: string, snapshot: Uint8Array): Promise<void> {
  try {
    await caches.delete(CACHE);
    await (await caches.open(CACHE)).put(build, new Response(snapshot as Uint8Array<ArrayBuffer>));
  } catch {
    // The browser gives this page no cache, or no room in it.
  }
}
