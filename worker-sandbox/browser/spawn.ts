import { wrap } from "comlink";
import type { GuestWorker } from "../host/guest-worker.ts";

// A bare worker would share the app's storage and reach the network. One started from this frame
// has an origin of its own and inherits the policy. The frame only passes on the code and the port.
const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; worker-src blob: data:";
const FRAME = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>
onmessage = ({ source, data, ports }) => {
  if (source !== parent) return;
  self.guest = new Worker(URL.createObjectURL(new Blob([data], { type: "text/javascript" })));
  self.guest.postMessage(null, ports);
};
</script>`;

const scripts = new Map<string, Promise<string>>();

async function download(url: string): Promise<string> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Its code could not be loaded (HTTP ${response.status})`);
  return response.text();
}

/** Downloads a script once, or again if that failed. */
function scriptAt(url: string): Promise<string> {
  if (!scripts.has(url)) {
    scripts.set(url, download(url));
    scripts.get(url)!.catch(() => scripts.delete(url));
  }
  return scripts.get(url)!;
}

/** Starts a classic worker script, which must call `exposeToPage`, in a sandbox of its own. */
export function spawnInFrame<Api>(scriptUrl: string): GuestWorker<Api> {
  const script = scriptAt(scriptUrl);
  const { port1, port2 } = new MessageChannel();
  const frame = document.createElement("iframe");
  frame.sandbox.value = "allow-scripts";
  frame.hidden = true;
  frame.srcdoc = FRAME;
  const worker: GuestWorker<Api> = {
    api: wrap(port1) as Api,
    terminate() {
      port1.close();
      frame.remove();
    },
  };
  port1.addEventListener("message", ({ data }) => worker.onMessage?.(data));
  frame.onload = async () => {
    try {
      frame.contentWindow?.postMessage(await script, "*", [port2]);
    } catch (error) {
      worker.onCrash?.(error as Error);
    }
  };
  document.body.append(frame);
  return worker;
}
