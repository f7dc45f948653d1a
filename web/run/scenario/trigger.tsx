// Triggers the shown Dag with a logical date, params and conf. They stay in the scenario, for the runs to come.

import type { DagGraph, Options } from "../../../core/graph/graph.ts";
import { lookUp, type Scenario, withDag } from "../../../core/simulator/public/scenario.ts";
import { parseDate } from "../../../core/simulator/public/scenario-reading.ts";
import { isoDate } from "../../../core/simulator/public/schedule.ts";
import { shownDag } from "../../commands/context.ts";
import { showDialog } from "../../state/questions.ts";
import { setScenario, useScenario } from "../../state/scenario.ts";
import { caughtUp } from "../../state/workspace.ts";
import { Field, FormDialog } from "../form-dialog.tsx";
import { fieldOfParam, ParamFields } from "../param-fields.tsx";
import { type Param, readParams } from "../params.ts";
import { player } from "../store.ts";
import { dateText, jsonFault } from "../text.tsx";
import { withoutEntries } from "./entries.ts";

function paramsOf({ params = {}, paramRules }: DagGraph): Record<string, Param> {
  return Object.fromEntries(
    Object.entries(params).map(([name, value]) => [name, { value, ...lookUp(paramRules, name) }]),
  );
}

/** Outside the Dag's dates, a run would have no task and still be green. */
function readDate({ options: { startDate, endDate } }: DagGraph, text: string): string | undefined {
  if (!text) return undefined;
  const date = parseDate(text);
  if (date === undefined)
    throw new Error("Logical date: Write a date such as 2027-01-05 or 2027-01-05 15:00.");
  const [first, last] = [Date.parse(`${startDate}`), Date.parse(`${endDate}`)];
  if (date < first) throw new Error(`Logical date: The Dag starts later, at ${dateText(first)} UTC.`);
  if (date > last) throw new Error(`Logical date: The Dag ends earlier, at ${dateText(last)} UTC.`);
  return isoDate(date);
}

function readConf({ params = {} }: DagGraph, text: string): Options {
  if (!text) return {};
  if (jsonFault(text) || !text.startsWith("{"))
    throw new Error('conf: Write a JSON object, such as {"region": "north"}.');
  const conf: Options = JSON.parse(text);
  const param = Object.keys(conf).find((name) => Object.hasOwn(params, name));
  if (param !== undefined) throw new Error(`conf: ${param} is a param. Set it in its own field.`);
  return conf;
}

/** As in Airflow, params reach a run through its conf. Throws, naming the field that will not do. */
function withTrigger(scenario: Scenario, dag: DagGraph, field: (name: string) => string): Scenario {
  const logicalDate = readDate(dag, field("date").trim());
  const params = readParams(paramsOf(dag), (name) => field(fieldOfParam(name)));
  const conf = { ...params, ...readConf(dag, field("conf").trim()) };
  const replaced = ["logicalDate", "conf", "scheduledRuns"].map((key) => ["dags", dag.id, key]);
  const rest = withoutEntries(scenario, replaced);
  const given = { ...(logicalDate && { logicalDate }), ...(Object.keys(conf).length > 0 && { conf }) };
  return Object.keys(given).length > 0 ? withDag(rest, dag.id, (part) => ({ ...part, ...given })) : rest;
}

export async function askToTrigger(): Promise<void> {
  await caughtUp();
  const dag = shownDag();
  const params = paramsOf(dag);
  const { scenario } = useScenario.getState();
  const { logicalDate, conf = {} } = lookUp(scenario.dags, dag.id) ?? {};
  const others = Object.entries(conf).filter(([name]) => !Object.hasOwn(params, name));
  const submit = (field: (name: string) => string): void => {
    setScenario(withTrigger(useScenario.getState().scenario, dag, field));
    void player().then(({ restart }) => restart());
  };
  showDialog((close) => (
    <FormDialog title={`Trigger ${dag.id}`} accept="Trigger" close={close} submit={submit}>
      <Field
        label="Logical date, in UTC"
        name="date"
        initial={logicalDate?.replace(/T(.*?)(:00)?Z$/, " $1")}
        placeholder={`${scenario.logicalDate ?? scenario.now ?? "Now"}, or such as 2027-01-05 15:00`}
      />
      <ParamFields params={params} given={conf} />
      <Field
        label={Object.keys(params).length > 0 ? "More conf, as JSON" : "conf, as JSON"}
        name="conf"
        rows={3}
        initial={others.length > 0 ? JSON.stringify(Object.fromEntries(others), null, 2) : ""}
        placeholder="{}"
      />
      <p className="muted">These stay in the scenario, so Run uses them too.</p>
    </FormDialog>
  ));
}
