import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { reportRun } from "../report.ts";
import { dagsOf, open } from "../testing/play.ts";
import { WHAT_IF, withScript } from "./edit.ts";
import { checkExpectations } from "./expectations.ts";
import { lineOfIssue, parseScenario } from "./parse.ts";

const FORMAT_1 = readFileSync(new URL("fixtures/format-1.json", import.meta.url), "utf8");

// People keep these files. The fixture is never edited: a new format gets a new one beside it.
test.each([
  ["as it is", FORMAT_1],
  ["with a BOM, tabs and CRLF", `\uFEFF${FORMAT_1.replaceAll("  ", "\t").replaceAll("\n", "\r\n")}`],
])("a scenario of format 1 opens and plays as it always has, %s", async (_, text) => {
  const { dags, start } = await open(`add("list", { retries: 1 }).before(add("each"), add("unwanted"));
    add("sensor"); add("marker"); dag.task("ask", approval({ subject: "?" }))();
    const other = new Dag("other", { queue: "typescript" }); task("a", other); bundle.register(other);`);
  const scenario = parseScenario(text, dags);
  const session = start(scenario);
  await session.play();
  const expectations = checkExpectations(scenario, [reportRun(session.view, session.view.run(0))]);
  expect(expectations.map(({ met }) => met)).toEqual(Array(7).fill(true));
});

const dags = await dagsOf(`const load = add("load"); dag.task("use", async ({ n }) => n)({ n: load });
  dag.if(async function gate() { return true; }).then(add("constructor"));
  dag.switch(async function pick() { return load; }).case(add("gloss")).case(add("matte"));`);
const inDag = (part) => ({ dags: { d: part } });
const inLoad = (script) => inDag({ tasks: { load: script } });

test.each([
  [{ varaibles: {} }, 'varaibles is not a known key. Did you mean "variables"?'],
  [inLoad({ attempt: ["fail"] }), 'dags.d.tasks.load.attempt is not a known key. Did you mean "attempts"?'],
  [
    inLoad({ attempts: ["failed"] }),
    'dags.d.tasks.load.attempts[0] cannot be "failed". Did you mean "fail"?',
  ],
  [inLoad({ attempts: "fail" }), "dags.d.tasks.load.attempts must be an array."],
  [inLoad({ seconds: -1 }), "dags.d.tasks.load.seconds must not be negative."],
  [
    inLoad({ skips: ["usse"] }),
    'dags.d.tasks.load.skips[0] names "usse", which is not a task of this Dag. Did you mean "use"?',
  ],
  [inDag({ tasks: { laod: {} } }), 'Did you mean "load"?'],
  [inDag({ tasks: { toString: {} } }), 'names "toString", which is not a task'],
  [inDag({ tasks: { gate: { returns: "yes" } } }), "must be true or false"],
  [inDag({ tasks: { pick: { returns: "glos" } } }), 'must be one of its cases. Did you mean "gloss"?'],
  [
    inDag({ actions: [{ op: "claer", task: "load" }] }),
    'dags.d.actions[0].op cannot be "claer". Did you mean "clear"?',
  ],
  [inDag({ actions: [{ op: "clear" }] }), "dags.d.actions[0].task is missing."],
  [inDag({ actions: [{ op: "stop", component: "schedular" }] }), 'Did you mean "scheduler"?'],
  [inDag({ expect: { tasks: { load: "sucess" } } }), 'Did you mean "success"?'],
  [inDag({ only: ["use"] }), 'reads "load". Select that too, or pin its "returns".'],
  [{ dags: { dd: {} } }, 'dags.dd is not a Dag. Did you mean "d"?'],
  [{ stopped: ["broker"] }, 'names "broker", which this deployment does not have.'],
  [{ now: "2027-02-30" }, "now must be an ISO date"],
  [inDag({ expect: { returns: { laod: 1 } } }), 'Did you mean "load"?'],
  [inDag({ conf: [1] }), "dags.d.conf must be an object."],
  [{ http: [{ json: 1 }] }, "http[0].url is missing."],
  [{ http: [{ url: "*", status: 99 }] }, "http[0].status must be at least 200."],
  [{ http: [{ url: "*", json: 1, text: "" }] }, 'http[0] has both "json" and "text".'],
  [{ http: [{ url: "*", status: 500, error: "ECONNRESET" }] }, 'has both an "error" and a response.'],
  [{ http: [{ url: "*", headers: { "a b": "c" } }] }, "is not the name of a header."],
  [{ format: 2 }, "format is not one that this version of Dagwright reads"],
  [[], "The scenario must be an object."],
  [null, "The scenario must be an object."],
])("%j is refused", (scenario, message) => {
  expect(() => parseScenario(JSON.stringify(scenario), dags)).toThrow(message);
});

test("comments and trailing commas are read past, and __proto__ is a name like any other", () => {
  const { variables } = parseScenario('// north\n{ "variables": { "__proto__": "x", /* more */ }, }', dags);
  expect(Object.entries(variables)).toEqual([["__proto__", "x"]]);
});

test.each([
  ['{\n"seed": 1\n"now": "x" }', 3, 'is not JSON: comma expected at "\\"now\\":"'],
  ["", 1, "is not JSON: value expected at its end"],
  ["[".repeat(100_000), 1, "is nested too deeply"],
  [
    '\uFEFF{ "dags": { "d": { "actions": [\r\n{ "op": "kill", "task": "load" },\r\n{ "op": "kill" }] } } }',
    3,
    "task is missing",
  ],
])("an issue has its line (%#)", (text, line, message) => {
  let issue = null;
  try {
    parseScenario(text, dags);
  } catch (error) {
    [issue] = error.issues;
  }
  expect([lineOfIssue(text, issue), issue.message]).toEqual([line, expect.stringContaining(message)]);
});

test("what-ifs add up in a script, and can be taken out", () => {
  const once = withScript({}, "d", "constructor", WHAT_IF.failOnce);
  const slow = withScript(once, "d", "constructor", { seconds: 9 });
  expect(parseScenario(JSON.stringify(slow), dags).dags.d.tasks).toEqual({
    constructor: { attempts: ["fail", "run"], seconds: 9 },
  });
  expect(Object.keys(withScript(slow, "d", "constructor", null).dags.d.tasks)).toEqual([]);
});

test.each([
  [{ rows: [1, 2], n: 2 }, '{"rows":[1,2],"n":2}.'],
  [{ n: 2, rows: [1, 3] }, "3 at .rows[1], but it returned 2."],
  [{ n: "***", rows: [1, 2] }, '{"n":"***","rows":[1,2]}.'],
  [{ n: 2, rows: "***" }, '"***" at .rows, but it returned [1,2].'],
  [{ rows: [1, 2] }, "nothing at .n, but it returned 2."],
  [null, 'null, but it returned {"n":2,"rows":[1,2]}.'],
])("a result is held against the expected %j", async (wanted, ending) => {
  const { start } = await open(`dag.task("load", async () => ({ n: 2, rows: [1, 2] }))();`);
  const scenario = inDag({ conf: { day: 3 }, expect: { returns: { load: wanted } } });
  const session = start(scenario);
  await session.play();
  const run = session.view.run(0);
  expect(run.conf).toEqual({ day: 3 });
  expect(checkExpectations(scenario, [reportRun(session.view, run)])).toMatchObject([
    { met: !ending.includes("but"), message: `Expected "load" in "d" to return ${ending}` },
  ]);
});
