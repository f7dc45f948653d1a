import type { HttpRequest } from "../../core/simulator/scenario/http.ts";

export type FetchArguments = ConstructorParameters<typeof Request>;

export interface ReadRequest {
  request: HttpRequest;
  /** A `Request` gives up its body only later. */
  laterBody?: Promise<string>;
  signal: AbortSignal | null | undefined;
}

/** What a call of `fetch` asks for. It throws where `fetch` would reject at once, and uses up no body. */
export function readRequest(...[input, init]: FetchArguments): ReadRequest {
  const given = input instanceof Request ? input : undefined;
  const { body, signal = given?.signal } = init ?? {};
  const isText = typeof body === "string" || body instanceof URLSearchParams;
  const copy = new Request(given?.clone() ?? input, {
    ...init,
    body: isText ? body : undefined,
    signal: null,
  });
  // A browser's `Request` drops headers such as `cookie`, which Node sends.
  const headers = Object.fromEntries([...copy.headers, ...new Headers(init?.headers)]);
  const request = { method: copy.method, url: copy.url.split("#")[0]!, headers };
  if (isText) return { request: { ...request, body: String(body) }, signal };
  // A form's boundary is drawn at random.
  const isRead = given && !body && /json|text|xml|urlencoded/.test(headers["content-type"] ?? "");
  return { request, signal, laterBody: isRead ? copy.text() : undefined };
}
