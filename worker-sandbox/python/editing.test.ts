import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { intentSchema } from "../../core/edits/intent.ts";
import { whyUnsupported } from "../../core/edits/support.ts";
import { edgeList } from "../testing/evaluate-source.ts";
import { edit, evaluate, inDag } from "./testing/python.ts";

const NAMED = 'a = add("a")()\nb = add("b")()\nc = add("c")()\nd = add("d")()\n';
const connect = (from, to, input) => ({ op: "connect", from, to, input });
const disconnect = (from, to, input) => ({ op: "disconnect", from, to, input });

async function expectEdit(before, intent, after) {
  const outcome = await edit(inDag(before), intent);
  expect(outcome.ok ? outcome.text : outcome.message).toBe(inDag(after));
}

describe("removing an order edge", () => {
  test.each([
    ["a >> b >> c >> d", "b c", "a >> b\nc >> d"],
    ["a >> b >> c  # why", "a b", "b >> c  # why"],
    ["a >> b\nc >> d", "a b", "c >> d"],
    ["c << b << a", "a b", "c << b"],
    ["a >> [b, c]", "a b", "a >> [c]"],
    ["[a, b] >> c >> d", "b c", "[a] >> c >> d"],
    ["a >> [b, c] >> d", "a b", "a >> [c]\n[b, c] >> d"],
    ["a >> [b, c] >> d", "c d", "a >> [b, c]\n[b] >> d"],
    ['a >> Label("x") >> b >> c', "a b", "b >> c"],
    ["chain(a, b, c, d)", "b c", "chain(a, b)\nchain(c, d)"],
    ["chain([a, b], [c, d])", "a c", "b >> d"],
    ["cross_downstream([a, b], [c, d])", "a c", "a >> [d]\nb >> [c, d]"],
    ["a.set_downstream([b, c])", "a c", "a.set_downstream([b])"],
    ["a >> b\nc >> a >> b", "a b", "c >> a"],
    [
      "(\n    a\n    >> b  # why\n    >> c\n    >> d\n)",
      "b c",
      "# why\n(\n    a\n    >> b\n)\n(\n    c\n    >> d\n)",
    ],
    ['a >> add("e")() >> b', "a e", 'add("e")() >> b'],
    ['a >> [b, add("e")()]', "a e", 'a >> [b]\nadd("e")()'],
    ["x = a >> b >> c", "b c", "a >> b\nx = c"],
  ])("%s, without %s", (before, pair, after) =>
    expectEdit(NAMED + before, disconnect(...pair.split(" ")), NAMED + after),
  );

  test("one of a loop's edges goes alone, unless all are meant", async () => {
    const source = inDag('a = add("a")()\nfor id in "xyz":\n    a >> add(id)()');
    const { evaluation } = await edit(source, disconnect("a", "y"));
    expect(evaluation.dags[0].edges.map(({ to }) => to)).toEqual(["x", "z"]);
    expect((await edit(source, { ...disconnect("a", "y"), all: true })).evaluation.dags[0].edges).toEqual([]);
  });
});

describe("adding an order edge", () => {
  test.each([
    [`${NAMED}a >> b`, "c d", `${NAMED}a >> b\nc >> d`],
    [
      '@task\ndef f(): ...\nf()\nadd("b")(add("a")())',
      "f a",
      '@task\ndef f(): ...\nf_task = f()\na = add("a")()\nadd("b")(a)\nf_task >> a',
    ],
    [
      'a = add("a")()\nwith TaskGroup("g"):\n    add("b")()',
      "a g",
      'a = add("a")()\nwith TaskGroup("g") as g:\n    add("b")()\n\na >> g',
    ],
    [
      'for id in "xy":\n    add(id)()',
      "x y",
      'for id in "xy":\n    add(id)()\n\ndag.get_task("x") >> dag.get_task("y")',
    ],
  ])("%s, with %s", (before, pair, after) => expectEdit(before, connect(...pair.split(" ")), after));

  test("a cycle is refused", async () => {
    expect(await edit(inDag(`${NAMED}a >> b >> c`), connect("c", "a"))).toMatchObject({ code: "cycle" });
  });

  test("in a file with a BOM, CRLF and tabs, adding and removing an edge gives the bytes back", async () => {
    const source = `\uFEFF${inDag(`${NAMED}a >> b  # 😀`).replaceAll("    ", "\t").replaceAll("\n", "\r\n")}`;
    const { text } = await edit(source, connect("c", "d"));
    expect(text).toBe(`${source}\tc >> d\r\n`);
    expect((await edit(text, disconnect("c", "d"))).text).toBe(source);
  });
});

