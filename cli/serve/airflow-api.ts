// Under `--airflow` the page asks its questions here. It names ids, and never an address or a path.

import * as v from "valibot";
import type { AirflowApi } from "../../core/deployed/api.ts";
import { AirflowError } from "../../core/deployed/api.ts";
import type { Answer } from "../../core/deployed/relay.ts";
import type { Airflow } from "../airflow/connect.ts";
import { type Api, call } from "./api.ts";

const MOST_RUNS = 100;

const whole = (least: number) => v.pipe(v.number(), v.safeInteger(), v.minValue(least));
const ofDag = { dagId: v.string() };
const ofRun = { ...ofDag, runId: v.string() };
const ofInstance = { ...ofRun, taskId: v.string(), mapIndex: whole(-1) };

type Question<Name extends keyof AirflowApi> =
  Parameters<AirflowApi[Name]> extends [infer Input] ? Input : object;

const QUESTIONS: { [Name in keyof AirflowApi]: v.GenericSchema<unknown, Question<Name>> } = {
  dags: v.object({}),
  dag: v.object(ofDag),
  runs: v.object({
    ...ofDag,
    limit: v.pipe(whole(1), v.maxValue(MOST_RUNS)),
    state: v.optional(v.picklist(["queued", "running", "success", "failed"])),
    before: v.optional(v.number()),
  }),
  run: v.object(ofRun),
  instances: v.object(ofRun),
  events: v.object(ofRun),
  xcomOwners: v.object({ ...ofRun, key: v.string(), most: whole(0) }),
  xcomKeys: v.object(ofInstance),
  xcom: v.object({ ...ofInstance, key: v.string() }),
  tries: v.object(ofInstance),
  log: v.object({ ...ofInstance, tryNumber: whole(0), isOver: v.boolean() }),
  pools: v.object({}),
  lacks: v.object({ kind: v.picklist(["connection", "variable"]), name: v.string() }),
};

export function airflowApi(airflow: Airflow | undefined): Api {
  const calls: Api = new Map([["airflow", () => ({ url: airflow?.url })]]);
  for (const [name, schema] of airflow ? Object.entries(QUESTIONS) : []) {
    const ask = airflow!.api[name as keyof AirflowApi] as (input: unknown) => Promise<unknown>;
    const answer = async (input: unknown): Promise<Answer> => {
      try {
        return { value: await ask(input) };
      } catch (error) {
        if (!(error instanceof AirflowError)) throw error;
        return { fault: error.message, status: error.status };
      }
    };
    calls.set(`airflow-${name}`, call(schema, answer));
  }
  return calls;
}
