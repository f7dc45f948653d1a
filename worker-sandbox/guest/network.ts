import type { FetchAnswer } from "../../core/simulator/runtime.ts";
import type { HttpReply, HttpRequest } from "../../core/simulator/scenario/http.ts";
import type { VirtualClock } from "./clock.ts";
import { type FetchArguments, readRequest } from "./read-request.ts";
import { StandInError, type StandIns } from "./stand-ins.ts";

interface Host {
  clock: VirtualClock;
  standIns: StandIns;
  ask(id: number, request: HttpRequest): void;
}

const BODY_READERS = ["text", "json", "arrayBuffer", "bytes", "blob", "formData"];
const WITHOUT_BODY = [204, 205, 304];
const ADVICE = 'Add an answer under "http", or record one with simulate --live --record.';

/** A handler's `fetch`. The supervisor answers it from the scenario. */
export class Network {
  /** The engine reads bodies in its own time. Each of these waits for one and lets the handler go on. */
  readonly reads: (() => Promise<void>)[] = [];
  readonly #host: Host;
  readonly #open = new Map<number, (answer: FetchAnswer) => void>();
  #nextId = 0;

  constructor(host: Host) {
    this.#host = host;
  }

  receive(answer: FetchAnswer): void {
    this.#open.get(answer.id)?.(answer);
    this.#open.delete(answer.id);
  }

  async fetch(...args: FetchArguments): Promise<Response> {
    const { request, laterBody, signal } = readRequest(...args);
    // Made now, while the stack still has the line that asked.
    const { stack } = new Error();
    if (laterBody) request.body = await this.#inTurn(laterBody);
    signal?.throwIfAborted();
    const { reply, unanswered } = await this.#answer(request, signal);
    if (!reply) {
      const error = new StandInError({ name: "fetch", reason: unanswered!, advice: ADVICE });
      return this.#host.standIns.refuse(Object.assign(error, { stack }));
    }
    if (reply.error !== undefined) {
      const cause = Object.assign(new Error(reply.error), { code: reply.error });
      throw new TypeError("fetch failed", { cause });
    }
    return this.#readInTurns(responseOf(reply, request), request.url);
  }

  #answer(request: HttpRequest, signal: AbortSignal | null | undefined): Promise<FetchAnswer> {
    const { clock, ask } = this.#host;
    return new Promise((resolve, reject) => {
      const id = this.#nextId++;
      signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
      this.#open.set(id, (answer) => {
        const seconds = answer.reply?.seconds;
        if (seconds) clock.setTimeout(() => resolve(answer), seconds * 1000);
        else resolve(answer);
      });
      ask(id, request);
    });
  }

  /** So that the same commands give the same order of events, however long the engine takes. */
  #inTurn<Value>(work: Promise<Value>): Promise<Value> {
    const settled = Promise.allSettled([work]);
    return new Promise((resolve) => this.reads.push(() => settled.then(() => resolve(work))));
  }

  #readInTurns(response: Response, url: string): Response {
    const own = (name: string, value: unknown): unknown =>
      Object.defineProperty(response, name, { value, writable: true, configurable: true });
    for (const name of BODY_READERS) {
      const read = Reflect.get(response, name) as (() => Promise<unknown>) | undefined;
      if (read) own(name, () => this.#inTurn(read.call(response)));
    }
    own("clone", () => this.#readInTurns(Response.prototype.clone.call(response), url));
    own("url", url);
    return response;
  }
}

function responseOf(
  { status = 200, headers: given, json, text }: HttpReply,
  { method }: HttpRequest,
): Response {
  const headers = new Headers(given);
  const body = json === undefined ? text : JSON.stringify(json);
  if (body !== undefined && !headers.has("content-type"))
    headers.set("content-type", json === undefined ? "text/plain" : "application/json");
  if (method === "HEAD" || WITHOUT_BODY.includes(status)) return new Response(null, { status, headers });
  // Unlike a string, a stream of our own can be read with no wait for the engine.
  const stream = new ReadableStream({
    start(controller) {
      if (body) controller.enqueue(new TextEncoder().encode(body));
      controller.close();
    },
  });
  return new Response(stream, { status, headers });
}
