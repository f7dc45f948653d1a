// Replies of a real Airflow 3.1.8, by the target that was asked for. `cli/deployed.airflow.test.ts` records them.

import { readFileSync, writeFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { AirflowError } from "../api.ts";
import { restApi } from "../rest/rest-api.ts";

const FILE = new URL("../fixtures/replies.json.gz", import.meta.url);

/** Each is `{status, body}`. A log's body is the list of its lines. */
export const readReplies = () => new Map(JSON.parse(gunzipSync(readFileSync(FILE))));

export function writeReplies(replies, scrub) {
  const sorted = [...replies].sort(([a], [b]) => (a < b ? -1 : 1));
  writeFileSync(FILE, gzipSync(scrub(JSON.stringify(sorted)), { level: 9 }));
}

export function recording(transport, replies) {
  const keep = (target, body) => replies.set(target, { status: 200, body }).get(target).body;
  return {
    json: (target) =>
      transport.json(target).then(
        (body) => keep(target, body),
        (error) => {
          replies.set(target, { status: error.status, body: { detail: "It was not found" } });
          throw error;
        },
      ),
    lines(target, take) {
      const lines = keep(target, []);
      return transport.lines(target, (line) => lines.push(line) && take(line));
    },
  };
}

/** `change(target, body)` may alter a reply, return another, or throw. `asked` lists the requests. */
export function recordedApi(change = () => {}, replies = readReplies()) {
  const asked = [];
  async function json(target) {
    asked.push(target);
    const { status, body } = structuredClone(replies.get(target)) ?? {};
    const changed = change(target, body);
    if (changed !== undefined) return changed;
    if (status === undefined) throw new Error(`${target} was not recorded.`);
    if (status !== 200) throw new AirflowError(body.detail, status);
    return body;
  }
  async function lines(target, take) {
    for (const line of await json(target)) take(line);
    return true;
  }
  return { api: restApi({ json, lines }), asked };
}
