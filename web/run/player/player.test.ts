import { expect, onTestFinished, test, vi } from "vitest";
import { withScript } from "../../../core/simulator/public/scenario.ts";
import { openWorkspace } from "../../../core/workspace/testing/open-workspace.ts";
import { TaskGuest } from "../../../worker-sandbox/guest/task-guest.ts";
import { PRELUDE } from "../../../worker-sandbox/testing/evaluate-source.ts";
import { createPlayer } from "./player.ts";

const SERVE = "\nawait new Bundle(dag).serve();";
const TWO_TASKS = `task("a").before(task("b"));${SERVE}`;

/** A player on a real workspace, with real handlers. */
function openPlayer(code = TWO_TASKS, { scenario = {}, ...settings } = {}) {
  const workspace = openWorkspace(PRELUDE + code);
  const seen = { state: {}, news: [], scenario, hosts: 0 };
  const view = () => seen.state.session.view;
  const player = createPlayer({
    workspace,
    scenario: () => seen.scenario,
    setScenario: (next) => (seen.scenario = next),
    playback: () => ({ speed: Infinity, unit: "state", breakpoints: [], ...settings }),
    shownRun: () => seen.state.session?.view.runs().at(-1),
    startProcesses() {
      const guest = new TaskGuest(workspace.documents.getState().files);
      seen.hosts++;
      return { resume: (commands) => guest.resume(commands), dispose: () => seen.hosts-- };
    },
    onChange: (state) => (seen.state = state),
    report: (news) => seen.news.push(news),
  });
  onTestFinished(player.dispose);
  return {
    ...player,
    workspace,
    seen,
    view,
    states: () =>
      Object.fromEntries(
        view()
          .instances(0)
          .map(({ taskId, state }) => [taskId, state]),
      ),
    fail(taskId) {
      const script = { attempts: ["fail"] };
      const action = { op: "script", tasks: { [taskId]: script } };
      return player.changeScenario((before) => withScript(before, "d", taskId, script), action);
    },
  };
}

test("Run plays what was just typed, and a run that is over starts afresh", async () => {
  const { workspace, play, states, seen } = openPlayer();
  await workspace.type('task("c");', 'task("b"));');
  await play();
  expect(states()).toEqual({ a: "success", b: "success", c: "success" });
  const first = seen.state.session;
  await play();
  expect(seen.state.session).not.toBe(first);
  expect(seen).toMatchObject({ state: { playing: false }, hosts: 1 });
});

test("steps go on in one session until the code changes, which saving a scenario does not", async () => {
  const { workspace, step, stepBack, seen } = openPlayer();
  await step();
  const { session } = seen.state;
  const { moment } = session;
  workspace.applyChange({ edits: [workspace.replacement("d.scenario.json", "{}")] }, "gesture");
  await step();
  expect(session.moment).toBeGreaterThan(moment);
  await stepBack();
  expect(session.moment).toBe(moment);
  await workspace.type(" ");
  await step();
  expect(seen.state.session).not.toBe(session);
});

test("a what-if joins the run under way only if its task has yet to start", async () => {
  const { play, fail, states, seen } = openPlayer(TWO_TASKS, { breakpoints: [{ taskId: "a" }] });
  await play();
  expect(seen.news.at(-1)).toMatchObject({ kind: "breakpoint", instance: { taskId: "a", state: "running" } });
  const { session } = seen.state;
  await fail("b");
  expect(seen.state.inputs.scenario).toBe(seen.scenario);
  await play();
  expect(seen.state.session).toBe(session);
  expect(states()).toEqual({ a: "success", b: "failed" });

  await play();
  await fail("a");
  expect(seen.state.inputs.scenario).not.toBe(seen.scenario);
});

test("a what-if stays in force when the past before it is changed", async () => {
  const { walkThrough, fail, seek, apply, play, states } = openPlayer();
  await walkThrough("a");
  await fail("b");
  await seek(0);
  await apply({ op: "set-variable", key: "k", value: "v" });
  await play();
  expect(states()).toEqual({ a: "success", b: "failed" });
});

test("a run that waits for an answer says so, and goes on once it has one", async () => {
  const code = `dag.task("ask", approval({ subject: "Ship?" }))().before(task("b"));${SERVE}`;
  const { play, apply, states, seen } = openPlayer(code);
  await play();
  expect(seen.news.at(-1)).toMatchObject({ kind: "awaits-answer", instance: { taskId: "ask" } });
  await apply({ op: "respond", task: "ask", response: { chosenOptions: ["Approve"] } });
  expect(states()).toEqual({ ask: "success", b: "success" });
});

test("a walk through a task stops at its process, or says that there is none", async () => {
  const { walkThrough, fail, states, seen } = openPlayer();
  await walkThrough("b");
  expect(seen.news.at(-1)).toMatchObject({ kind: "process-start", instance: { taskId: "b" } });
  expect(states()).toEqual({ a: "success", b: "running" });
  await fail("a");
  await walkThrough("b");
  expect(seen.news.at(-1)).toEqual({ kind: "never-starts", taskId: "b" });
});

test("a link's moment is opened again, and messages are stepped both ways", async () => {
  const { open, nextMessage, previousMessage, seen } = openPlayer();
  await open("d", 12);
  const { session } = seen.state;
  expect(session.moment).toBe(12);
  await nextMessage();
  const { moment } = session;
  await nextMessage();
  expect(session.moment).toBeGreaterThan(moment);
  await previousMessage();
  expect(session.moment).toBe(moment);
});

test("a tour goes on after a part is stopped, until it is paused", async () => {
  const { walkThrough, tour, changeScenario, pause, view, seen } = openPlayer(TWO_TASKS, { speed: 1 });
  await walkThrough("a");
  void tour();
  const stopped = ["triggerer"];
  void changeScenario((before) => ({ ...before, stopped }), { op: "stop", component: stopped[0] });
  await vi.waitFor(() => expect([view().deployment().stopped, seen.state.touring]).toEqual([stopped, true]));
  await pause();
  expect(seen.state).toMatchObject({ playing: false, touring: false });
});

test.each([
  ["nextMessage", "running"],
  ["step", "running"],
  ["play", "failed"],
])("after %s into an outage, a restart of the scheduler leaves the run %s", async (verb, state) => {
  const player = openPlayer();
  const power = (op) => player.changeScenario((same) => same, { op, component: "scheduler" });
  await player.walkThrough("a");
  await power("stop");
  do await player[verb]();
  while (!player.seen.state.session.atRest);
  await power("start");
  expect(player.view().run(0).state).toBe(state);
});

test("Reset drops a run that is still starting, and another project ends the one there is", async () => {
  const { workspace, play, reset, seen } = openPlayer();
  const starting = play();
  await null;
  reset();
  await starting;
  expect(seen).toMatchObject({ state: { session: undefined, playing: false }, news: [] });
  await play();
  workspace.openProject(new Map());
  expect(seen).toMatchObject({ state: { session: undefined }, hosts: 0 });
});

test.each([
  ["broken code", "task(", {}, { kind: "error", at: { file: "main.ts" } }],
  ["a scenario for another task", TWO_TASKS, withScript({}, "d", "gone", {}), { kind: "scenario-misfit" }],
])("%s starts no run, and is reported", async (_, code, scenario, news) => {
  const { play, seen } = openPlayer(code, { scenario });
  await play();
  expect(seen).toMatchObject({ news: [news], hosts: 0 });
  expect(seen.state.session).toBeUndefined();
});
