// Has the engine run the text. One evaluation is under way at a time, and only that of the newest text is used.

import { dequal } from "dequal";
import { createStore } from "zustand/vanilla";
import type { Evaluation } from "../graph/graph.ts";
import type { Documents } from "./documents.ts";
import type { Engine, EngineRequest, Surroundings } from "./engine.ts";
import { faultOf, type GraphState, graphAfter, NO_GRAPH } from "./graph.ts";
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

export function createEvaluator(
  { documents, withPackages, setPackages }: Documents,
  { engine, conditions = { now: Date.now(), seed: 1 }, onDemand = false, paused = false }: EvaluatorOptions,
): OwnedEvaluator {
  const graph = createStore(() => NO_GRAPH);
  const status = createStore<EvaluatorStatus>(() => ({ paused, waitingFor: undefined }));
  const waiting: (() => void)[] = [];
  let running: { files: Map<string, string>; controller: AbortController; overdue: boolean } | undefined;
  let usualMs = 0;
  let disposed = false;
  let surroundings: Surroundings = {};

  const isPresent = (files: Map<string, string> | undefined): boolean => files === documents.getState().files;
  const isCurrent = (): boolean => isPresent(graph.getState().evaluated);

  function projectRequest(): EngineRequest {
    const { files, entry } = documents.getState();
    return { files: withPackages(files), entry, conditions: { ...conditions, ...surroundings } };
  }

  function publish(evaluation: Evaluation): void {
    const { files, active } = documents.getState();
    graph.setState((before) => ({ ...graphAfter(before, evaluation, active), evaluated: files }));
    for (const resolve of waiting.splice(0)) resolve();
  }

  function finishRun(): void {
    running = undefined;
    if (status.getState().waitingFor) status.setState({ waitingFor: undefined });
  }

  async function evaluate(): Promise<void> {
    if (running?.overdue && !isPresent(running.files)) running.controller.abort();
    if (running || disposed || isCurrent() || status.getState().paused) return;
    const run = { files: documents.getState().files, controller: new AbortController(), overdue: false };
    running = run;
    const request = projectRequest();
    const starting = engine.startFor?.(request);
    if (starting) {
      status.setState({ waitingFor: "engine" });
      await starting.finally(finishRun);
      return evaluate();
    }
    const started = performance.now();
    const timer = setTimeout(
      () => {
        run.overdue = true;
        status.setState({ waitingFor: "code" });
        if (!isPresent(run.files)) run.controller.abort();
        else if (!onDemand) engine.prepare?.();
      },
      Math.max(LEAST_PATIENCE_MS, 3 * usualMs),
    );
    const evaluation = await engine.evaluate(request, run.controller.signal);
    clearTimeout(timer);
    finishRun();
    if (evaluation.failedEntries.length === 0) usualMs = performance.now() - started;
    if (isPresent(run.files) && !disposed) publish(evaluation);
    else void evaluate();
  }

  documents.subscribe((now, before) => {
    if (now.opened !== before.opened) graph.setState(NO_GRAPH);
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
      running?.controller.abort();
      engine.dispose();
      for (const resolve of waiting.splice(0)) resolve();
    },
  };
}
