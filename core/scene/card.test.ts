import { expect, test } from "vitest";
import { sketch } from "../layout/testing/sketch.ts";
import { seededRandom } from "../random.ts";
import { CELL, LARGE_LINE, NAME_SIZE } from "./card.ts";
import { breakName, shortenApart, widestOf } from "./names.ts";
import { buildScene } from "./scene.ts";

const [PLAIN] = sketch("a").tasks;
const cardsOf = (tasks, { taskDefaults, ...style } = {}) =>
  buildScene(
    {
      tasks: tasks.map((task, at) => ({ ...PLAIN, id: `t${at}`, ...task })),
      groups: [],
      edges: [],
      taskDefaults,
    },
    style,
  ).nodes.map(({ card }) => card);
const operator = (type, given = {}) => ({ operator: { type, arguments: given } });

test.each([
  [{}, "handler", ""],
  [operator("@task"), "handler", ""],
  [operator("ExternalTaskSensor"), "sensor", "ExternalTaskSensor"],
  [operator("SqlSensor"), "sensor", "SqlSensor"],
  [operator("GKEPodOperator"), "pod", "GKEPodOperator"],
  [operator("@task.kubernetes"), "pod", "pod · @task.kubernetes"],
  [operator("PodcastOperator"), "operator", "PodcastOperator"],
  [operator("BigQueryInsertJobOperator"), "sql", "SQL · BigQueryInsertJobOperator"],
  [operator("GCSToBigQueryOperator"), "transfer", "GCSToBigQueryOperator"],
  [operator("HttpOperator"), "http", "HttpOperator"],
  [operator("@task.bash"), "bash", "@task.bash"],
  [operator("TriggerDagRunOperator", { trigger_dag_id: "next" }), "trigger", "triggers next"],
  [{ kind: "trigger", ...operator("triggerDagRun", { dagId: "next" }) }, "trigger", "triggers next"],
  [{ kind: "approval", ...operator("approval") }, "approval", "approval"],
  [
    { branching: { by: "short-circuit" }, ...operator("ShortCircuitOperator") },
    "branch",
    "branch · ShortCircuitOperator",
  ],
  [{ mapped: { length: 3 }, ...operator("@task") }, "mapped", ""],
])("%j is of kind %s", (task, kind, caption) => {
  expect(cardsOf([task])[0]).toMatchObject({ kind, caption });
});

test("a card notes what sets its task apart, and not what all share or the Dag gives by default", () => {
  const notes = (options, taskDefaults) =>
    cardsOf(
      options.map((each) => ({ options: each })),
      { taskDefaults },
    ).map((card) => card.notes.join(", "));
  expect(
    notes([
      { retries: 2, pool: "db" },
      { retries: 2, triggerRule: "all_done" },
    ]),
  ).toEqual(["pool db", "all_done"]);
  expect(notes([{ retries: 1 }, { retries: 0, triggerRule: "all_success" }])).toEqual(["1 retry", ""]);
  expect(notes([{ retries: 2 }, { retries: 5 }, { retries: 0 }], { retries: 2 })).toEqual([
    "",
    "5 retries",
    "no retries",
  ]);
  expect(notes([{ retries: 3 }])).toEqual(["3 retries"]);
});

test("a language is named only where a Dag mixes them", () => {
  const captions = (...languages) =>
    cardsOf(languages.map((language) => ({ language }))).map((card) => card.caption);
  expect(captions("python", "python")).toEqual(["", ""]);
  expect(captions("python", "go")).toEqual(["Python", "Go"]);
});

test("an unchanged task's card follows a change to the others", () => {
  const dag = sketch("a > b");
  dag.tasks[0].options = { retries: 2 };
  const notesOfFirst = (tasks) => buildScene({ ...dag, tasks }).nodes[0].card.notes;
  expect(notesOfFirst(dag.tasks)).toEqual(["2 retries"]);
  expect(notesOfFirst([dag.tasks[0], { ...dag.tasks[1], options: { retries: 2 } }])).toEqual([]);
});

test("names break between their words", () => {
  expect(breakName("load_customer_sessions", 2)).toEqual(["load_customer_", "sessions"]);
  expect(breakName("loadCustomerSessions", 3)).toEqual(["load", "Customer", "Sessions"]);
  expect(breakName("extract", 2)).toEqual(["extract"]);
});

test("long names keep the part that differs", () => {
  const [head, tail] = ["wait_for_the_derived_table_of_", "_clients_last_seen_joined_version_one"].map(
    (end) => end.repeat(2),
  );
  const names = ["fenix", "focus", "fenix_beta"].map((app) => head + app + tail);
  const titles = [...shortenApart([...names, "short"], 64).values()];
  expect(titles.map((title) => /of_(\w+?)_clients/.exec(title)[1])).toEqual(["fenix", "focus", "fenix_beta"]);
  expect(Math.max(...titles.map((title) => title.length))).toBeLessThanOrEqual(64);
  expect(cardsOf(names.map((name) => ({ name }))).map((card) => card.title)).toEqual(titles);
});

test("however short the titles, no two names share one", () => {
  const random = seededRandom(1);
  const word = () => ["query", "fenix", "glam", "v1", "v10", "売上", "😀"][Math.floor(random() * 7)];
  for (let round = 0; round < 200; round++) {
    const stem = Array.from({ length: 12 }, word);
    const names = [
      ...new Set(
        Array.from({ length: 12 }, () => stem.map((each) => (random() < 0.15 ? word() : each)).join("_")),
      ),
    ];
    const titles = shortenApart(names, 19);
    expect(new Set(names.map((name) => titles.get(name) ?? name)).size).toBe(names.length);
    expect(titles.size).toBeGreaterThan(names.length / 2);
  }
});

test.each(["full", "slim", "narrow", "narrowest"])(
  "a %s card has room for its whole name in large type",
  (form) => {
    const names = [
      "a",
      "transform",
      "x".repeat(60),
      "売上を集計する_毎日",
      "😀".repeat(20),
      "a_b-c.D__e".repeat(6),
    ];
    for (const { title, largeLines, width, height } of cardsOf(
      names.map((name) => ({ name })),
      { form },
    )) {
      expect(largeLines.join("")).toBe(title);
      expect(widestOf(largeLines) * CELL * NAME_SIZE.large).toBeLessThan(width - 32);
      expect(largeLines.length * LARGE_LINE).toBeLessThan(height);
    }
  },
);

test.each(["LR", "TB"])(
  "a compact card stops growing with its inputs, and keeps each port (%s)",
  (direction) => {
    const withInputs = (length) => ({
      inputs: Array.from({ length }, (_, at) => ({ name: `in${at}`, kind: "literal", value: at })),
    });
    const [few, many] = cardsOf([withInputs(3), withInputs(30)], { direction, form: "slim" });
    expect(many.width).toBeLessThanOrEqual(few.width);
    expect(many.height).toBe(few.height);
    const ports = many.ports.filter(({ name }) => name.startsWith("input:"));
    expect(new Set(ports.map(({ x, y }) => `${x} ${y}`)).size).toBe(30);
    expect(ports.every(({ x, y }) => x <= many.width && y <= many.height)).toBe(true);
  },
);
