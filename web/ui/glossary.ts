// Airflow's words, a line each. Tooltips, lessons and the glossary page all read these.

export const GLOSSARY = {
  "API server": "Serves the UI and the REST API, and reads and writes the database on behalf of tasks.",
  Asset: "A name for some data. Tasks announce updates to it, and Dags can be scheduled on those.",
  backfill: "Creates a Dag's runs for a range of past dates, on request, whether or not it catches up.",
  branch: "A task that chooses which of the tasks after it run. The others are skipped.",
  broker: "Celery's message queue, such as Redis or RabbitMQ. Tasks wait in it until a worker takes them.",
  bundle: "The Dags and handlers that one TypeScript program serves, packed into one file to deploy.",
  catchup: "Whether a Dag gets a run for every tick of its schedule that it has missed.",
  Clear: "Empties a Task Instance's state, so that it runs again.",
  Connection: "The address and credentials of an outside system, kept under an id and out of the code.",
  context: "What Airflow tells a running task about itself, such as its run, its dates and its try number.",
  cron: "A schedule in five fields: minute, hour, day, month and weekday. 0 6 * * 1 is Mondays at 06:00.",
  Dag: "A workflow: tasks, the edges between them, and a schedule. Edges never form a loop.",
  "Dag folder": "Where Dag files are deployed, for the Dag processor to find.",
  "Dag processor": "Runs each Dag file to learn its graph, and stores that in the database.",
  "Dag Run": "One execution of a Dag, with a Task Instance for each of its tasks.",
  "data edge": "Makes a task wait for another, and hands it that task's result.",
  "data interval":
    "The stretch of time whose data a run works on. By default, a cron schedule gives it no length.",
  deferral: "A task hands its wait to the triggerer and frees its worker, until what it waits for happens.",
  downstream: "After a task, following the edges.",
  executor: "The part of the scheduler that gets queued tasks to workers: Local, Celery or Kubernetes.",
  handler: "The function that does a task's work.",
  hook: "A Python client for an outside system, which takes its address and credentials from a Connection.",
  idempotent: "Leaves the same result however often it runs, so that a retry, a Clear or a backfill is safe.",
  leaf: "A task with nothing downstream. The leaves decide whether a Dag Run succeeds.",
  "logical date": "The moment that a Dag Run stands for, however late it actually runs.",
  "mapped task": "A task that becomes one Task Instance for each item of a list, during the run.",
  "Mark as": "Sets a Task Instance's state by hand, without running it.",
  "metadata database":
    "Holds Dags, Dag Runs, Task Instances, XComs, Variables and Connections, but not logs.",
  operator: "A ready-made kind of task, set up with options in place of a handler.",
  "order edge": "Makes a task wait for another, and hands it nothing.",
  param: "A value that a Dag declares with a default, and that whoever triggers a run can change.",
  pool: "A number of slots, shared by all Dags, that limits how many of its tasks run at once.",
  provider: "A Python package that adds the operators, sensors and hooks for one system, such as Postgres.",
  queue: "A name on a task that decides which workers may run it.",
  race: "An outcome that depends on which of two tasks happens to be quicker.",
  retry: "Another try of a task that failed. It starts from the beginning, after the retry delay.",
  scenario:
    "Dagwright's word for all that surrounds a run: the time, Variables, workers and what goes wrong.",
  scheduler: "Creates Dag Runs when they are due, and queues each task once it may run.",
  sensor: "A task that only waits for something to happen.",
  stub: "A task that a Python Dag declares, and whose handler is written in another language.",
  supervisor: "Starts one task's process on a worker, and passes its requests on to the API server.",
  task: "One step of a Dag.",
  "task group": "A box round related tasks. It prefixes their ids, and edges can join it as a whole.",
  "Task Instance": "One task in one Dag Run. It has a state, and a log for each try.",
  "task process": "The process in which one try of a task runs. It talks only to its supervisor.",
  TaskFlow: "Writing Python tasks as functions under @task. Passing one's result to another makes the edge.",
  template: "Text with Jinja's {{ … }} in a Python task's arguments, filled in just before the task runs.",
  timetable: "What lies behind a schedule: it decides when each run is due, and its data interval.",
  "trigger rule": "What a task requires of its direct upstream tasks. By default, that all succeed.",
  triggerer: "Waits on behalf of deferred tasks, many at once, so that they hold no worker.",
  try: "One attempt at a Task Instance, with a log of its own.",
  UI: "Airflow's web pages, where you watch runs, read logs, and trigger, pause or clear.",
  upstream: "Before a task, against the direction of the edges.",
  Variable: "A named setting that Airflow stores, which can change without a deploy.",
  worker: "Where tasks run: a process beside the scheduler, another machine, or a pod.",
  XCom: "A small value that one task stores in the database for others to read, such as its result.",
} as const;

export type Term = keyof typeof GLOSSARY;

const BY_SPELLING = new Map(Object.entries(GLOSSARY).map(([term, line]) => [term.toLowerCase(), line]));

/** The line for a term as prose spells it: in any case, and in the plural too. */
export function explain(words: string): string | undefined {
  const spelling = words.toLowerCase();
  return BY_SPELLING.get(spelling) ?? BY_SPELLING.get(spelling.replace(/s$/, ""));
}