test.each([
  { op: "group", id: "g", members: ["b", "c"] },
  { op: "remove-task", id: "b", join: true },
  { op: "duplicate-task", id: "b", to: "e" },
  { op: "set-option", task: "b", name: "retryDelay", value: 60 },
])("$op gives the same file with a BOM, CRLF and tabs", async (intent) => {
  const saved = (text) => `\uFEFF${text.replaceAll("    ", "\t").replaceAll("\n", "\r\n")}`;
  const source = inDag(
    'a = add("a")("😀")\n\n# Größe\nb = EmptyOperator(\n    task_id="b",\n)\nc = add("c")()\na >> b >> c',
  );
  const clean = await edit(source, intent);
  expect(clean.text).not.toBe(source);
  expect((await edit(saved(source), intent)).text).toBe(saved(clean.text));
});

describe("data edges", () => {
  const F = (parameters, body = "...") => `@task\ndef f(${parameters}): ${body}\n`;

  test.each([
    [`${NAMED}${F("n")}f(1)`, connect("a", "f", "n"), `${NAMED}${F("n")}f(a)`],
    [`${NAMED}${F("n, m=2")}f(a)`, connect("b", "f", "k"), `${NAMED}${F("n, k, m=2")}f(a, k=b)`],
    [
      `${F("")}f()\n# first\ne = EmptyOperator(task_id="e")`,
      connect("e", "f", "n"),
      `${F("n")}# first\ne = EmptyOperator(task_id="e")\nf(n=e.output)`,
    ],
    [
      `${NAMED}${F("", "pass")}f()\nf()`,
      connect("a", "f__1", "n"),
      `${NAMED}${F("n=None", "pass")}f()\nf(n=a)`,
    ],
    [`${NAMED}${F("n")}f(add("e")())`, connect("a", "f", "n"), `${NAMED}${F("n")}add("e")()\nf(a)`],
    [`${NAMED}${F("n, m")}f(a, b)`, disconnect("a", "f", "n"), `${NAMED}${F("m")}f(b)`],
    [`${NAMED}${F("n, m", "n")}f(a, b)`, disconnect("a", "f", "n"), `${NAMED}${F("n, m", "n")}f(m=b)`],
    [`${NAMED}add("e")(\n    x=a,\n    y=b,\n)`, disconnect("a", "e", "x"), `${NAMED}add("e")(\n    y=b,\n)`],
    [`${NAMED}add("e")([a, b])`, disconnect("b", "e", "x[1]"), `${NAMED}add("e")([a])`],
    [
      `${NAMED}add("e")(a)`,
      { op: "to-order-edge", from: "a", to: "e", input: "x" },
      `${NAMED}e = add("e")()\na >> e`,
    ],
  ])("%s", expectEdit);

  test("an operator with no function takes no new input", async () => {
    const outcome = await edit(inDag(`${NAMED}EmptyOperator(task_id="e")`), connect("a", "e", "n"));
    expect(outcome).toMatchObject({
      ok: false,
      message: expect.stringContaining("Draw an order edge instead"),
    });
  });
});

test("a task is added and renamed", async () => {
  const added = await edit(inDag('a = add("a")()', 'default_args={"retries": 1}'), {
    op: "batch",
    intents: [{ op: "add-task", id: "new_task" }, connect("a", "new_task")],
  });
  const { text } = await edit(added.text, { op: "rename-task", id: "new_task", to: "load" });
  expect(text).toContain(
    "\n\n    @task\n    def load(): ...\n\n    new_task_result = load()\n    a >> new_task_result\n",
  );
});

