import { expect, test } from "vitest";
import { evaluateSource, PRELUDE } from "../../worker-sandbox/testing/evaluate-source.ts";
import { diffDags } from "../diff/diff.ts";
import { toDot } from "./dot.ts";
import { toMermaid } from "./mermaid.ts";
import { toSvg } from "./svg.ts";

const dagsOf = async (code) => (await evaluateSource(PRELUDE + code)).dags;
const labelled = (label) => dagsOf(`task("a").before(Label.of(${JSON.stringify(label)}).on(task("b")));`);

const SAMPLE = `const rows = task("read_rows", dag.taskGroup("io"));
  const pick = dag.if(async function end() { return true; }, { rows });
  pick.then(task("__proto__").before(Label.of("ok").on(task("a-b"))));`;

test("Mermaid shows groups, shapes and the three kinds of edge", async () => {
  expect(toMermaid(await dagsOf(SAMPLE))).toBe(`flowchart LR
  subgraph g0["io"]
    direction LR
    t0("io.read_rows")
  end
  t1{{"end"}}
  t2("#95;#95;proto#95;#95;")
  t3("a-b")
  t0 ==>|"rows"| t1
  t2 -->|"ok"| t3
  t1 --o|"then"| t2`);
});

test("DOT nests groups in their Dag, and keeps two Dags' tasks apart", async () => {
  const dot = toDot(await dagsOf(`${SAMPLE} task("end", new Dag("other"));`));
  expect(dot).toContain(
    '    subgraph cluster_d0g0 {\n      label="io";\n      d0t0 [label="io.read_rows"];\n    }',
  );
  expect(dot).toMatch(/d0t0 -> d0t1 \[.*label="rows"\]/);
  expect(dot).toContain('d1t0 [label="end"];');
});

test("SVG has a card for each task and a line for each edge, all within its bounds", async () => {
  const svg = toSvg(await dagsOf(`${SAMPLE} task("z", new Dag("other")); new Dag("empty");`));
  const [width, height] = /viewBox="0 0 (\d+) (\d+)"/.exec(svg).slice(1).map(Number);
  expect(Array.from(svg.matchAll(/data-edge="(\w+)"/g), (match) => match[1]).sort()).toEqual([
    "branch",
    "data",
    "order",
  ]);
  const ids = [];
  let origin = [];
  for (const [, id, x, y] of svg.matchAll(
    /<g (?:data-task-id="(.*?)" )?transform="translate\((\S+) (\S+)\)"/g,
  )) {
    if (id === undefined) origin = [Number(x), Number(y)];
    else ids.push(id);
    if (id)
      expect([origin[0] + Number(x) + 136 < width, origin[1] + Number(y) + 44 < height]).toEqual([
        true,
        true,
      ]);
  }
  expect(ids).toEqual(["io.read_rows", "end", "__proto__", "a-b", "z"]);
  expect(svg).not.toMatch(/NaN|undefined|Infinity/);
});

test.each([
  "</text><script>alert(1)</script>",
  '"] --> x["',
  "a|b `c` **d** _e_",
  "#35; &amp; \\N \\",
  "%%{init: {}}%% direction TB",
  "日本語 😀 $&",
])("the label %s stays text", async (label) => {
  const dags = await labelled(label);
  const character = (_match, code) => String.fromCodePoint(code);

  const [, mermaid] = /^ {2}t0 -->\|"([\p{L}\p{N} #;]*)"\| t1$/mu.exec(toMermaid(dags));
  expect(mermaid.replace(/#(\d+);/g, character)).toBe(label);
  expect(mermaid).not.toContain("direction TB");

  const [, dot] = /, label="((?:[^"\\]|\\["\\])*)"\];$/m.exec(toDot(dags));
  expect(dot.replace(/\\(.)/g, "$1").replaceAll("&amp;", "&")).toBe(label);

  const [, svg] = /text-anchor="middle">((?:[^<&]|&#\d+;)*)<\/text>/.exec(toSvg(dags));
  expect(svg.replace(/&#(\d+);/g, character)).toBe(label);
});

test("line breaks and control characters cannot break a diagram or drive a terminal", async () => {
  const dags = await labelled("a\nb\u001b[2J\u0000\ud800");
  for (const draw of [toSvg, toMermaid, toDot]) {
    expect(draw(dags).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cs}]/u);
    expect(draw(dags)).toContain("a b");
  }
});

test("a picture does not show a literal that looks secret", async () => {
  const { dags } = await evaluateSource(
    `${PRELUDE}dag.task("a", async (_) => 1)({ password: "hunter2", unit: "kg" });`,
  );
  const svg = toSvg(dags);
  expect(svg).toContain("password ***");
  expect(svg).toContain("kg");
  expect(svg).not.toContain("hunter2");
});

const inGroup = async (code) =>
  dagsOf(`const g = dag.taskGroup("g"), a = task("a", g), b = task("b", g), c = task("c"); ${code}`);
const compared = async (before, after) => ({
  id: "d",
  ...diffDags(await inGroup(before), await inGroup(after))[0].merged,
});

test("every format tells a removed edge and an added one by a sign", async () => {
  const picture = await compared("a.before(b);", "a.before(c);");
  expect(toDot([picture])).toMatch(/t0 -> t2 .*label="\+".*\n.*t0 -> t1 .*label="−".*dashed/);
  expect(toSvg([picture])).toMatch(
    /data-change="added">.*>\+<\/text>.*\n.*data-change="removed">.*>−<\/text>/,
  );
  expect(toMermaid([picture]).match(/-->\|/g)).toHaveLength(2);
});

test.each([
  ["a.before(b);", "", []],
  ["c.after(a, b);", "c.after(a);", ['data-edge="order" data-change="changed"']],
])("a collapsed group that lost an edge is marked: %s", async (before, after, edges) => {
  const svg = toSvg([await compared(before, after)], { collapsed: new Set(["g"]) });
  expect(svg).toMatch(/data-task-id="g" data-change="changed".*>~ g</);
  expect(svg.match(/data-edge="\w+" data-change="\w+"/g) ?? []).toEqual(edges);
});

test("every format writes out the states of a run", async () => {
  const states = new Map(Object.entries({ "g.a": "success", "g.b": "failed", c: "upstream_failed" }));
  const picture = { ...(await inGroup(""))[0], states };
  expect(toDot([picture])).toContain('label="g.b (failed)"');
  expect(toMermaid([picture])).toContain("#40;failed#41;");
  const svg = toSvg([picture], { collapsed: new Set(["g"]) });
  expect(svg.match(/(?<=>)\w*(?:failed|success)(?=<)/g).sort()).toEqual(["failed", "upstream_failed"]);
});
