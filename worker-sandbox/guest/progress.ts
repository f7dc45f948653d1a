/** Sent beside a worker's answers: the file that it now runs, or null once that has ended. */
export interface Progress {
  running: string | null;
}

/** The host's patience is for each file, and not for a whole project. A worker sets how its host is told. */
export const progress = { tell(_message: Progress): void {} };
