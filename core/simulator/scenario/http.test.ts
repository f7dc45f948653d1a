import { expect, test } from "vitest";
import { open, play } from "../testing/play.ts";
import { answerTo } from "./http.ts";

const API = "https://shop.test";
const asks = (body, options = {}) =>
  `dag.task("a", async () => {\n${body.replaceAll("API", `"${API}"`)} }, ${JSON.stringify(options)})();`;
const GET = "const res = await fetch(API + '/rows'); if (!res.ok) throw new Error('HTTP ' + res.status);";

test.each([
  ["https://shop.test/a?b=1", true],
  ["https://SHOP.test/a?b=1", true],
  ["*", true],
  ["*/a?*", true],
  ["https://*.test/*=1", true],
  ["https://shop.test/a", false],
  ["https://shop.test/a.b=1", false],
  ["*b=1*1", false],
  [`${"*s".repeat(5_000)}*`, false],
])("a URL is matched whole (%#)", (url, isMatch) => {
  const request = { method: "GET", url: "https://shop.test/a?b=1", headers: {} };
  expect("index" in answerTo(request, [{ url }], () => 0)).toBe(isMatch);
});

test.each([
  ["return (await fetch(API)).json()", { json: [1] }, [1]],
  ["return (await fetch(new URL(API))).clone().text()", { text: "größe" }, "größe"],
  [
    "const r = await fetch(API); return [r.ok, r.status, r.url, r.headers.get('retry-after'), await r.text()]",
    { status: 429, headers: { "Retry-After": "3" } },
    [false, 429, `${API}/`, "3", ""],
  ],
  [
    "return (await fetch(API, { method: 'delete' })).status",
    { method: "DELETE", status: 204, text: "x" },
    204,
  ],
  [
    "return (await fetch(new Request(API, { method: 'POST', body: 'day=3' }))).json()",
    { body: "day=*", json: null },
    null,
  ],
  [
    "let n = 0; for await (const part of (await fetch(API)).body) n += part.length; return n",
    { text: "abc" },
    3,
  ],
  [
    "return fetch(API).catch((e) => [e.name, e.message, e.cause.code])",
    { error: "ECONNRESET" },
    ["TypeError", "fetch failed", "ECONNRESET"],
  ],
  [
    "return fetch(API, { signal: AbortSignal.timeout(5000) }).catch((e) => e.name)",
    { seconds: 6 },
    "TimeoutError",
  ],
  ["const from = Date.now(); await fetch(API); return Date.now() - from", { seconds: 6 }, 6_000],
  ["return fetch('/rows').catch((e) => e.name)", {}, "TypeError"],
])("a handler's fetch is answered: %s", async (body, answer, result) => {
  const run = await play(asks(body), {}, { http: [{ url: API, ...answer }] });
  expect([run.row("a").state, run.result("a")]).toEqual(["success", result]);
});

const FLAKY = [
  { url: "*/rows", error: "ECONNREFUSED", times: 1 },
  { url: "*/rows", status: 503, times: 2 },
  { url: "*/rows", json: [7] },
];

test("answers are used up over tries, and going back gives them back", async () => {
  const code = asks(`${GET} return res.json()`, { retries: 3, retryDelay: 10 });
  const { session, view, row, result, playUntil } = await open(code, {}, { http: FLAKY });
  const replies = () =>
    view
      .history(row("a").id, "http")
      .map(({ event: { reply } }) => reply.error ?? reply.status ?? reply.json);
  await playUntil(5);
  const moment = session.moment;
  await session.play();
  expect([result("a"), replies()]).toEqual([[7], ["ECONNREFUSED", 503, 503, [7]]]);

  session.seek(moment);
  await session.apply({ op: "set-variable", key: "any", value: "" });
  await session.play();
  expect(replies()).toEqual(["ECONNREFUSED", 503, 503, [7]]);
});

test("a try that is rebuilt in mid-flight uses up no answer twice", async () => {
  const code = asks(
    "const get = async () => (await fetch(API)).json(); return [await get(), await sleep(9), await get()]",
  );
  const http = [1, 2, 3].map((json) => ({ url: API, json, times: 1 }));
  const { session, result, playUntil } = await open(code, {}, { http });
  await playUntil(5);
  const moment = session.moment;
  await session.play();
  session.seek(moment);
  await session.apply({ op: "set-variable", key: "any", value: "" });
  await session.play();
  expect(result("a")).toEqual([1, null, 2]);
});

test.each([
  [[], ""],
  [[{ url: "*", method: "post" }], " (the one for that URL is for POST)"],
  [[{ url: "*", body: "x" }], " (the one for that URL expects another body)"],
])("a request with no answer fails the try even if it is caught (%#)", async (http, hint) => {
  const { row, why } = await play(asks("await fetch(API + '/rows').catch(() => {})"), {}, { http });
  expect(row("a").state).toBe("failed");
  expect(why("a").sentence).toContain(`has no answer in the scenario for GET ${API}/rows${hint},`);
  expect(why("a").sentence).toContain("main.ts:3");
  expect(why("a").fixes[0]).toMatchObject({ kind: "answer", method: "GET", url: `${API}/rows` });
});
