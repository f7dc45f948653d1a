import { expect, onTestFinished, test } from "vitest";
import { restApi } from "../../core/deployed/rest/rest-api.ts";
import { mockAirflow, TOKEN } from "../testing/mock-airflow.ts";
import { httpTransport } from "./http.ts";

const ADA = { username: "ada", password: "lovelace" };
const LOG = { dagId: "etl", runId: "fine", taskId: "load", mapIndex: -1, tryNumber: 1, isOver: true };

async function connect(intercept, credentials = { token: TOKEN }, silenceMs = 30_000) {
  const mock = await mockAirflow({ intercept });
  onTestFinished(mock.close);
  return { ...mock, api: restApi(httpTransport(mock.url, credentials, { silenceMs, backoffMs: [1, 1, 1] })) };
}

const reply =
  (status, body = "", headers = {}) =>
  (_, response) =>
    response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
const inTurn =
  (...answers) =>
  (request, response) =>
    answers.shift()?.(request, response);

test("requests that find the token expired sign in once between them", async () => {
  const { api, requests } = await connect(undefined, { token: "stale", ...ADA });
  await Promise.all([api.pools(), api.dags(), api.dag({ dagId: "etl" })]);
  expect(requests.filter(({ method }) => method !== "GET").map(({ url }) => url)).toEqual([
    "/airflow/auth/token",
  ]);
});

test("429, 5xx and a cut connection are tried again", async () => {
  const cut = (request) => request.socket.destroy();
  const { api, requests } = await connect(inTurn(reply(429, "", { "retry-after": "0" }), reply(503), cut));
  expect(await api.pools()).toMatchObject([{ name: "default_pool" }]);
  expect(requests).toHaveLength(4);
});

test.each([
  [undefined, { token: "stale" }, /refused the token \(401: Token Expired\).* Set AIRFLOW_TOKEN/],
  [undefined, {}, /asks who you are. Set AIRFLOW_TOKEN/],
  [undefined, { ...ADA, password: "wrong" }, /refused AIRFLOW_USERNAME and AIRFLOW_PASSWORD \(401\)\.$/],
  [reply(403, { detail: "Invalid JWT token" }), undefined, /refused the token/],
  [reply(403, { detail: "Forbidden" }), undefined, /no permission to read \/pools/],
  [reply(500, { detail: `Bad ${TOKEN}` }), undefined, /is failing \(500: Bad \*\*\*\).* tried 4 times/],
  [reply(429, "", { "retry-after": "3600" }), undefined, /too many requests .* a wait of 3600 s/],
  [reply(404, "<html>"), undefined, /does not answer as Airflow 3 does.* base path/],
  [reply(200, "<html>Sign in</html>"), undefined, /is not JSON/],
  [
    reply(200, { pools: [{ name: 1 }], total_entries: 1 }),
    undefined,
    /its pools\.0\.name is missing or of another type/,
  ],
  [reply(200, { pools: [], total_entries: 1e9 }), undefined, /more than the limit of 100,000/],
  [reply(302, "", { location: "/airflow/api/v2/pools" }), undefined, /redirects in a circle/],
])("a fault names its cause: %#", async (intercept, credentials, message) => {
  await expect((await connect(intercept, credentials)).api.pools()).rejects.toThrow(message);
});

test("a server that is absent, or falls silent", async () => {
  const silent = await connect((_, response) => response.writeHead(200).write("{") || true, undefined, 200);
  await expect(silent.api.pools()).rejects.toThrow("sent nothing for 0.2 s");
  const absent = await connect();
  absent.close();
  await expect(absent.api.pools()).rejects.toThrow(/Cannot reach Airflow at .*: nothing is listening there/);
});

test.each([{ token: TOKEN }, ADA])("a redirect to another origin is not followed", async (credentials) => {
  const other = await connect();
  const { api } = await connect(
    (request, response) => reply(307, "", { location: other.url })(request, response),
    credentials,
  );
  await expect(api.pools()).rejects.toThrow(
    `redirects to ${new URL(other.url).origin}, which is not followed`,
  );
  expect(other.requests).toEqual([]);
});

test("an id stays within its part of the path", async () => {
  const { api, requests } = await connect();
  for (const dagId of ["..", "~", "", "a/../../variables"]) expect(await api.dag({ dagId })).toBeNull();
  expect(await api.run({ dagId: "a?b#c", runId: "x/y+z" })).toBeNull();
  expect(requests.map(({ url }) => url)).toEqual(["/airflow/api/v2/dags/a%3Fb%23c/dagRuns/x%2Fy%2Bz"]);
});

test("of a huge log the end is kept, with no token in it", async () => {
  const records = Array.from({ length: 100_000 }, (_, at) => ({ event: `línea ${at}` }));
  records.push({ event: "x".repeat(1e6) }, { event: `Bearer ${TOKEN}`, level: "error" });
  const { api } = await connect(reply(200, records.map((each) => JSON.stringify(each)).join("\n")));
  const lines = (await api.log(LOG)).map(({ line }) => line);
  expect(lines.slice(0, 2).map(({ message }) => message)).toEqual([
    "98,002 earlier lines are left out.",
    "línea 98002",
  ]);
  expect(lines.at(-2).message).toHaveLength(10_007);
  expect(lines.at(-1)).toMatchObject({ message: "Bearer ***", failure: true });
});

test("a log may come in chunks, as plain text, or not at all", async () => {
  const chunk = (content, continuation_token) => reply(200, { content, continuation_token });
  const missing = [{ event: "::group::Log message source details", sources: ["No such file"] }];
  const { api } = await connect(
    inTurn(chunk(["one"], "more"), chunk([{ event: "two" }], null), chunk(missing, null)),
  );
  const read = async () => (await api.log(LOG)).map(({ line }) => line.message);
  expect([await read(), await read()]).toEqual([
    ["one", "two"],
    ["Airflow has no log of this try. No such file"],
  ]);
});