test("every intent that a menu offers is written, and every other is refused for the menu's reason", async () => {
  const source = inDag(
    '@task\ndef f(x=0): ...\na = add("a")()\nb = f(a)\nc = add("c")()\na >> c\nwith TaskGroup("g"):\n    add("d")()',
  );
  const intents = [
    connect("f", "c"),
    { ...connect("f", "c"), side: "then" },
    disconnect("a", "c"),
    { op: "move-edge", from: "a", to: "c", newFrom: "f" },
    { op: "to-data-edge", from: "a", to: "c", input: "y" },
    { op: "to-order-edge", from: "a", to: "f", input: "x" },
    { op: "set-label", from: "a", to: "c", label: "go" },
    ...["handler", "if", "trigger"].map((kind) => ({ op: "add-task", id: "e", kind })),
    { op: "add-recipe", id: "e", recipe: "http-request" },
    { op: "add-call", id: "e", name: "EmptyOperator" },
    { op: "insert-task", id: "e", from: "a", to: "f", input: "x" },
    { op: "duplicate-task", id: "f", to: "e" },
    { op: "rename-task", id: "f", to: "e" },
    { op: "remove-task", id: "c" },
    { op: "add-input", task: "f", name: "y" },
    { op: "rename-input", task: "f", name: "x", to: "y" },
    { op: "remove-input", task: "f", name: "x" },
    { op: "set-literal", task: "f", name: "x", value: 1 },
    { op: "group", id: "h", members: ["c"] },
    { op: "ungroup", id: "g" },
    { op: "rename-group", id: "g", to: "h" },
    { op: "move-to-group", id: "c", group: "g" },
    { op: "set-option", task: "f", name: "retries", value: 2 },
    { op: "new-dag", id: "other" },
    { op: "rename-dag", to: "other" },
  ];
  const ops = intentSchema.options.map(({ entries }) => entries.op.literal);
  expect(new Set([...intents.map(({ op }) => op), "batch"])).toEqual(new Set(ops));
  const [dag] = (await evaluate(source)).dags;
  for (const intent of intents) {
    const { ok, message } = await edit(source, intent);
    expect(ok ? undefined : message, intent.op).toBe(whyUnsupported(dag, intent));
  }
});

test("in random files, an order edge is removed exactly, or the edit is refused", async () => {
  const lines = readFileSync(new URL("./recordings/graphs.jsonl", import.meta.url), "utf8").split("\n", 40);
  const declared = ({ declaredEdges }) => edgeList({ edges: declaredEdges });
  let made = 0;
  for (const [index, line] of lines.entries()) {
    const source = inDag(JSON.parse(line).code);
    const [dag] = (await evaluate(source)).dags;
    const edge = dag.declaredEdges.filter(({ kind }) => kind === "order").at(-1 - (index % 2));
    const outcome = edge && (await edit(source, disconnect(edge.from, edge.to)));
    if (!outcome?.ok) continue;
    made++;
    const others = dag.declaredEdges.filter((each) => each !== edge);
    expect(declared((await evaluate(outcome.text)).dags[0])).toEqual(declared({ declaredEdges: others }));
  }
  expect(made).toBeGreaterThan(25);
});

test.each([
  [{ op: "add-task", id: "c" }, ["a b"], ["a", "b", "c"]],
  [{ op: "insert-task", id: "c", from: "a", to: "b" }, ["a c", "c b"], ["a", "b", "c"]],
])("%j changes one Dag of a factory", async (intent, edges, tasks) => {
  const source = `${inDag("pass")}for side in ["north", "south"]:
    with DAG(f"sales_{side}") as dag:
        a = EmptyOperator(task_id="a")
        b = EmptyOperator(task_id="b")
        a >> b
`;
  const { evaluation, message } = await edit(source, intent, "sales_south");
  const shown = (dag) => [
    dag.edges.map(({ from, to }) => `${from} ${to}`).sort(),
    dag.tasks.map(({ id }) => id),
  ];
  expect(evaluation?.dags.slice(1).map(shown), message).toEqual([
    [["a b"], ["a", "b"]],
    [edges, tasks],
  ]);
});
