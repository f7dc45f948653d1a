// Dags that start each other for ever, and sensors that wait for each other.

import { type AssetCondition, namesOf } from "../../graph/assets.ts";
import type { DagGraph, Edge, Task } from "../../graph/graph.ts";
import { awaitedDelta, type Link, type LinkEnd } from "../../graph/links.ts";
import { describePath, findCycle, reach, topologyOf } from "../../graph/topology.ts";
import { addUnder } from "../../lists-by-key.ts";
import type { ProjectCheck, SeenProject } from "./project-check.ts";

const MOST_CIRCLES = 10;

interface Arrow extends Pick<Edge, "from" | "to"> {
  link?: Link;
}

/** Circles that share no link, each as its links in order. */
function* circlesIn(arrows: Arrow[]): Iterable<Link[]> {
  const tasks = Array.from(new Set(arrows.flatMap(({ from, to }) => [from, to])), (id) => ({ id }) as Task);
  let edges = arrows;
  for (let count = 0; count < MOST_CIRCLES; count++) {
    const circle: Arrow[] | undefined = findCycle({ tasks, edges: edges as Edge[] });
    if (!circle) return;
    const used = new Set(circle.filter(({ link }) => link));
    yield Array.from(used, ({ link }) => link!);
    edges = edges.filter((arrow) => !used.has(arrow));
  }
}

const ruleOf = ({ options }: Task): string => `${options.triggerRule ?? "all_success"}`;

function isEnough(condition: AssetCondition, asset: string): boolean {
  if (!("op" in condition)) return namesOf(condition).includes(asset);
  return condition.of[condition.op === "any" ? "some" : "every"]((each) => isEnough(each, asset));
}

/** Whether every run that goes well takes the link. */
function isCertain({ from, to, asset }: Link, dags: Map<string, DagGraph>): boolean {
  const dag = dags.get(from.dag)!;
  const { tasks } = topologyOf(dag);
  const mayNotRun = (task: Task): boolean =>
    Boolean(task.branching || task.mapped) ||
    task.selfSkip === "existing-run" ||
    ruleOf(task) !== "all_success";
  return (
    (asset === undefined || isEnough(dags.get(to.dag)!.assets!, asset)) &&
    ![...reach(dag, [from.task!], "upstream").keys()].some((id) => mayNotRun(tasks.get(id)!))
  );
}

/** What must end before what, within one logical date. A task that needs only some of its upstream waits for none. */
function waits({ links, whole }: SeenProject): Arrow[] {
  const nodeOf = ({ dag, task = "" }: LinkEnd): string => `${dag} ${task}`;
  const taskAt = ({ dag, task }: LinkEnd): Task | undefined => topologyOf(whole.get(dag)!).tasks.get(task!);
  const sensing = links.filter(
    ({ kind, from, to }) =>
      kind === "sensor" && whole.has(from.dag) && whole.has(to.dag) && awaitedDelta(taskAt(to)!) === 0,
  );
  const arrows: Arrow[] = sensing
    .filter(({ to }) => !taskAt(to)!.operator!.arguments.allowed_states)
    .map((link) => ({ from: nodeOf(link.from), to: nodeOf(link.to), link }));

  const sensors = new Map<string, string[]>();
  for (const { to } of sensing) addUnder(sensors, to.dag, to.task!);
  // Only a Dag that both waits and is waited for can be on a circle.
  for (const id of new Set(sensing.map(({ from }) => from.dag))) {
    const dag = whole.get(id)!;
    if (!sensors.has(id) || dag.cyclic) continue;
    for (const task of sensors.get(id)!)
      arrows.push({ from: nodeOf({ dag: id, task }), to: nodeOf({ dag: id }) });
    for (const { from, to } of dag.edges)
      if (/^(?:all|none)_/.test(ruleOf(taskAt({ dag: id, task: to })!)))
        arrows.push({ from: nodeOf({ dag: id, task: from }), to: nodeOf({ dag: id, task: to }) });
  }
  return arrows;
}

export const dagCircle: ProjectCheck = {
  code: "dag-circle",
  *find(project) {
    const { links, dags } = project;
    const starts = links.filter(({ kind, to }) => kind !== "sensor" && dags.has(to.dag));
    for (const circle of circlesIn(starts.map((link) => ({ from: link.from.dag, to: link.to.dag, link })))) {
      const path = describePath([circle[0]!.from.dag, ...circle.map(({ to }) => to.dag)]);
      const isEndless = circle.every((link) => isCertain(link, dags));
      const end = isEndless
        ? "No branch ends it."
        : "It goes round for as long as each start's conditions are met.";
      yield {
        severity: isEndless ? "warning" : "info",
        message: `"${circle[0]!.from.task}" is part of a circle in which each Dag starts the next: ${path}. ${end}`,
        ...project.placeOf(circle[0]!.from),
      };
    }
    for (const circle of circlesIn(waits(project))) {
      const sensors = circle.map(({ to }) => to).reverse();
      const path = describePath([...sensors, sensors[0]!].map(({ dag, task }) => `${dag}.${task}`));
      yield {
        severity: "warning",
        message: `"${sensors[0]!.task}" is part of a circle in which each sensor waits for something that the next holds up: ${path}. None can succeed.`,
        ...project.placeOf(sensors[0]!),
      };
    }
  },
};
