import type { AirflowApi } from "../../core/deployed/api.ts";
import { DeployedRuns } from "../../core/deployed/source.ts";
import type { DagGraph } from "../../core/graph/graph.ts";
import { formatCount } from "../../core/limits.ts";
import { explore } from "../../core/simulator/analysis/explore.ts";
import { type Session, type SessionOptions, simulate } from "../../core/simulator/session.ts";
import { evaluateProject } from "../../worker-sandbox/guest/evaluate.ts";
import { TaskGuest } from "../../worker-sandbox/guest/task-guest.ts";
import { makeShape, SHAPE_NAMES, type ShapeName } from "../shapes.ts";
import { type SourceStyle, shapeToFiles } from "../sources.ts";
import { atMost, median, type Row, type Suite, timed } from "../suite.ts";

const NOW = "2027-01-05T15:00:00Z";

async function load(shape: ShapeName, size: number, style: SourceStyle, seed: number) {
  const files = new Map(Object.entries(shapeToFiles(makeShape(shape, size, seed), style)));
  const { dags } = await evaluateProject({ files }, { now: Date.parse(NOW), seed });
  return { dag: dags[0]!, files, input: `${shape}, ${formatCount(size)} tasks` };
}

/** Times whole runs, and makes sure that they were whole. */
async function timedRun(options: SessionOptions, repeats?: number): Promise<[number, Session]> {
  let session!: Session;
  const time = await timed(async () => {
    session = await simulate(options);
  }, repeats);
  if (session.view.run(0)?.state !== "success") throw new Error(session.view.runSentence(0));
  return [time, session];
}

function scripted(dag: DagGraph): SessionOptions {
  const tasks = Object.fromEntries(dag.tasks.map(({ id }) => [id, { returns: 1 }]));
  return { dags: [dag], scenario: { now: NOW, dags: { [dag.id]: { tasks } } } };
}

/** The slowest of one step back from the end, and of jumps back from there by up to the whole run. */
async function slowestStepBack(session: Session): Promise<number> {
  const end = session.events.length;
  let slowest = 0;
  for (const move of [() => session.stepBack(), () => session.seek(end / 2), () => session.seek(0)]) {
    session.seek(end);
    slowest = Math.max(slowest, await timed(move, 1));
  }
  return slowest;
}

/**
 * One run beside ten of the small Dag, by turns. A single small run often ends before any garbage is collected, so its
 * time leaves out part of its cost.
 */
async function growthFromATenth(large: SessionOptions, small: SessionOptions): Promise<number> {
  const ratios: number[] = [];
  for (let turn = 0; turn < 3; turn++) {
    const tenSmall = await timed(async () => {
      for (let run = 0; run < 10; run++) await simulate(small);
    }, 1);
    ratios.push((10 * (await timed(() => simulate(large), 1))) / tenSmall);
  }
  return median(ratios);
}

async function* scriptedRows(shape: ShapeName, seed: number, quick: boolean): AsyncIterable<Row> {
  for (const size of quick ? [500, 5_000] : [500, 2_000, 5_000, 20_000]) {
    const { dag, input } = await load(shape, size, "loop", seed);
    const [ours, session] = await timedRun(scripted(dag));
    yield { measure: "Scripted run", input, ours, goal: size === 5_000 ? atMost(500, ours) : undefined };
    if (size < 5_000) continue;
    const growth = await growthFromATenth(
      scripted(dag),
      scripted((await load(shape, size / 10, "loop", seed)).dag),
    );
    yield {
      measure: "Growth from a tenth of the tasks",
      input,
      ours: growth,
      unit: "×",
      goal: atMost(12, growth, "×"),
    };
    const back = await slowestStepBack(session);
    yield { measure: "Slowest step back", input, ours: back, goal: atMost(50, back) };
    session.seek(session.events.length);
    yield { measure: "Looking for races", input, ours: await timed(() => session.findRaces()) };
    if (size === 5_000) yield { measure: "Explorer", input, ours: await timed(() => explore(dag)) };
  }
}

/** From the replies to a sentence for every task. The first task failed, and the API answers at once. */
async function realRunRow(size: number, seed: number): Promise<Row> {
  const { dag, input } = await load("layered", size, "loop", seed);
  const { view } = await simulate({
    dags: [dag],
    scenario: {
      now: NOW,
      dags: { [dag.id]: { skipHandlers: true, tasks: { [dag.tasks[0]!.id]: { attempts: ["fail"] } } } },
    },
  });
  const run = { ...view.run(0)!, runAfter: 0, conf: {}, versions: [] };
  const rows = view
    .instances(0)
    .map((row) => ({ ...row, queuedAt: row.tries[0]?.startDate ?? null, rendered: {} }));
  const none = async (): Promise<never[]> => [];
  const api = {
    runs: async () => [run],
    instances: async () => rows,
    events: none,
    xcomOwners: none,
    log: none,
  };
  const deployed = { graph: dag, version: null, paused: false, defaultArgs: [], bundleFolder: "" };
  const ours = await timed(async () => {
    const source = new DeployedRuns(api as unknown as AirflowApi, deployed);
    const { id } = (await source.open())!;
    for (const each of source.instances(id))
      if (!source.isAccountedFor(each.id) || !source.sentence(each.id))
        throw new Error(source.sentence(each.id));
  });
  return { measure: "Reasons for a real run", input, ours };
}

export const suite: Suite = {
  name: "simulation",
  async *run({ seed, quick }) {
    await timedRun(scripted((await load("layered", 2_000, "loop", seed)).dag));
    for (const shape of SHAPE_NAMES) yield* scriptedRows(shape, seed, quick);
    for (const size of [1_000, 5_000]) yield await realRunRow(size, seed);
    for (const style of ["loop", "written out"] as const) {
      for (const size of [100, 1_000]) {
        const { dag, files, input } = await load("layered", size, style, seed);
        const [ours] = await timedRun(
          { dags: [dag], scenario: { now: NOW }, processes: new TaskGuest(files) },
          quick ? 1 : 3,
        );
        const goal = size === 1_000 ? atMost(2_000, ours) : undefined;
        yield { measure: "Run with real handlers", input: `${input}, ${style}`, ours, goal };
      }
    }
  },
};
