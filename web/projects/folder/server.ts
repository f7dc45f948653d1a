import { token } from "./token.ts";

export function addressOf(name: string): string {
  return `/api/${name}?${new URLSearchParams({ token: token! })}`;
}

/** Throws the server's own words if it refuses. */
export async function ask<Answer>(name: string, input: object = {}): Promise<Answer> {
  const { ok, text } = await fetch(addressOf(name), { method: "POST", body: JSON.stringify(input) })
    .then(async (response) => ({ ok: response.ok, text: await response.text() }))
    .catch(() => ({ ok: false, text: "The command dagwright open has stopped. Start it again." }));
  if (!ok) throw new Error(text);
  return JSON.parse(text);
}

/** It is sent even as the page closes, and nothing waits for the answer. */
export function tell(name: string, input: object): void {
  fetch(addressOf(name), { method: "POST", body: JSON.stringify(input), keepalive: true }).catch(() => {});
}

export async function askForFiles(name: string, input?: object): Promise<Map<string, string>> {
  return new Map(await ask<[string, string][]>(name, input));
}
