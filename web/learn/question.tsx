// A lesson predicts, runs and compares. A puzzle runs, diagnoses and compares.

import { Check, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import type { Lesson } from "../../lessons/lesson.ts";
import { useRun } from "../run/store.ts";
import { useLessonGraph, useRestingSession } from "./lesson-run.ts";
import { keyOf } from "./material.ts";
import { PlayButton } from "./play-button.tsx";
import { type Progress, record } from "./progress.ts";
import { Line, Prose } from "./prose.tsx";
import { StepHeading, useScrollWhen } from "./step.tsx";

interface Props {
  lesson: Lesson;
  progress: Progress;
}

function Choices({
  lesson,
  progress: { guess, compared },
  onChoose,
}: Props & { onChoose?(): void }): ReactNode {
  const { choices, answer } = lesson.question;
  return (
    <fieldset className="choices" aria-label="Your answer" disabled={compared}>
      {Object.entries(choices).map(([value, label]) => (
        <label
          key={value}
          data-right={compared && (value === answer || value === guess) ? value === answer : undefined}
        >
          <input
            type="radio"
            name="guess"
            checked={value === guess}
            onChange={() => {
              onChoose?.();
              record(keyOf(lesson), { guess: value });
            }}
          />
          <Line>{label}</Line>
          {compared && value === answer && <Check className="tone-done" />}
          {compared && value === guess && value !== answer && <X className="tone-error" />}
        </label>
      ))}
    </fieldset>
  );
}

function Prediction({ lesson, progress }: Props): ReactNode {
  const { guess, compared } = progress;
  const key = keyOf(lesson);
  const ended = useRestingSession(useLessonGraph(lesson));
  // The Run button of the top bar does as well as the one here, but only after the choice:
  // arrow keys pick each choice that they pass.
  const [runBefore, setRunBefore] = useState(useRun.getState().session);
  const isAnswered = guess !== undefined && ended !== undefined && ended !== runBefore;
  useEffect(() => {
    if (isAnswered) record(key, { compared: true });
  }, [isAnswered, key]);
  return (
    <section>
      <StepHeading number={1}>Predict</StepHeading>
      <Prose>{lesson.text.ask}</Prose>
      <Choices lesson={lesson} progress={progress} onChoose={() => setRunBefore(useRun.getState().session)} />
      <PlayButton
        material={lesson}
        primary={!compared && guess !== undefined}
        onPlayed={() => record(key, { compared: true })}
      >
        {compared ? "Play again" : guess === undefined ? "Just show me" : "Find out"}
      </PlayButton>
    </section>
  );
}

function Diagnosis({ lesson, progress }: Props): ReactNode {
  const { guess, compared } = progress;
  const hasSession = useRun(({ session }) => session !== undefined);
  return (
    <section>
      <PlayButton material={lesson} primary={!hasSession && !compared}>
        Show what happened
      </PlayButton>
      {(hasSession || guess !== undefined) && (
        <>
          <StepHeading number={1}>Diagnose</StepHeading>
          <Prose>{lesson.text.ask}</Prose>
          <Choices lesson={lesson} progress={progress} />
          {!compared && (
            <div className="row">
              <button
                type="button"
                className="button primary"
                disabled={guess === undefined}
                onClick={() => record(keyOf(lesson), { compared: true })}
              >
                Check my answer
              </button>
            </div>
          )}
        </>
      )}
    </section>
  );
}

export function Question(props: Props): ReactNode {
  const { lesson, progress } = props;
  const { guess, compared = false } = progress;
  const comparison = useScrollWhen(compared, "start");
  const isRight = guess === lesson.question.answer;
  return (
    <>
      {lesson.isPuzzle ? <Diagnosis {...props} /> : <Prediction {...props} />}
      {compared && (
        <section ref={comparison}>
          <StepHeading number={2}>Compare</StepHeading>
          {guess !== undefined && (
            <p role="status" className={`verdict tone-${isRight ? "done" : "warning"}`}>
              {isRight ? "You were right." : "Not quite."}
            </p>
          )}
          <Prose>{lesson.text.compare}</Prose>
        </section>
      )}
    </>
  );
}
