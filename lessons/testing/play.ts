import { evaluateSource } from "../../worker-sandbox/testing/evaluate-source.ts";
import { runSource } from "../../worker-sandbox/testing/run-source.ts";
import { Graph, Run } from "../outcome.ts";

async function hostOf(files) {
  if (![...files.keys()].some((path) => path.endsWith(".py")))
    return { evaluate: evaluateSource, run: runSource };
  return import("../../worker-sandbox/python/testing/python.ts");
}

/** Evaluates the files and, if the Dag loads, plays it to rest as the Run button does. */
export async function play(files, scenario, dagId) {
  const { evaluate, run } = await hostOf(files);
  const source = Object.fromEntries(files);
  const graph = new Graph(await evaluate(source), dagId);
  if (!graph.loads) return { graph, scenario };
  const played = await run(source, scenario, { start: [graph.dag.id] });
  const { session = played } = played;
  return { graph, scenario, session, run: new Run(session.view, graph.dag.id) };
}
