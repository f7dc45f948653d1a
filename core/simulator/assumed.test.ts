import { expect, test } from "vitest";
import { describeCase, explore, scenarioOfCase } from "./analysis/explore.ts";
import { reportRun } from "./report.ts";
import { simulate } from "./session.ts";
import { dagsOf, NOW, play } from "./testing/play.ts";

const flagged = (view, flag) =>
  reportRun(view, view.run(0))
    .tasks.filter((task) => task[flag])
    .map(({ id }) => id);

/** The Dag with fields laid over some tasks, as Python would have declared them. */
async function dagWith(code, changes) {
  const [dag] = await dagsOf(code);
  return { ...dag, tasks: dag.tasks.map((task) => ({ ...task, ...changes[task.id] })) };
}

const playDag = (dag, part) => simulate({ dags: [dag], scenario: { now: NOW, dags: { d: part } } });

test("an operator that cannot run is assumed, unless the scenario says how it ends", async () => {
  const scripted = { scripted: "a BashOperator" };
  const dag = await dagWith('add("a"); add("b"); add("c"); add("d");', {
    a: scripted,
    b: scripted,
    c: scripted,
    d: scripted,
  });
  const tasks = { b: { attempts: ["success"] }, c: { returns: null }, d: { seconds: 5 } };
  const { view } = await playDag(dag, { tasks });
  expect(flagged(view, "assumed")).toEqual(["a", "d"]);
});

test("a task that was assumed is no longer so once it has really run", async () => {
  const { session, view } = await play('add("a"); add("b");', { tasks: { a: { attempts: ["assume"] } } });
  expect(flagged(view, "assumed")).toEqual(["a"]);
  await session.apply({ op: "clear", task: "a", tasks: { a: { attempts: ["run"] } } });
  await session.play();
  expect([view.run(0).state, flagged(view, "assumed")]).toEqual(["success", []]);
});

test("a limit of the sandbox is told from a handler's own error, and the fix assumes the task", async () => {
  const code = `import pg from "pg";
    dag.task("query", async () => new pg.Client())();
    dag.task("broken", async () => { throw new Error("no"); })();`;
  const { view, why } = await play(code);
  expect(flagged(view, "stoppedBySandbox")).toEqual(["query"]);
  expect(why("query").sentence).toContain("was stopped by a limit of the sandbox");
  const { script } = why("query").fixes.find(({ kind }) => kind === "script");
  expect(flagged((await play(code, { tasks: { query: script } })).view, "assumed")).toEqual(["query"]);
});

test.each([
  [{ by: "task-ids", choices: [["b"], ["a", "b"]] }, ["b"], ["c"]],
  [{ by: "task-ids" }, ["a"], []],
  [{ by: "short-circuit", skips: "children" }, ["a", "b", "c"], []],
])("skipHandlers and the explorer follow the choices of %j", async (branching, run, neverRuns) => {
  const dag = await dagWith('add("pick").before(add("a"), add("b"), add("c"));', { pick: { branching } });
  const { view } = await playDag(dag, { skipHandlers: true });
  expect(flagged(view, "assumed")).toEqual(["pick", ...run]);
  expect(explore(dag).neverRuns).toEqual(neverRuns);
});

test("a failure that a Python branch's second choice hides is found, and can be played", async () => {
  const code =
    'const b = add("b"); add("pick").before(add("a"), b); add("end", { triggerRule: "all_done" }).after(b);';
  const dag = await dagWith(code, { pick: { branching: { by: "task-ids", choices: [["a"], ["b"]] } } });
  const found = explore(dag).hiddenFailures.find(({ task }) => task === "b");
  expect(describeCase(found.case)).toBe("`pick` chooses `b` and `b` fails");
  const { view } = await playDag(dag, scenarioOfCase(found.case));
  expect([view.run(0).state, view.instances(0, "a")[0].state]).toEqual(["success", "skipped"]);
});
