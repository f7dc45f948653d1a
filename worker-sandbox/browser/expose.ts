import { expose } from "comlink";
import { progress } from "../guest/progress.ts";
import { reportStrayError } from "../guest/stray-errors.ts";

/** The worker's side of `spawnInFrame`. */
export function exposeToPage(api: object): void {
  const connect = ({ ports: [port] }: MessageEvent): void => {
    // Bound now, so that user code which replaces the method is not handed the port.
    progress.tell = port!.postMessage.bind(port);
    expose(api, port);
  };
  addEventListener("message", connect, { once: true });
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    reportStrayError(event.reason);
  });
  addEventListener("error", (event) => {
    event.preventDefault();
    reportStrayError(event.error);
  });
}
