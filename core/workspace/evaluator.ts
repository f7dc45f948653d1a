// Has the engine run the text: first a glance at the shown Dag, then the whole project. Only the newest text counts.

import { dequal } from "dequal";
import { createStore } from "zustand/vanilla";
import type { DagGraph, Evaluation } from "../graph/graph.ts";
import type { Documents } from "./documents.ts";
import type { Engine, EngineRequest, Reading, Surroundings } from "./engine.ts";
import { faultOf, type GraphState, graphAfter, graphAfterGlance, NO_GRAPH } from "./graph.ts";
import type { ReadOnlyStore } from "./store.ts";

export interface EvaluatorOptions {
  engine: Engine;
  /** The clock is frozen, so that code which reads it gives the same graph on every keystroke. */
  conditions?: EngineRequest["conditions"];
  /** Evaluates only for `caughtUp`, and not after every change. For a caller with one question. */
  onDemand?: boolean;
  /** Runs no code until `resumeEvaluating`. */
  paused?: boolean;
}

export interface EvaluatorStatus {
  /** No code is run until the user says so. */
  paused: boolean;
  /** The engine is starting what the project needs, or has been running the code for a while. */
  waitingFor: "engine" | "code" | undefined;
  /** Set while many entries are being run. */
  reading: Reading | undefined;
}

export interface Evaluator {
  graph: ReadOnlyStore<GraphState>;
  status: ReadOnlyStore<EvaluatorStatus>;
  /** Whether the graph has caught up with the text. */
  isCurrent(): boolean;
  /** Resolves once it has, which while paused is only after `resumeEvaluating`; or on `dispose`. */
  caughtUp(): Promise<void>;
  /** An id that is not among the graph's Dags is ignored. */
  showDag(id: string): void;
  resumeEvaluating(): void;
  /** If they differ from the present ones, the text becomes another version, and is evaluated again. */
  setSurroundings(surroundings: Surroundings): void;
  /** The present text as the engine gets it. A run's tasks are loaded from the same files. */
  projectRequest(): EngineRequest;
  /** Stops the engine. Nothing is evaluated or edited afterwards. */
  dispose(): void;
}

/** What the rest of the workspace may do besides. */
export interface OwnedEvaluator extends Evaluator {
  /** Takes an evaluation of the present text as the graph. */
  publish(evaluation: Evaluation): void;
}

/** A worker with warm caches is worth this wait, or a few of its usual runs, before a spare takes over. */
const LEAST_PATIENCE_MS = 400;
/** With this many Dags, the whole project waits until the glance has been painted. */
const MANY_DAGS = 10;
const PAINT_MS = 40;

type Files = Map<string, string>;

/** What the engine is asked for. One of each kind is under way at most. */
interface Job {
  files: Files;
  first: string | undefined;
  controller: AbortController;
  followsGlance: boolean;
  isOverdue: boolean;
}

/** Whether two versions differ in more than the text of one file. */
function differBeside(path: string | undefined, a: Files, b: Files): boolean {
  return a.size !== b.size || [...a].some(([each, text]) => each !== path && b.get(each) !== text);
}

