import { type DagGraph, type Evaluation, ONLY_IN_OWN_AIRFLOW, type Task } from "../graph/graph.ts";

/**
 * The Dags that the user's own Airflow read, as the sandbox can play them. Task bodies run only there, so a task
 * that `sandboxed` lacks is scripted.
 */
export function playableDags(dags: DagGraph[], sandboxed: Evaluation): DagGraph[] {
  const known = new Map(sandboxed.dags.map((dag) => [dag.id, dag]));
  return dags.map((dag) => {
    const twins = new Map(known.get(dag.id)?.tasks.map((task) => [task.id, task]));
    const playable = (task: Task): Task => {
      if (task.language !== "python" || task.stub || task.empty) return task;
      const twin = twins.get(task.id);
      const scripted = twin ? (task.scripted ?? twin.scripted) : ONLY_IN_OWN_AIRFLOW;
      return scripted === task.scripted ? task : { ...task, scripted };
    };
    const tasks = dag.tasks.map(playable);
    return tasks.every((task, at) => task === dag.tasks[at]) ? dag : { ...dag, tasks };
  });
}

/** Where Python tasks run for real, an operator that the sandbox cannot run needs no script. A stub of another language still does. */
export function liveDag(dag: DagGraph): DagGraph {
  const tasks = dag.tasks.map((task) =>
    task.language === "python" ? { ...task, scripted: undefined } : task,
  );
  return { ...dag, tasks };
}
