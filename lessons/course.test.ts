import { describe, expect, test } from "vitest";
import { chapters, lessons } from "./course.ts";
import { isMet } from "./goal.ts";
import { Graph, Run } from "./outcome.ts";
import { play } from "./testing/play.ts";
import { warningsOf } from "./testing/warnings.ts";

const variants = lessons.flatMap((lesson) => [
  [lesson.id, lesson],
  ...(lesson.twin ? [[`${lesson.id} in Python`, lesson.twin]] : []),
]);

const unmet = ({ goals }, { graph, scenario, run }) =>
  goals.filter((goal) => !isMet(goal, graph, scenario, run)).map(({ text }) => text);

test("lessons have distinct ids, and chapters have titles", () => {
  expect(new Set(lessons.map(({ id }) => id)).size).toBe(lessons.length);
  expect(chapters.filter(({ title }) => !title)).toEqual([]);
});

describe.each(variants)("%s", (_name, lesson) => {
  const { question, setup, solution } = lesson;

  test("the start misses the goal, and does what the answer says", async () => {
    const played = await play(lesson.start, lesson.scenario, setup.dag);
    expect(unmet(lesson, played)).not.toEqual([]);
    if (setup.pauseAt !== undefined) {
      played.session.seek(0);
      await played.session.play({ untilTime: played.session.events[0].at + setup.pauseAt * 1000 });
    }
    const observed = question.onGraph ? question.onGraph(played.graph) : question.onRun(played.run);
    expect(String(observed)).toBe(question.answer);
    expect(Object.keys(question.choices)).toContain(question.answer);
  });

  test("the solution meets the goal, with no warning", async () => {
    const played = await play(solution.files, solution.scenario, setup.dag);
    const { evaluation } = played.graph;
    expect(warningsOf(solution.files, evaluation, JSON.stringify(lesson.text))).toEqual([]);
    expect(unmet(lesson, played)).toEqual([]);

    const nothing = { ...evaluation, dags: [], handlers: [] };
    const emptied = { scenario: {}, graph: new Graph(nothing), run: new Run(played.session.view, "another") };
    expect(unmet(lesson, emptied)).not.toEqual([]);
  });
});
