// A user who does anything at any moment, and what must hold on the screen all the while.

import "./page.ts";
import fc from "fast-check";
import { expect } from "vitest";
import { reportRun } from "../../../core/simulator/public/session.ts";
import { anyDagCode } from "../../../core/simulator/testing/play.ts";
import { useScenario } from "../../state/scenario.ts";
import { useGraph } from "../../state/workspace.ts";
import { presentRun } from "../run-point.ts";
import { changeScenario } from "../scenario/change.ts";
import { setStopped } from "../scenario/deployment.ts";
import { withoutEntries } from "../scenario/entries.ts";
import { setVariable, variablesNow } from "../scenario/values.ts";
import { entriesOf } from "../scenario/words.ts";
import { presentSession, shownRun, useRun } from "../store.ts";
import { badges, cardStates, cardValues, command, loadScenario, openDag, saveScenario } from "./page.ts";
import { startReplay } from "./replay.ts";

const MORE_TASKS = `
const read = dag.task("read", async () => getClient().getVariableOrThrow("k"), { retries: 1 })();
dag.task("write", async ({ read }) => {
  await new Promise((go) => setTimeout(go, 3000));
  await getClient().setVariable("k", read + "+");
  return [await getClient().getVariable("k"), Math.random()];
})({ read });
t0.before(dag.task("ask", approval({ subject: "Ship?" }))().before(task("ship")));
const child = new Dag("child", { queue: "q" });
task("work", child);
bundle.register(child);
dag.task("next", triggerDagRun({ dagId: "child" }))().after(read);`;

const pick = (items, n) => items[n % items.length];
const tasksOf = (...kinds) => useGraph.getState().dag.tasks.filter(({ kind }) => kinds.includes(kind));
const anyTask = (n) => pick(tasksOf("handler", "if", "approval", "trigger"), n).id;
const handler = (n) => pick(tasksOf("handler"), n).id;
const whatIf = (name, n, typed) => command(`what-if.${name}`, [handler(n)], typed);

/** As the menus allow it: on a run that is there and is not stale. */
const act = (player, action) => presentSession() && shownRun() && player.apply(action);

async function times(count, move) {
  for (let at = 0; at < count; at++) await move();
}

/** A change that is made while the run is paused comes before any task that had yet to start. */
async function inPlace(change) {
  const running = () => Object.keys(cardStates()).filter((id) => cardStates()[id] === "running");
  const [session, before] = [presentSession(), running()];
  const isPaused = session && !session.atRest && !useRun.getState().playing;
  await change();
  if (isPaused) expect(before).toEqual(expect.arrayContaining(running()));
}

