// A shape as Dag source, in the three ways that large Dags are written.

import { groupBy } from "../core/lists-by-key.ts";
import type { Shape } from "./shapes.ts";

export const SOURCE_STYLES = ["loop", "written out", "100 files"] as const;
export type SourceStyle = (typeof SOURCE_STYLES)[number];

/** In every style this is the entry, and it ends with the line that serves. */
export const ENTRY = "dag.ts";

const IMPORT = 'import { Bundle, Dag, Label } from "@apache-airflow/ts-sdk";';
const SERVE = "await new Bundle(dag).serve();\n";

function dagLine(dagId: string): string {
  return `const dag = new Dag("${dagId}", { queue: "typescript" });`;
}

function groupLines({ groups }: Shape): string[] {
  const options = "{ prefixGroupId: false }";
  return groups.map(({ id, parent }) => `const ${id} = ${parent ?? "dag"}.taskGroup("${id}", ${options});`);
}

function incoming<E extends { to: string }>(edges: E[]): Map<string, E[]> {
  return groupBy(edges, (edge) => edge.to);
}

/** For each task, its statements and the names that they use. */
function taskBlocks(shape: Shape): { id: string; lines: string[]; uses: string[] }[] {
  const data = incoming(shape.dataEdges);
  const order = incoming(shape.orderEdges);
  return shape.tasks.map(({ id, group }, index) => {
    const inputs = data.get(id) ?? [];
    const waits = order.get(id) ?? [];
    const names = inputs.map(({ input }) => input);
    const types = names.map((name) => `${name}: number`).join("; ");
    const handler = inputs.length
      ? `({ ${names.join(", ")} }: { ${types} }) => ${names.join(" + ")}`
      : `() => ${index}`;
    const wiring = inputs.length
      ? `{ ${inputs.map(({ input, from }) => `${input}: ${from}`).join(", ")} }`
      : "";
    const lines = [`const ${id} = ${group ?? "dag"}.task("${id}", async ${handler})(${wiring});`];
    for (const { from, label } of waits) {
      lines.push(`${from}.before(${label ? `Label.of("${label}").on(${id})` : id});`);
    }
    return { id, lines, uses: [group ?? "dag", ...[...inputs, ...waits].map(({ from }) => from)] };
  });
}

function writtenOut(shape: Shape, dagId: string): string {
  const lines = taskBlocks(shape).flatMap((block) => block.lines);
  return [IMPORT, "", dagLine(dagId), ...groupLines(shape), "", ...lines, "", SERVE].join("\n");
}

function inFiles(shape: Shape, dagId: string, count: number): Record<string, string> {
  const exported = (line: string): string => line.replace(/^const/, "export const");
  const base = [IMPORT, ...[dagLine(dagId), ...groupLines(shape)].map(exported), ""];
  const files: Record<string, string> = { "base.ts": base.join("\n") };
  const blocks = taskBlocks(shape);
  const size = Math.ceil(blocks.length / count);
  const homeOf = new Map(blocks.map(({ id }, index) => [id, `part${Math.floor(index / size)}`]));
  const parts = [...new Set(homeOf.values())];
  for (const [index, part] of parts.entries()) {
    const own = blocks.slice(index * size, (index + 1) * size);
    const used = [...new Set(own.flatMap((block) => block.uses))];
    const imports = [...incoming(used.map((name) => ({ name, to: homeOf.get(name) ?? "base" })))]
      .filter(([home]) => home !== part)
      .map(([home, names]) => `import { ${names.map(({ name }) => name).join(", ")} } from "./${home}.js";`);
    files[`${part}.ts`] = [
      IMPORT,
      ...imports,
      "",
      ...own.flatMap(({ lines }) => lines.map(exported)),
      "",
    ].join("\n");
  }
  const entry = [
    IMPORT,
    'import { dag } from "./base.js";',
    ...parts.map((part) => `import "./${part}.js";`),
    "",
    SERVE,
  ];
  return { ...files, [ENTRY]: entry.join("\n") };
}

function looped(shape: Shape, dagId: string): Record<string, string> {
  const data = incoming(shape.dataEdges);
  const tasks = shape.tasks.map((task) => ({ ...task, inputs: data.get(task.id) ?? [] }));
  const source = `${IMPORT}
import shape from "./shape.json";

${dagLine(dagId)}
const made = new Map<string | null, any>([[null, dag]]);
for (const { id, parent } of shape.groups) made.set(id, made.get(parent).taskGroup(id, { prefixGroupId: false }));
for (const { id, group, inputs } of shape.tasks) {
  const wiring = Object.fromEntries(inputs.map(({ input, from }) => [input, made.get(from)]));
  made.set(id, made.get(group).task(id, async (args: object) => Object.keys(args).length)(wiring));
}
for (const { from, to, label } of shape.orderEdges) {
  made.get(from).before(label ? Label.of(label).on(made.get(to)) : made.get(to));
}

${SERVE}`;
  return {
    [ENTRY]: source,
    "shape.json": JSON.stringify({ tasks, groups: shape.groups, orderEdges: shape.orderEdges }),
  };
}

export function shapeToFiles(shape: Shape, style: SourceStyle, dagId = "bench"): Record<string, string> {
  if (style === "loop") return looped(shape, dagId);
  return style === "100 files" ? inFiles(shape, dagId, 100) : { [ENTRY]: writtenOut(shape, dagId) };
}
