import { Circle, CircleCheck, CircleX, Play } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { isMet } from "../../lessons/goal.ts";
import type { Lesson } from "../../lessons/lesson.ts";
import { Run } from "../../lessons/outcome.ts";
import { reportFailure } from "../projects/dialogs/pieces.ts";
import { player, useRun, useStaleness } from "../run/store.ts";
import { useScenario } from "../state/scenario.ts";
import { showDag, useGraph } from "../state/workspace.ts";
import { useLessonGraph, useRestingSession } from "./lesson-run.ts";
import { keyOf } from "./material.ts";
import { record } from "./progress.ts";
import { Line } from "./prose.tsx";

const MARKS = {
  met: <CircleCheck className="tone-done" role="img" aria-hidden={false} aria-label="Met" />,
  missed: (
    <CircleX className="tone-warning" role="img" aria-hidden={false} aria-label="Not met in this run" />
  ),
  open: <Circle className="muted" role="img" aria-hidden={false} aria-label="Not met yet" />,
};

/** Run plays the Dag on the canvas, which follows the caret, and so may not be the lesson's. */
function HowToCheck({ dagId }: { dagId: string | undefined }): ReactNode {
  const isShown = useGraph(({ dag }) => dag?.id === dagId);
  if (isShown || dagId === undefined)
    return <p className="muted">Press Run, at the top, to check your change.</p>;
  const run = async (): Promise<void> => {
    showDag(dagId);
    await (await player()).restart();
  };
  return (
    <>
      <p className="muted">
        This is checked on a run of <code>{dagId}</code>, and the canvas shows another Dag.
      </p>
      <div className="row">
        <button type="button" className="button" onClick={() => reportFailure(run())}>
          <Play /> Run {dagId}
        </button>
      </div>
    </>
  );
}

/** Checks the graph on the canvas, and the run on show if it is of the present code and has come to rest. */
export function Goals({ lesson, done }: { lesson: Lesson; done: boolean }): ReactNode {
  const graph = useLessonGraph(lesson);
  const session = useRestingSession(graph);
  const { scenario } = useScenario();
  const playing = useRun((state) => state.playing);
  const isStale = useStaleness() !== undefined;
  const run = session && !isStale ? new Run(session.view, graph.dag?.id) : undefined;
  const marks = lesson.goals.map((goal) =>
    done || isMet(goal, graph, scenario, run) ? "met" : run && "onRun" in goal ? "missed" : "open",
  );
  const allMet = marks.every((mark) => mark === "met");
  useEffect(() => {
    if (allMet) record(keyOf(lesson), { done: true });
  }, [allMet, lesson]);
  const needsRun = !done && !run && !playing && lesson.goals.some((goal) => "onRun" in goal);
  return (
    <div className="goals">
      <ul aria-label="Goals" aria-live="polite">
        {lesson.goals.map(({ text }, at) => (
          <li key={text} data-goal={marks[at]}>
            {MARKS[marks[at]!]}
            <Line>{text}</Line>
          </li>
        ))}
      </ul>
      {needsRun && <HowToCheck dagId={graph.dag?.id} />}
    </div>
  );
}
