import { describe, expect, test } from "vitest";
import { edit, run } from "../../../worker-sandbox/python/testing/python.ts";
import { RECIPES } from "./recipes.ts";
import { withSetUp } from "./set-up.ts";
import { AWKWARD, STARTS } from "./testing/starts.ts";

/** Adds a recipe after `first`. The outcome has the `scenario` for it too. */
async function add(files, recipe, fields = {}, scenario = {}) {
  const intent = { op: "add-recipe", recipe, id: "it", after: ["first"], ...fields };
  const outcome = await edit(files, intent, "d");
  if (!outcome.ok) return outcome;
  const dag = outcome.evaluation.dags.find(({ id }) => id === "d");
  return {
    ...outcome,
    dag,
    text: Object.values(outcome.files)[0],
    scenario: withSetUp(scenario, dag, intent),
  };
}

async function play(files, recipe, values, given) {
  const { files: edited, scenario } = await add(files, recipe, { values }, given);
  const { view, tasks, states } = await run(edited, scenario);
  const requests = view.history(tasks.it.id, "http").map(({ event }) => event.request);
  return { tasks, states, requests, state: view.runs()[0].state };
}

const respelt = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, change(text)]));

describe.each(Object.entries(STARTS))("in %s", (language, start) => {
  test.each([...RECIPES.keys()])("%s has no problem, and its first run succeeds", async (recipe) => {
    const { dag, evaluation } = await add(start, recipe);
    expect(evaluation.problems.filter(({ severity }) => severity !== "info")).toEqual([]);
    expect(dag.edges).toContainEqual(expect.objectContaining({ from: "first", to: "it" }));
    const { state, states } = await play(start, recipe);
    expect([state, states.it]).toEqual(["success", recipe === "failure-alert" ? "skipped" : "success"]);
  });

  test.each([
    [
      { host: "shop.test", login: "me", password: "größe" },
      "https://shop.test/a?b=1",
      "Basic bWU6Z3LDtsOfZQ==",
    ],
    [{ host: "http://shop.test/v2/", port: 81, password: "t" }, "http://shop.test:81/v2/a?b=1", "Bearer t"],
    [{ host: "shop.test", schema: "http" }, "http://shop.test/a?b=1", undefined],
  ])("a request goes where the scenario's own Connection says: %j", async (api, url, authorization) => {
    const values = { method: "PUT", path: "/a?b=1", body: { on: true, none: null } };
    const { files, scenario } = await add(start, "http-request", { values }, { connections: { api } });
    expect(scenario.connections).toEqual({ api });
    const { view, tasks } = await run(files, scenario);
    const [{ request }] = view.history(tasks.it.id, "http").map(({ event }) => event);
    expect([request.method, request.url, JSON.parse(request.body)]).toEqual(["PUT", url, values.body]);
    expect(request.headers.authorization).toBe(authorization);
    expect(tasks.it.returnValue).toEqual([{ id: 1, name: "example" }]);
  });

  test("a request that fails is tried again", async () => {
    const http = [{ url: "*", status: 503, times: 2 }];
    const { tasks } = await play(start, "http-request", {}, { http });
    expect([tasks.it.state, tasks.it.tryNumber]).toEqual(["success", 3]);
  });

  test("a poll asks until the answer is ready, and fails if it never is", async () => {
    const ready = await play(start, "poll", { key: "a b", value: true });
    expect([ready.requests.length, ready.tasks.it.returnValue]).toEqual([2, { "a b": true }]);
    const never = await play(start, "poll", { timeout: 150 }, { http: [{ url: "*", json: {} }] });
    expect(never.state).toBe("failed");
  });

  test("a branch takes the side that its Variable picks, and the join runs", async () => {
    const sides = async (variables) => {
      const { states } = await play(start, "branch", {}, { variables });
      return [states.it_yes, states.it_no, states.it_join];
    };
    expect(await sides({ mode: "full" })).toEqual(["success", "skipped", "success"]);
    expect(await sides({})).toEqual(["skipped", "success", "success"]);
  });

  test("a failure alert follows the whole Dag, posts once, and leaves the run failed", async () => {
    const branched = await add(start, "branch", { id: "b" });
    const { dag, files, scenario } = await add(branched.files, "failure-alert", { after: undefined });
    expect(dag.edges.filter(({ to }) => to === "it").map(({ from }) => from)).toEqual(["b_join"]);
    const { view, tasks } = await run(files, {
      ...scenario,
      dags: { d: { tasks: { first: { attempts: ["fail"] } } } },
    });
    const posts = view.history(tasks.it.id, "http").map(({ event }) => JSON.parse(event.request.body).text);
    expect(posts).toEqual([expect.stringMatching(/^A task has failed\. \(d, manual__/)]);
    expect(view.runs()[0].state).toBe("failed");
  });

  test.each([AWKWARD, AWKWARD.replace(/\s/g, " "), '\n""\n"""\\'])(
    "what is typed stays text (%#)",
    async (text) => {
      for (const files of [
        start,
        respelt(start, (code) => code.replaceAll('"', "'").replaceAll("\n", "\r\n")),
      ]) {
        const { requests } = await play(files, "slack-message", { text, connection: "$text" });
        expect(JSON.parse(requests[0].body)).toEqual({ text });
      }
    },
  );

  test.each([...RECIPES.keys()])("%s is written in the file's style", async (recipe) => {
    const styled = respelt(start, (code) =>
      `\uFEFF${code}${language === "python" ? "" : "if (dag) {\n\tvoid 0\n}\n"}`
        .replaceAll('"', "'")
        .replaceAll(";", "")
        .replaceAll("    ", "\t")
        .replaceAll("\n", "\r\n"),
    );
    const { text } = await add(styled, recipe);
    expect(text[0]).toBe("\uFEFF");
    expect(text.replace(/""".*"""|\/\*\*.*/g, "")).not.toMatch(/[^\r]\n|^\t* +\S|;\r|"/m);
  });

  test("recipes share a helper, even one that has been changed", async () => {
    const { files } = await add(start, "http-request", { id: "a" });
    const { text } = await add(
      respelt(files, (code) => code.replace("has no host", "lacks a host")),
      "poll",
    );
    expect(text.match(/(?:function|def) send/g)).toHaveLength(1);
  });

  test.each(["send", "loads", "class", "2-go", "fetch", "str", "größe"])(
    "the id %s hides no name",
    async (id) => {
      const { files, scenario } = await add(start, "http-request", { id });
      expect((await run(files, scenario)).states[id]).toBe("success");
    },
  );

  test("a recipe goes in a group", async () => {
    const { files } = await edit(start, { op: "group", id: "g", members: ["first"] });
    const added = await add(files, "query", { group: "g", after: ["g.first"] });
    expect((await run(added.files, added.scenario)).states).toEqual({
      "g.first": "success",
      "g.it": "success",
    });
  });

  test.each([
    ["htp", {}, "not-found", "There are http-request, query"],
    ["poll", { id: "first" }, "exists", '"first"'],
    ["poll", { after: ["frist"] }, "not-found", 'Did you mean "first"?'],
    ["poll", { values: { pth: "/" } }, "invalid-option", 'Did you mean "path"?'],
    ["poll", { values: { every: "60" } }, "invalid-option", "must be seconds"],
    ["poll", { values: { connection: "" } }, "invalid-option", "must not be empty"],
    ["http-request", { values: { path: "@other.test/" } }, "invalid-option", 'starts with "/"'],
    ["http-request", { values: { body: 1 } }, "invalid-option", "no body"],
    ["branch", { group: "g" }, "not-allowed", "cannot go in a group"],
    ["failure-alert", { after: [] }, "not-allowed", "no task for it to watch"],
  ])("%s with %j is refused", async (recipe, fields, code, words) => {
    expect(await add(start, recipe, fields)).toMatchObject({
      ok: false,
      code,
      message: expect.stringContaining(words),
    });
  });
});

test.each([...RECIPES.keys()])("%s runs in JavaScript, in a Dag with no queue", async (recipe) => {
  const text = STARTS.typescript["main.ts"].replace(', { queue: "typescript" }', "");
  const { dag, files, scenario } = await add({ "main.mjs": text }, recipe);
  expect(new Set(dag.tasks.slice(1).map(({ options }) => options.queue))).toEqual(new Set(["typescript"]));
  expect(files["main.mjs"]).not.toMatch(/: (?:string|unknown|Promise)/);
  expect((await run(files, scenario)).view.runs()[0].state).toBe("success");
});

test.each([
  ["2.10", ["airflow.hooks.base import BaseHook", "airflow.sensors.base import PokeReturnValue"]],
  ["3.0", ["airflow.hooks.base import BaseHook", "airflow.sdk import PokeReturnValue"]],
  ["3.1", ["airflow.sdk import BaseHook, PokeReturnValue"]],
])("the imports are those of Airflow %s", async (airflow, imports) => {
  const dag =
    'from airflow import DAG\nfrom airflow.decorators import task\n\ndag = DAG("d", schedule=None)\n';
  const files = { "dag.py": dag, "dagwright.json": JSON.stringify({ airflow }) };
  const { text, files: edited, scenario } = await add(files, "poll", { after: [] });
  for (const line of imports) expect(text).toContain(`from ${line}`);
  expect((await run(edited, scenario)).states).toEqual({ it: "success" });
});

test("a Dag of a factory gets a recipe alone, or with all the others", async () => {
  const files = {
    "dag.py":
      'from airflow.sdk import DAG\n\nfor name in ["d", "e"]:\n    with DAG(name) as dag:\n        pass\n',
  };
  const counts = async (all) =>
    (await add(files, "branch", { after: [], all })).evaluation.dags.map(({ tasks }) => tasks.length);
  expect([await counts(false), await counts(true)]).toEqual([
    [4, 0],
    [4, 4],
  ]);
});

test.each(["branch", "failure-alert"])("%s is refused in a Dag that fails fast", async (recipe) => {
  for (const files of [
    respelt(STARTS.python, (code) => code.replace('DAG("d")', 'DAG("d", fail_fast=True)')),
    respelt(STARTS.typescript, (code) => code.replace("queue:", "failFast: true, queue:")),
  ]) {
    expect(await add(files, recipe)).toMatchObject({
      ok: false,
      message: expect.stringMatching(/fails?.fast/),
    });
    expect((await add(files, "webhook")).ok).toBe(true);
  }
});
