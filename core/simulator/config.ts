/** Airflow's default configuration, and the runtime's fixed waits. Times are seconds. */
export const AIRFLOW = {
  parallelism: 32,
  poolSlots: 128,
  maxRetryDelay: 86_400,
  /** How long a supervisor goes between heartbeats, and so how late it hears of a Clear or Mark as. */
  heartbeat: 5,
  heartbeatTimeout: 300,
  /** `killed_task_cleanup_time`: how long past `executionTimeout` the supervisor waits. */
  timeoutGrace: 60,
  sigkillDelay: 5,
  /** The TypeScript runtime exits by itself this long after SIGTERM. */
  abortGrace: 30,
  /** `task_queued_timeout`, and how often a task that passes it is scheduled again before it fails. */
  queuedTimeout: 600,
  requeues: 2,
  workerConcurrency: 16,
  /** `default_queue`: all that a Celery worker takes from, unless it names others. */
  queue: "default",
  /** About how long a supervisor retries one call to the API server, and how long three heartbeats then take. */
  apiRetries: 15,
  failedHeartbeats: 60,
} as const;

/** Bounds that make every simulation end. */
export const BOUNDS = {
  events: 2_000_000,
  runs: 1_000,
  tries: 1_000,
  /** Timers and replies handed to one process. */
  resumes: 20_000,
  /** Seconds that a handler may wait with nothing that could wake it, when no timeout would end it. */
  hang: 3_600,
  /** After this many, polls that would get the same answer are left out. */
  idlePolls: 100,
  listedTries: 100,
  listedRuns: 10_000,
  /** Visits to tasks and edges, over all the cases that the explorer tries. */
  exploration: 2_000_000,
  /** Events in the other orders that are played to find races. A real process counts as `eventsPerProcess`. */
  racesOfDag: 20_000,
  racesInAll: 300_000,
  eventsPerProcess: 100,
  /** Timers beyond the year 9999 never fire. */
  lastMoment: Date.UTC(9999, 11, 31),
} as const;

export const SECOND = 1000;
