// Every request that is made of Airflow's REST API is written here.

import * as v from "valibot";
import { formatCount, LIMITS } from "../../limits.ts";
import { type AirflowApi, AirflowError, type InstanceKey, type RunKey } from "../api.ts";
import { dagDetails, dagTasks, deployedDag } from "./dag.ts";
import { LogTail } from "./log.ts";
import * as reply from "./replies.ts";

/** GET, and nothing else. A target is a path below `/api/v2`, with its query. A fault is an `AirflowError`. */
export interface Transport {
  json(target: string): Promise<unknown>;
  /** Hands over each line of a reply as it arrives. False if the reply was too long to read to its end. */
  lines(target: string, take: (line: string) => void): Promise<boolean>;
}

type Query = Record<string, string | number | boolean | string[] | undefined>;

/** Airflow gives at most its `maximum_page_limit`, which is 100 unless it has been raised. */
const PAGE = 1_000;
const MOST_LOG_CHUNKS = 50;
/** Past the last row of any table. */
const FAR_OFFSET = 2 ** 31 - 1;

function segment(id: string | number): string {
  // A proxy may resolve dots into another endpoint, and to Airflow `~` means all.
  if (/^~?$|(?:^|[/\\])\.\.?(?:[/\\]|$)/.test(`${id}`))
    throw new AirflowError(`"${id}" cannot be an id.`, 404);
  return encodeURIComponent(id);
}

function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    [value ?? []].flat().map((each) => `${name}=${encodeURIComponent(each)}`),
  );
  return pairs.length > 0 ? `${path}?${pairs.join("&")}` : path;
}

const dagPath = (dagId: string): string => `/dags/${segment(dagId)}`;
const runPath = ({ dagId, runId }: RunKey): string => `${dagPath(dagId)}/dagRuns/${segment(runId)}`;
const taskPath = (key: InstanceKey): string => `${runPath(key)}/taskInstances/${segment(key.taskId)}`;

async function unlessAbsent<T>(read: () => Promise<T>): Promise<T | null> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof AirflowError && error.status === 404) return null;
    throw error;
  }
}

function parsedOrText(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return line;
  }
}

const counted = v.object({ total_entries: v.number() });
const logChunk = v.object({ content: v.array(v.unknown()), continuation_token: reply.text });

