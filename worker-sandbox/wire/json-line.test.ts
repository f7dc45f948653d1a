import { expect, test } from "vitest";
import { JsonLine } from "./json-line.ts";

const dag = (id, ...tasks) => ({ id, rest: "{}", tasks, declaredEdges: ["[1]"], edges: [] });
const evaluation = (...dags) => ({ dags, problems: [], siteNumbers: Uint32Array.of(1, 2) });

test("answers arrive whole, and a slice that a recent one had is not sent again", () => {
  const [server, page] = [new JsonLine(), new JsonLine()];
  const cross = (answer) => {
    const sent = JSON.parse(JSON.stringify(server.pack(answer)));
    expect(page.unpack(sent)).toEqual(answer);
    return (sent.evaluation ?? sent).dags?.map(({ tasks }) => tasks);
  };
  expect(cross(evaluation(dag("a", "x", "y"), dag("b", "x")))).toEqual([["x", "y"], ["x"]]);
  expect(cross(evaluation(dag("a", "x", "z", "more")))).toEqual([[null, "z", "more"]]);
  expect(cross([{ option: "retries" }])).toBeUndefined();
  const outcome = { ok: true, evaluation: evaluation(dag("b", "x"), dag("a", "x", "y")) };
  expect(cross(outcome)).toEqual([[null], [null, "y"]]);
  for (const _ of [1, 2]) cross(evaluation());
  expect(cross(evaluation(dag("a", "x")))).toEqual([["x"]]);
});