const untimed = (words) => JSON.stringify(words).replace(/, from [^"]* in/g, "");

let saves = 0;

const MOVES = {
  step: (player, n) => times(1 + (n % 12), () => player.step()),
  stepFinely: (player, n) => times(1 + (n % 12), () => player.step("event")),
  stepBack: (player, n) => times(1 + (n % 6), () => player.stepBack()),
  seek: (player, n) => player.seek(n % ((useRun.getState().session?.events.length ?? 0) + 1)),
  play: (player) => player.play(),
  walkThrough: (player, n) => player.walkThrough(handler(n)),
  async playAndCutIn(player, n) {
    void player.play();
    await times(n % 200, () => null);
    await whatIf("failAlways", n >> 8);
  },
  failOnce: (_, n) => inPlace(() => whatIf("failOnce", n)),
  async failAlways(_, n) {
    await inPlace(() => whatIf("failAlways", n));
    expect(badges()[handler(n)]).toContain("always fails");
  },
  async pin(_, n) {
    await inPlace(() => whatIf("pinResult", n, `${n % 90}`));
    expect(badges()[handler(n)]).toContain(`returns ${n % 90}`);
  },
  duration: (_, n) => inPlace(() => whatIf("setDuration", n, `${n % 7}`)),
  async forget(_, n) {
    await whatIf("forget", n);
    expect(badges()[handler(n)]).toBeUndefined();
  },
  strike: (_, n) => whatIf(pick(["killWorker", "sigterm"], n), n >> 1),
  async variable(_, n) {
    const value = pick([null, "x", "y", "z"], n);
    const isLeftAlone = !presentSession()?.atRest;
    await inPlace(() => setVariable("k", value));
    if (isLeftAlone) expect(variablesNow().get("k") ?? null).toBe(value);
  },
  outage: (_, n) => setStopped(pick(["scheduler", "api-server", "triggerer"], n), n % 4 === 0),
  clear: (player, n) => act(player, { op: "clear", task: anyTask(n), downstream: n % 2 === 0 }),
  mark: (player, n) =>
    act(player, { op: "mark", task: anyTask(n), state: pick(["success", "failed"], n >> 4) }),
  answer: (player, n) =>
    act(player, {
      op: "respond",
      task: "ask",
      response: { chosenOptions: [pick(["Approve", "Reject"], n)] },
    }),
  runSelection: (_, n) => command("what-if.runSelection", [...new Set([handler(n), handler(n >> 4)])], "1"),
  removeEntry(_, n) {
    const entry = pick(entriesOf(useScenario.getState().scenario), n);
    return entry && changeScenario((scenario) => withoutEntries(scenario, [entry.path]));
  },
  async saveAndLoad(player, n) {
    const [name, before] = [`s${saves++}`, badges()];
    await saveScenario(name, { test: n % 2 === 0 });
    await loadScenario(name);
    expect(untimed(badges())).toEqual(untimed(before));
    if (n % 3 > 0) await player.play();
  },
};

const OFTEN = ["step", "step", "stepFinely", "stepBack", "stepBack", "seek", "play", "answer", "saveAndLoad"];

export const anyWalk = fc.record({
  code: anyDagCode,
  moves: fc.array(fc.tuple(fc.constantFrom(...Object.keys(MOVES), ...OFTEN), fc.nat(65_535).noBias()), {
    minLength: 8,
    maxLength: 24,
    size: "max",
  }),
});

const reportsOf = ({ view }) => JSON.parse(JSON.stringify(view.runs().map((run) => reportRun(view, run))));

/** A link made now opens on the same cards, reasons and Variables. */
async function checkLink() {
  const run = presentRun();
  if (!run) return;
  const opened = startReplay(JSON.stringify(run.scenario));
  if (run.moment > opened.moment) await opened.play({ maxEvents: run.moment - opened.moment });
  opened.seek(run.moment);
  expect(reportsOf(opened)).toEqual(reportsOf(presentSession()));
  expect(Object.fromEntries(opened.view.instances(0).map(({ taskId, state }) => [taskId, state]))).toEqual(
    cardStates(),
  );
  expect(new Map(opened.view.variables().map(([key, { value }]) => [key, value]))).toEqual(variablesNow());
}

/** No task came to its own success against the what-if on its card. */
function checkBadges({ view }) {
  for (const { taskId, reason } of view.instances(0)) {
    const badge = badges()[taskId] ?? "";
    if (reason.kind !== "succeeded" || badge.includes(", from ")) continue;
    expect(badge, taskId).not.toContain("always fails");
    const [, pinned] = /returns (\d+)/.exec(badge) ?? [];
    if (pinned) expect(cardValues()[taskId], taskId).toBe(Number(pinned));
  }
}

/** Takes the moves, plays to the end and saves a test. Gives that file, and the runs that the screen has. */
export async function walk({ code, moves }) {
  const player = await openDag(code + MORE_TASKS, { variables: { k: "v" } });
  for (const [name, n] of moves) {
    await MOVES[name](player, n);
    if (n % 3 === 0) await checkLink();
  }
  if (!presentSession()?.atRest) await player.play();
  // Removing a pin can leave a selection without an input, which is refused.
  if (!presentSession()) {
    await changeScenario((scenario) => withoutEntries(scenario, [["dags", "d", "only"]]));
    await player.play();
  }
  checkBadges(presentSession());
  return { file: await saveScenario("end", { test: true }), runs: reportsOf(presentSession()) };
}
