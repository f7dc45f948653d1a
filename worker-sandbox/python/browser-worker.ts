import { exposeToPage } from "../browser/expose.ts";
import { createPythonGuest, type Runtime } from "./guest.ts";
import { Interpreter, type StartOptions } from "./interpreter.ts";

/** Pyodide fetches its files, and the sandbox has no network, so they are served from what the page passed in. */
async function load(keep: StartOptions["keep"], runtime?: Runtime): Promise<Interpreter> {
  const blocked = fetch;
  globalThis.fetch = async (url) =>
    new Response(runtime?.files[String(url).split("/").at(-1)!], {
      headers: { "Content-Type": "application/wasm" },
    });
  try {
    const snapshot = runtime?.snapshot && new Uint8Array(await runtime.snapshot.arrayBuffer());
    return await Interpreter.load({ indexURL: "pyodide://files/", snapshot, keep });
  } finally {
    globalThis.fetch = blocked;
  }
}

exposeToPage(createPythonGuest(load));
