// The worker that evaluates and edits cannot wait, so it blocks while the command's own thread talks to Python.

import { MessageChannel, type MessagePort } from "node:worker_threads";
import { transfer } from "comlink";
import type { GraphGuest } from "../guest/graph-guest.ts";
import type { GuestWorker } from "../host/guest-worker.ts";
import { spawnInThread } from "../node/spawn.ts";
import type { Job } from "./messages.ts";
import type { OwnPython } from "./own-python.ts";

export interface Line {
  port: MessagePort;
  /** Counts the messages that have been sent to the worker. */
  sent: Int32Array;
  folder: string;
  listsDisk: boolean;
}

/** The answer is an `Answer` as JSON. */
export type ToWorker = { ask: string } | { answer: string; generation: number };

export interface OwnPythonGuest extends GraphGuest {
  connect(line: Line): Promise<void>;
}

export interface ThreadOptions {
  /** False for a page, which sends its own listing, and under which the disk may change. */
  listsDisk: boolean;
  /** Rewrites the JSON of each answer. */
  respell?(json: string): string;
}

export function spawnOwnPythonThread(
  python: OwnPython,
  { listsDisk, respell }: ThreadOptions,
): GuestWorker<GraphGuest> {
  const { folder } = python.places;
  const worker = spawnInThread<OwnPythonGuest>("own-python-worker", folder);
  const { port1: port, port2 } = new MessageChannel();
  const sent = new Int32Array(new SharedArrayBuffer(4));
  const ended = new AbortController();
  let giveText: (text?: string) => void = () => {};
  let answeredAt: number | undefined = 0;

  const send = (message: ToWorker): void => {
    port.postMessage(message);
    Atomics.add(sent, 0, 1);
    Atomics.notify(sent, 0);
  };
  const read = (ask: string): Promise<string | undefined> =>
    new Promise((resolve) => {
      giveText = resolve;
      if (ended.signal.aborted) resolve(undefined);
      else send({ ask });
    });
  port.on("message", async (message: Job | { text?: string }) => {
    if (!("job" in message)) return giveText(message.text);
    answeredAt = undefined;
    const answer = await python.askForJson(message, read, ended.signal);
    answeredAt = Date.now();
    send({
      // Python escapes more characters than JavaScript does.
      answer: respell ? respell(JSON.stringify(JSON.parse(answer))) : answer,
      generation: python.generation,
    });
  });

  const { terminate } = worker;
  return Object.assign(worker, {
    ready: worker.api.connect(transfer({ port: port2, sent, folder, listsDisk }, [port2 as never])),
    lastWaited: () => answeredAt ?? Date.now(),
    terminate() {
      ended.abort();
      giveText();
      port.close();
      terminate();
    },
  });
}
