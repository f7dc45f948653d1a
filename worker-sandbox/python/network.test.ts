import { expect, test } from "vitest";
import { inDag, run } from "./testing/python.ts";

const URL = "https://shop.test/rows";

async function ask(body, http) {
  const code = `from urllib.request import urlopen\n@task\ndef f():\n    ${body.replaceAll("URL", `"${URL}"`)}\nf()`;
  return (await run(inDag(code), { http })).tasks.f;
}

const caught = (call, result) => `try: ${call}\n    except OSError as error: return ${result}`;

test.each([
  ["return urlopen(URL).read().decode()", { text: "größe" }, "größe"],
  ["return urlopen(URL, b'day=3').status", { method: "POST", body: "day=*", status: 201 }, 201],
  [
    caught("urlopen(URL)", "[error.code, error.reason, error.headers['retry-after']]"),
    { status: 429, headers: { "Retry-After": "3" } },
    [429, "Too Many Requests", "3"],
  ],
  [caught("urlopen(URL)", "str(error.reason)"), { error: "ECONNRESET" }, "ECONNRESET"],
  [caught("urlopen(URL, timeout=5)", "type(error).__name__"), { seconds: 6 }, "TimeoutError"],
  ["at = time.time(); urlopen(URL); return time.time() - at", { seconds: 6 }, 6],
])("urllib is answered: %s", async (body, answer, result) => {
  expect(await ask(body, [{ url: URL, ...answer }])).toMatchObject({ state: "success", returnValue: result });
});

test("a try that is run again uses up no answer twice", async () => {
  const http = [1, 2, 3].map((json) => ({ url: URL, json, times: 1 }));
  expect((await ask("return [int(urlopen(URL).read()) for _ in range(3)]", http)).returnValue).toEqual([
    1, 2, 3,
  ]);
});

test("a request with no answer fails the try even if it is caught", async () => {
  const { state, why } = await ask("try: urlopen(URL)\n    except BaseException: return 1", []);
  expect([state, why]).toEqual([
    "failed",
    expect.stringContaining(`no answer in the scenario for GET ${URL}`),
  ]);
});
