import type { Session } from "../../core/simulator/public/session.ts";
import type { Lesson } from "../../lessons/lesson.ts";
import { Graph } from "../../lessons/outcome.ts";
import { useRun, useSession } from "../run/store.ts";
import { useGraph } from "../state/workspace.ts";

export function useLessonGraph({ setup }: Lesson): Graph {
  const evaluation = useGraph((graph) => graph.evaluation);
  return new Graph(evaluation, setup.dag);
}

/** The simulation on show, if it began with a run of the lesson's Dag and has come to rest. */
export function useRestingSession({ dag }: Graph): Session | undefined {
  const session = useSession();
  const isOver = useRun(({ playing, inputs }) => !playing && inputs?.dag.id === dag?.id);
  return isOver && session?.atRest ? session : undefined;
}
