// Globals that pages, Web Workers and Node all have, but that the ES library leaves out.

declare function structuredClone<T>(value: T): T;

declare const performance: { now(): number };

interface AbortSignal {
  readonly aborted: boolean;
  readonly reason: unknown;
  throwIfAborted(): void;
  addEventListener(type: "abort", listener: () => void, options?: { once?: boolean }): void;
  removeEventListener(type: "abort", listener: () => void): void;
}

declare const AbortSignal: abstract new () => AbortSignal;

declare class DOMException extends Error {
  constructor(message: string, name: string);
}

declare class AbortController {
  readonly signal: AbortSignal;
  abort(reason?: unknown): void;
}

declare class TextEncoder {
  encode(text: string): Uint8Array;
}

declare class TextDecoder {
  constructor(encoding?: string, options?: { fatal?: boolean; ignoreBOM?: boolean });
  decode(bytes: Uint8Array): string;
}

declare class URL {
  constructor(url: string, base?: string | URL);
  static canParse(url: string): boolean;
  href: string;
  pathname: string;
}

declare class URLSearchParams {
  constructor(values?: Record<string, string>);
}

declare class Headers {
  constructor(headers?: object);
  has(name: string): boolean;
  set(name: string, value: string): void;
  [Symbol.iterator](): Iterator<[string, string]>;
}

declare class Request {
  constructor(
    input: string | URL | Request,
    init?: { headers?: object; body?: unknown; signal?: AbortSignal | null },
  );
  readonly method: string;
  readonly url: string;
  readonly headers: Headers;
  readonly signal: AbortSignal;
  clone(): Request;
  text(): Promise<string>;
}

declare class Response {
  constructor(body: ReadableStream | null, init: { status: number; headers: Headers });
  clone(): Response;
}

declare class ReadableStream {
  constructor(source: { start(controller: { enqueue(bytes: Uint8Array): void; close(): void }): void });
}

declare class CompressionStream {
  constructor(format: "deflate");
  readonly writable: { getWriter(): { write(bytes: Uint8Array): Promise<void>; close(): Promise<void> } };
  readonly readable: {
    getReader(): {
      read(): Promise<{ done: true } | { done: false; value: Uint8Array }>;
      cancel(): Promise<void>;
    };
  };
}

declare class DecompressionStream extends CompressionStream {}

declare function queueMicrotask(work: () => void): void;

declare function setTimeout(work: () => void, ms: number): unknown;

declare function clearTimeout(timer: unknown): void;
