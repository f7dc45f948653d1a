/** 0: fine. 1: a Dag that does not load, an error found, a refusal or a failed run. 2: wrong usage. */
export type ExitCode = 0 | 1 | 2;

export interface Result {
  exitCode: ExitCode;
  /** What `--format json` prints. */
  json: unknown;
  /** What any other format prints. */
  text(): string;
  /** For people, beside output that a program may read; JSON carries it in its own way. */
  stderr?: string;
}

export interface Invocation {
  args: (string | undefined)[];
  format: string;
  /** The value of an option that takes one. */
  option(name: string): string | undefined;
  flag(name: string): boolean;
}

export interface Command {
  name: string;
  /** Such as "PATH INTENT"; one in brackets may be left out. */
  args: string;
  summary: string;
  /** The first is the default. */
  formats: string[];
  /** By name. An option with a `value` takes one, and the others are flags. */
  options: Record<string, { value?: string; help: string }>;
  run(invocation: Invocation): Promise<Result>;
}

export class UsageError extends Error {}

export const DAG_OPTION = { dag: { value: "ID", help: "Only this Dag" } };

export const AIRFLOW_OPTION = {
  airflow: {
    value: "URL",
    help: "A running Airflow 3. Set AIRFLOW_TOKEN, or AIRFLOW_USERNAME and AIRFLOW_PASSWORD",
  },
};
