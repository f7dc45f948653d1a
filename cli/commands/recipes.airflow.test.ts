import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { expect, onTestFinished, test } from "vitest";
import { withAllRecipes } from "../testing/all-recipes.ts";
import { dagwright } from "../testing/run-command.ts";

/** In a thread of its own, since this one waits for the command. `/seen` gives the requests so far. */
const SERVER = `
const { text } = require("node:stream/consumers");
const seen = [];
const server = require("node:http").createServer(async (request, response) => {
  const { method, url, headers } = request;
  const isReady = seen.some((each) => each.url === "/status");
  const answers = { "/items": [{ id: 7 }], "/status": { state: isReady ? "done" : "busy" }, "/seen": seen };
  if (url !== "/seen") seen.push({ method, url, authorization: headers.authorization, body: await text(request) });
  if (answers[url]) response.setHeader("content-type", "application/json; charset=utf-8");
  response.end(JSON.stringify(answers[url]));
});
server.listen(0, "127.0.0.1", () => require("node:worker_threads").parentPort.postMessage(server.address().port));
`;

const NO_DATABASE = {
  "node_modules/pg/package.json": '{ "name": "pg", "type": "module", "main": "index.js" }',
  "node_modules/pg/index.js": "export const Client = JSON.parse('null');",
};

test("Airflow loads every recipe, and finds no problem", () => {
  const { folder } = withAllRecipes("python");
  expect(dagwright(folder, "check", ".", "--format", "json").json.problems).toEqual([]);
});

test.each(["python", "typescript"])("the recipes in %s talk to a real server", async (language) => {
  const server = new Worker(SERVER, { eval: true });
  onTestFinished(() => server.terminate());
  const [port] = await once(server, "message");
  const connections = {
    api: { type: "http", host: "127.0.0.1", schema: "http", port, login: "me", password: "secret" },
    webhook: { type: "http", host: `http://127.0.0.1:${port}/`, password: "token" },
    slack: { type: "slackwebhook", password: `http://127.0.0.1:${port}/hook` },
  };
  // The query has no database, and its failure sets off the alert.
  const dags = { d: { tasks: { run_query: { attempts: ["fail"] } } } };
  const { state, tasks } = withAllRecipes(language, NO_DATABASE).play(
    { connections, dags, http: [] },
    "--live",
  );
  const byId = Object.fromEntries(tasks.map((task) => [task.id, task]));
  expect(byId).toMatchObject({
    fetch_items: { state: "success", returnValue: [{ id: 7 }] },
    wait_until_ready: { state: "success", returnValue: { state: "done" } },
    call_webhook: { state: "success" },
    tell_slack: { state: "success" },
    check_join: { state: "success" },
  });
  expect(state).toBe("failed");
  const seen = await (await fetch(`http://127.0.0.1:${port}/seen`)).json();
  const said = seen.map(({ method, url, authorization = "-", body }) => {
    const { text, event } = JSON.parse(body || "{}");
    return `${method} ${url} ${authorization} ${(text ?? event ?? "").replace(/manual__.*/, "")}`.trim();
  });
  expect(said.sort()).toEqual([
    "GET /items Basic bWU6c2VjcmV0",
    "GET /status Basic bWU6c2VjcmV0",
    "GET /status Basic bWU6c2VjcmV0",
    "POST /events Bearer token finished",
    "POST /hook - A task has failed. (d,",
    "POST /hook - The data is ready.",
  ]);
});
