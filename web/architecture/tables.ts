// The metadata database as tables, under Airflow's names for them and their columns.

import type { Instance } from "../../core/runs/source.ts";
import type { TaskState } from "../../core/runs/states.ts";
import { asText } from "../../core/simulator/public/scenario-reading.ts";
import type { SimEvent, View } from "../../core/simulator/public/session.ts";
import { clockText, dateText, instanceName } from "../run/text.tsx";
import type { TableName } from "./store.ts";

export type TableCell = string | { state: TaskState };

export interface Row {
  key: string;
  /** Worked out only for the rows in sight. */
  cells(): TableCell[];
  instance?: Instance;
}

/** What the tables are read from: a run, or before one, the scenario. */
export type Stored = Pick<View, "runs" | "instances" | "xcoms" | "variables" | "connections">;

interface Table {
  /** The characters that each column needs. Spare room is shared out likewise. */
  columns: Record<string, number>;
  empty: string;
  rows(source: Stored): Row[];
}

const clock = (time: number | null): string => (time === null ? "" : clockText(time));
const allInstances = (source: Stored): Instance[] => source.runs().flatMap((run) => source.instances(run.id));
const xcomKey = (instance: number, key: string): string => `${instance} ${key}`;

export const TABLES: Record<TableName, Table> = {
  dag_run: {
    columns: { id: 3, dag_id: 14, run_id: 24, state: 10, logical_date: 19 },
    empty: "A row appears here for each Dag Run.",
    rows: (source) =>
      source.runs().map(({ id, dagId, runId, state, logicalDate }) => ({
        key: `${id}`,
        cells: () => [
          `${id + 1}`,
          dagId,
          runId,
          { state },
          logicalDate === null ? "" : dateText(logicalDate),
        ],
      })),
  },
  task_instance: {
    columns: { run: 3, task_id: 15, state: 18, try_number: 10, start_date: 9, end_date: 9 },
    empty: "A Dag Run brings a row for each of its tasks.",
    rows: (source) =>
      allInstances(source).map((row) => ({
        key: `${row.id}`,
        instance: row,
        cells: () => [
          `${row.run + 1}`,
          instanceName(row),
          { state: row.state },
          `${row.tryNumber}`,
          clock(row.startDate),
          clock(row.endDate),
        ],
      })),
  },
  xcom: {
    columns: { run: 3, task_id: 14, key: 12, value: 24 },
    empty: "What a task returns is stored here, for the tasks after it.",
    rows: (source) =>
      allInstances(source).flatMap((row) =>
        source.xcoms(row.id).map(({ key, value }) => ({
          key: xcomKey(row.id, key),
          instance: row,
          cells: () => [`${row.run + 1}`, instanceName(row), key, JSON.stringify(value)],
        })),
      ),
  },
  variable: {
    columns: { key: 14, val: 24 },
    empty: "There are no Variables.",
    rows: (source) => source.variables().map(([key, { value }]) => ({ key, cells: () => [key, value] })),
  },
  connection: {
    columns: { conn_id: 12, conn_type: 10, host: 18, port: 5, login: 8, password: 9 },
    empty: "There are no Connections.",
    rows: (source) =>
      source.connections().map(([key, { type = "generic", host, port, login, password }]) => ({
        key,
        cells: () => [key, type, host ?? "", asText(port ?? ""), login ?? "", password ? "***" : ""],
      })),
  },
};

export interface Touch {
  table: TableName;
  key: string;
  how: "changed" | "read";
}

function requestTouch(event: SimEvent, view: View): Touch | undefined {
  if (event.type !== "message" || event.to !== "supervisor") return undefined;
  const [, request] = event.frame;
  if (request.type === "GetVariable") return { table: "variable", key: request.key, how: "read" };
  if (request.type === "GetConnection") return { table: "connection", key: request.conn_id, how: "read" };
  if (request.type === "PutVariable" || request.type === "DeleteVariable")
    return { table: "variable", key: request.key, how: "changed" };
  if (request.type !== "GetXCom") return undefined;
  const run = view.runs().find(({ dagId, runId }) => dagId === request.dag_id && runId === request.run_id);
  const rows = run ? view.instances(run.id, request.task_id) : [];
  const owner = rows.find(({ mapIndex }) => mapIndex === (request.map_index ?? -1));
  return owner && { table: "xcom", key: xcomKey(owner.id, request.key), how: "read" };
}

function touchOf(event: SimEvent, before: SimEvent | undefined, view: View): Touch | undefined {
  const changed = (table: TableName, key: string): Touch => ({ table, key, how: "changed" });
  if (event.type === "run-state") return changed("dag_run", `${event.row.id}`);
  if (event.type === "task-state") return changed("task_instance", `${event.instance}`);
  if (event.type === "xcom") return changed("xcom", xcomKey(event.instance, event.key));
  if (event.type === "action") {
    if (event.action.op === "set-variable") return changed("variable", event.action.key);
    return event.action.op === "set-connection" ? changed("connection", event.action.id) : undefined;
  }
  if (event.type !== "message") return undefined;
  // A reply comes straight after its request, and only by then has a write been made.
  if (event.to === "task") return before && requestTouch(before, view);
  const touch = requestTouch(event, view);
  return touch?.how === "read" ? touch : undefined;
}

/** The rows that the events between two moments change or read, in that order. */
export function touchesOf(events: readonly SimEvent[], from: number, to: number, view: View): Touch[] {
  return events.slice(from, to).flatMap((event, at) => touchOf(event, events[from + at - 1], view) ?? []);
}