export function createEvaluator(
  { documents, withPackages, setPackages }: Documents,
  { engine, conditions = { now: Date.now(), seed: 1 }, onDemand = false, paused = false }: EvaluatorOptions,
): OwnedEvaluator {
  const graph = createStore(() => NO_GRAPH);
  const status = createStore<EvaluatorStatus>(() => ({ paused, waitingFor: undefined, reading: undefined }));
  const waiting: (() => void)[] = [];
  const jobs: { glance?: Job; whole?: Job } = {};
  const usualMs = { glance: 0, whole: 0 };
  let glanced: Files | undefined;
  let isStarting = false;
  let painting: ReturnType<typeof setTimeout> | undefined;
  let disposed = false;
  let surroundings: Surroundings = {};

  const isPresent = (files: Map<string, string> | undefined): boolean => files === documents.getState().files;
  const isCurrent = (): boolean => isPresent(graph.getState().evaluated);

  function projectRequest(): EngineRequest {
    const { files, entry, active } = documents.getState();
    const first = graph.getState().dag?.entry ?? active;
    return { files: withPackages(files), entry, first, conditions: { ...conditions, ...surroundings } };
  }

  function publish(evaluation: Evaluation): void {
    const { files, active } = documents.getState();
    graph.setState((before) => ({ ...graphAfter(before, evaluation, active), evaluated: files }));
    setStatus({ reading: undefined });
    for (const resolve of waiting.splice(0)) resolve();
  }

  function setStatus(next: Partial<EvaluatorStatus>): void {
    if (!dequal(status.getState(), { ...status.getState(), ...next })) status.setState(next);
  }

  /**
   * `ask` calls `onProgress` to say that the engine is not stuck. An answer about the present text goes to `take` at
   * once, since after any `await` the text may be another.
   */
  async function run<Answer>(
    kind: keyof typeof jobs,
    { first }: EngineRequest,
    ask: (job: Job, onProgress: () => void) => Promise<Answer>,
    isUsual: (answer: Answer) => boolean,
    take: (answer: Answer) => void,
  ): Promise<void> {
    const { files } = documents.getState();
    const job = {
      files,
      first,
      followsGlance: glanced === files,
      controller: new AbortController(),
      isOverdue: false,
    };
    let started = 0;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const onOverdue = (): void => {
      job.isOverdue = true;
      setStatus({ waitingFor: "code" });
      if (!isPresent(job.files)) void evaluate();
      else if (!onDemand) engine.prepare?.();
    };
    const onProgress = (): void => {
      [started, job.isOverdue] = [performance.now(), false];
      clearTimeout(timer);
      timer = setTimeout(onOverdue, Math.max(LEAST_PATIENCE_MS, 3 * usualMs[kind]));
    };
    jobs[kind] = job;
    onProgress();
    const answer = await ask(job, onProgress);
    clearTimeout(timer);
    jobs[kind] = undefined;
    if (isUsual(answer)) usualMs[kind] = performance.now() - started;
    if (!jobs.whole) setStatus({ waitingFor: undefined });
    if (isPresent(job.files) && !disposed && !isCurrent()) take(answer);
    else void evaluate();
  }

  function wantsGlance({ entry, first }: EngineRequest): boolean {
    if (!engine.glance || onDemand || entry !== undefined || first === undefined) return false;
    const { evaluated, dag, dags, evaluation } = graph.getState();
    if (!evaluated) return documents.getState().files.size > 1;
    const isOther = (path: string): boolean => path !== first;
    return (
      Boolean(dag) && (dags.some((each) => isOther(each.entry)) || evaluation.failedEntries.some(isOther))
    );
  }

  function showGlance(dags: DagGraph[]): void {
    glanced = documents.getState().files;
    const before = graph.getState();
    graph.setState(graphAfterGlance(before, dags), true);
    if (waiting.length > 0 || before.dags.length < MANY_DAGS) void evaluate();
    else painting = setTimeout(evaluate, PAINT_MS);
  }

  function glance(request: EngineRequest): Promise<void> {
    const ask = ({ controller }: Job) => engine.glance!(request, controller.signal);
    return run("glance", request, ask, (found) => found.length > 0, showGlance);
  }

  function evaluateWhole(request: EngineRequest): Promise<void> {
    const ask = ({ files, controller }: Job, onProgress: () => void): Promise<Evaluation> => {
      const goesOn = (reading: Reading): boolean => {
        onProgress();
        const isWanted = isPresent(files) && !isCurrent();
        if (isWanted) setStatus({ reading, waitingFor: undefined });
        return isWanted;
      };
      return engine.evaluate(request, controller.signal, onDemand ? undefined : goesOn);
    };
    return run("whole", request, ask, ({ failedEntries }) => failedEntries.length === 0, publish);
  }

  /**
   * Gives up on older text that is slow. If only the shown entry has changed, and has been glanced at, it is another
   * that is slow. That one is left to finish or reach its limit, or else it would start again at every keystroke.
   */
  function dropOverdue(): void {
    const { files } = documents.getState();
    for (const job of [jobs.glance, jobs.whole]) {
      if (!job?.isOverdue || job.files === files) continue;
      if (job === jobs.glance || !job.followsGlance || differBeside(job.first, job.files, files))
        job.controller.abort();
    }
  }

  /** Takes the next step towards a graph of the present text, unless one is under way. */
  async function evaluate(): Promise<void> {
    clearTimeout(painting);
    dropOverdue();
    if (isStarting || jobs.glance || jobs.whole?.isOverdue === false) return;
    if (disposed || isCurrent() || status.getState().paused) return;
    const request = projectRequest();
    const starting = engine.startFor?.(request);
    if (starting) {
      isStarting = true;
      setStatus({ waitingFor: "engine" });
      await starting.finally(() => {
        isStarting = false;
        setStatus({ waitingFor: undefined });
      });
      return evaluate();
    }
    if (!isPresent(glanced) && wantsGlance(request)) return glance(request);
    if (!jobs.whole) return evaluateWhole(request);
  }

  documents.subscribe((now, before) => {
    if (now.opened !== before.opened) {
      graph.setState(NO_GRAPH);
      setStatus({ reading: undefined });
    }
    // Deferred, so that a step of several changes runs once, and a proved edit not at all.
    if (!onDemand && (now.files !== before.files || now.opened !== before.opened)) queueMicrotask(evaluate);
  });

  return {
    graph,
    status,
    isCurrent,
    projectRequest,
    publish,
    async caughtUp() {
      if (isCurrent() || disposed) return;
      const published = new Promise<void>((resolve) => waiting.push(resolve));
      if (isPresent(glanced)) void evaluate();
      await Promise.all([published, onDemand && evaluate()]);
    },
    showDag(id) {
      const { dags, evaluation } = graph.getState();
      const dag = dags.find((each) => each.id === id);
      if (dag) graph.setState({ dag, fault: faultOf(evaluation, dag) });
    },
    setSurroundings(next) {
      if (dequal(next, surroundings)) return;
      surroundings = next;
      setPackages({ code: documents.getState().packages.code });
    },
    resumeEvaluating() {
      status.setState({ paused: false });
      void evaluate();
    },
    dispose() {
      disposed = true;
      status.setState({ paused: true });
      for (const job of Object.values(jobs)) job?.controller.abort();
      engine.dispose();
      for (const resolve of waiting.splice(0)) resolve();
    },
  };
}
