import { expect, test } from "vitest";
import { open, play } from "./testing/play.ts";

const CHAIN = 'add("a").before(add("b"));';
const MARK = { op: "mark", task: "b", state: "failed" };
const SET = { op: "set-variable", key: "k", value: "v" };
const opsOf = (session) => session.exportScenario().dags.d.actions.map(({ op }) => op);

test.each([
  ["that has been played", MARK, play],
  ["with a time, that has been played", { ...MARK, at: 60 }, play],
  ["that a session saved", { ...MARK, at: 60, step: 0 }, open],
])("an action replaces a later one of the scenario %s", async (_, later, begin) => {
  const { session, states, start } = await begin(CHAIN, { actions: [later] });
  session.seek(0);
  await session.apply(SET);
  await session.play();
  expect([states().b, opsOf(session)]).toEqual(["success", ["set-variable"]]);
  const replay = start(session.exportScenario());
  await replay.play();
  expect(replay.events).toEqual(session.events);
});

test("an action that the scenario plans, and that has not been reached, stays", async () => {
  const { session, states } = await open(CHAIN, { actions: [MARK] });
  await session.apply(SET);
  await session.play();
  expect([states().b, opsOf(session)]).toEqual(["failed", ["mark", "set-variable"]]);
});