export function restApi(transport: Transport): AirflowApi {
  async function get<Schema extends v.GenericSchema>(schema: Schema, path: string, query?: Query) {
    const parsed = v.safeParse(schema, await transport.json(withQuery(path, query)), { abortEarly: true });
    if (parsed.success) return parsed.output as v.InferOutput<Schema>;
    const place = v.getDotPath(parsed.issues[0]);
    throw new AirflowError(
      `The reply to ${path} is not that of Airflow 3: ${place ? `its ${place} is missing or of another type` : "it is no object"}.`,
    );
  }

  async function all<Item extends v.GenericSchema>(
    item: Item,
    name: string,
    path: string,
    query: Query,
    most = Infinity,
  ) {
    const found: v.InferOutput<Item>[] = [];
    for (;;) {
      const limit = Math.min(PAGE, most - found.length);
      const page = await get(v.object({ ...counted.entries, [name]: v.array(item) }), path, {
        ...query,
        limit,
        offset: found.length,
      });
      const [total, items] = [page.total_entries, Reflect.get(page, name) as v.InferOutput<Item>[]];
      if (Math.min(total, most) > LIMITS.listedByAirflow)
        throw new AirflowError(
          `${path} lists more than the limit of ${formatCount(LIMITS.listedByAirflow)}.`,
        );
      for (const each of items) found.push(each);
      if (items.length === 0 || found.length >= Math.min(total, most)) return found.slice(0, most);
    }
  }

  return {
    dags: () => all(reply.listedDag, "dags", "/dags", { order_by: "dag_id" }),

    dag: ({ dagId }) =>
      unlessAbsent(async () => {
        const details = await get(dagDetails, `${dagPath(dagId)}/details`);
        return deployedDag(details, await get(dagTasks, `${dagPath(dagId)}/tasks`));
      }),

    runs({ dagId, limit, state, before }) {
      const order =
        before === undefined
          ? { order_by: "-run_after" }
          : { order_by: "-logical_date", logical_date_lte: new Date(before - 1).toISOString() };
      return all(reply.run, "dag_runs", `${dagPath(dagId)}/dagRuns`, { ...order, state }, limit);
    },

    run: (key) => unlessAbsent(() => get(reply.run, runPath(key))),

    async instances(key) {
      const rows = await all(reply.instance, "task_instances", `${runPath(key)}/taskInstances`, {
        order_by: "id",
      });
      // A retry gives a row a new id, which moves it to the last page: there it is seen a second time.
      return [...new Map(rows.map((row) => [`${row.mapIndex} ${row.taskId}`, row])).values()];
    },

    async events({ dagId, runId }) {
      const query = { dag_id: dagId, run_id: runId, included_events: reply.EVENT_NAMES, order_by: "when" };
      return (await all(reply.event, "event_logs", "/eventLogs", query)).filter((each) => each !== undefined);
    },

    async xcomOwners({ key, most, ...run }) {
      const path = `${runPath(run)}/taskInstances/~/xcomEntries`;
      const { total_entries: total } = await get(counted, path, { xcom_key: key, limit: 1 });
      if (total > most) return null;
      const entries = total === 0 ? [] : await all(reply.xcomEntry, "xcom_entries", path, { xcom_key: key });
      return entries.map(({ task_id, map_index }) => ({ taskId: task_id, mapIndex: map_index }));
    },

    async xcomKeys(key) {
      const query = { map_index: key.mapIndex };
      const entries = await all(reply.xcomEntry, "xcom_entries", `${taskPath(key)}/xcomEntries`, query);
      return entries.map((entry) => entry.key);
    },

    xcom: (key) =>
      unlessAbsent(() =>
        get(v.object({ value: reply.json }), `${taskPath(key)}/xcomEntries/${segment(key.key)}`, {
          map_index: key.mapIndex,
          stringify: false,
        }),
      ),

    async tries(key) {
      const { task_instances } = await get(reply.tries, `${taskPath(key)}/tries`, {
        map_index: key.mapIndex,
      });
      return task_instances.sort((a, b) => a.tryNumber - b.tryNumber);
    },

    async log(key) {
      const tail = new LogTail();
      const target = (token?: string): string =>
        withQuery(`${taskPath(key)}/logs/${segment(key.tryNumber)}`, { map_index: key.mapIndex, token });
      let token: string | undefined;
      const take = (item: unknown): void => {
        const isChunk = v.is(logChunk, item);
        for (const record of isChunk ? item.content : [item]) tail.add(record);
        token = (isChunk && item.content.length > 0 && item.continuation_token) || undefined;
      };
      // The stream of a try under way would not end before the try does.
      if (!key.isOver) {
        take(await transport.json(target()));
        return tail.entries(true);
      }
      for (let chunk = 0; chunk < MOST_LOG_CHUNKS; chunk++) {
        const next = target(token);
        token = undefined;
        const isWhole = await transport.lines(next, (line) => take(parsedOrText(line)));
        if (!isWhole || token === undefined) return tail.entries(isWhole);
      }
      return tail.entries(false);
    },

    pools: () => all(reply.pool, "pools", "/pools", {}),

    /**
     * Every row of these two lists holds its value, so no row is ever asked for: only how many names hold
     * a pattern, in which `_` is any character and `%` any text. From those that hold the name, this takes
     * away those with more before or after it. It may count one too many, but none too few.
     */
    async lacks({ kind, name }) {
      const [path, filter] =
        kind === "variable"
          ? ["/variables", "variable_key_pattern"]
          : ["/connections", "connection_id_pattern"];
      const count = async (pattern: string): Promise<number> =>
        (await get(counted, path, { [filter]: pattern, limit: 0, offset: FAR_OFFSET })).total_entries;
      // Databases disagree on a backslash, and later versions of Airflow read a bar as "or".
      const own = name.replace(/[\\|~%]/g, "_");
      const holding = await count(own);
      if (holding === 0) return true;
      const patterns = [`_${own}`, `${own}_`, `_${own}_`, `${own}%${own}`];
      const [ending, beginning, within, twice] = await Promise.all(patterns.map(count));
      return holding - ending! - beginning! + within! + twice! <= 0;
    },
  };
}
