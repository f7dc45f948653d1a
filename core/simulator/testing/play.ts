import fc from "fast-check";
import { TRIGGER_RULES } from "../../../sdk/options.ts";
import { TaskGuest } from "../../../worker-sandbox/guest/task-guest.ts";
import { evaluateSource, PRELUDE, projectOf } from "../../../worker-sandbox/testing/evaluate-source.ts";
import { Session } from "../session.ts";
import { optionsLiteral } from "./recordings.ts";

export const NOW = "2027-01-05T15:00:00Z";

/** `code` has the Dag `dag` ("d"), its `bundle`, `sleep(seconds)`, and `add(id, options)` to add a called task. */
async function load(code, dagOptions = {}, otherFiles = {}) {
  const prelude = PRELUDE.replace('{ queue: "typescript" }', dagSpec(dagOptions)).trimEnd();
  const helpers =
    "const add = (id, options) => dag.task(id, async () => 1, options)(); const bundle = new Bundle(dag); " +
    "const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));";
  const source = { "main.ts": `${prelude} ${helpers}\n${code}\nawait bundle.serve();`, ...otherFiles };
  const { dags, problems } = await evaluateSource(source);
  if (dags.length === 0 || dags.some((dag) => !dag.loads)) throw new Error(JSON.stringify(problems));
  return { dags, problems, files: projectOf(source).files };
}

const dagSpec = (options) => optionsLiteral({ queue: "typescript", ...options });

export const dagsOf = async (code, dagOptions) => (await load(code, dagOptions)).dags;

/**
 * A session on Dag "d", with real handlers. `part` is that Dag's part of the scenario. `dag` holds its
 * options and `files` other files; every other key is the scenario's own.
 */
export async function open(code, part = {}, { dag, files, computeMs, ...scenario } = {}) {
  const project = await load(code, dag, files);
  const processes = new TaskGuest(project.files, { computeMs });
  const start = (whole) => new Session({ dags: project.dags, start: ["d"], scenario: whole, processes });
  const session = start({ now: NOW, ...scenario, dags: { ...scenario.dags, d: part } });
  const { view } = session;
  const row = (id, run = 0) => view.instances(run, id)[0];
  return {
    ...project,
    session,
    processes,
    view,
    row,
    /** Another session on the same code. */
    start,
    states: (run = 0) => Object.fromEntries(view.instances(run).map((each) => [each.taskId, each.state])),
    why: (id, run) => view.why(row(id, run).id),
    result: (id, run) => view.returnValue(row(id, run).id),
    /** "state@seconds" for each change of a task's state. */
    course: (id, run) =>
      view
        .history(row(id, run).id, "task-state")
        .map(({ event }) => `${event.row.state}@${secondsIn(event.at)}`),
    playUntil: (seconds) => session.play({ untilTime: Date.parse(NOW) + seconds * 1000 }),
  };
}

export const secondsIn = (time) => (time - Date.parse(NOW)) / 1000;

export async function play(...args) {
  const opened = await open(...args);
  await opened.session.play();
  return opened;
}

/** The code of a small Dag with any rules, retries and conditions. Its tasks are t0, t1 and so on. */
export const anyDagCode = fc
  .array(
    fc.record({
      upstream: fc.array(fc.nat(), { maxLength: 3 }),
      triggerRule: fc.oneof(fc.constant("all_success"), fc.constantFrom(...TRIGGER_RULES)),
      retries: fc.nat(1),
      decides: fc.nat(3).map((value) => value === 0),
    }),
    { minLength: 2, maxLength: 9 },
  )
  .map((tasks) => {
    const decides = (index) => tasks[index].decides && index + 2 < tasks.length;
    const declarations = tasks.map(({ triggerRule, retries }, index) => {
      const options = JSON.stringify({ taskId: `t${index}`, triggerRule, retries, retryDelay: 0 });
      const call = decides(index)
        ? `dag.if(async () => true, undefined, ${options})`
        : `dag.task(async () => 1, ${options})()`;
      return `const t${index} = ${call};`;
    });
    const edges = tasks.flatMap(({ upstream }, index) => [
      ...(index > 0 ? upstream.map((from) => `t${from % index}.before(t${index});`) : []),
      ...(decides(index) ? [`t${index}.then(t${index + 1}).else(t${index + 2});`] : []),
    ]);
    return [...declarations, ...edges].join("\n");
  });
