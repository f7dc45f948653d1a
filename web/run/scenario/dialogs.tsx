import { type Connection, lookUp } from "../../../core/simulator/public/scenario.ts";
import { asText, checkScenario } from "../../../core/simulator/public/scenario-reading.ts";
import { showDialog } from "../../state/questions.ts";
import { useScenario } from "../../state/scenario.ts";
import { Field, FormDialog } from "../form-dialog.tsx";
import { replaceScenario } from "./change.ts";
import { withoutLooseInputs } from "./entries.ts";
import { readScenario } from "./reading.ts";
import { connectionsNow, setConnection, setVariable, variablesNow } from "./values.ts";

const NO_SECRETS = (
  <p className="muted">This is stored with the project and in saved scenarios. Give no real secrets.</p>
);

export function editVariable(known = ""): void {
  const initial = variablesNow().get(known) ?? lookUp(useScenario.getState().scenario.variables, known);
  const submit = (field: (name: string) => string): void =>
    void setVariable(known || field("key"), field("value"));
  showDialog((close) => (
    <FormDialog
      title={known ? `Variable ${known}` : "Add a Variable"}
      accept="Set"
      close={close}
      submit={submit}
    >
      {!known && <Field label="Key" name="key" required />}
      <Field label="Value" name="value" rows={3} initial={initial === undefined ? "" : asText(initial)} />
      {NO_SECRETS}
    </FormDialog>
  ));
}

const CONNECTION_FIELDS = {
  type: "Type",
  host: "Host",
  port: "Port",
  schema: "Schema",
  login: "Login",
  password: "Password",
  extra: "Extra",
};

export function editConnection(known = ""): void {
  const initial =
    connectionsNow().get(known) ?? lookUp(useScenario.getState().scenario.connections, known) ?? {};
  const names = Object.keys(CONNECTION_FIELDS) as (keyof Connection)[];
  const submit = (field: (name: string) => string): void => {
    const id = known || field("id");
    const value: Connection = Object.fromEntries(
      names.filter(field).map((name) => [name, name === "port" ? Number(field(name)) : field(name)]),
    );
    checkScenario({ connections: { [id]: value } });
    void setConnection(id, value);
  };
  showDialog((close) => (
    <FormDialog
      title={known ? `Connection ${known}` : "Add a Connection"}
      accept="Set"
      close={close}
      submit={submit}
    >
      <div className="two-columns">
        {!known && <Field label="Id" name="id" required />}
        {names.map((name) => (
          <Field
            key={name}
            label={CONNECTION_FIELDS[name]}
            name={name}
            initial={asText(initial[name] ?? "")}
          />
        ))}
      </div>
      {NO_SECRETS}
    </FormDialog>
  ));
}

export function editAsJson(): void {
  const submit = (field: (name: string) => string): void =>
    replaceScenario(
      withoutLooseInputs(useScenario.getState().scenario, readScenario(field("text"))),
      "Changed the scenario.",
    );
  showDialog((close) => (
    <FormDialog title="Scenario" accept="Apply" wide close={close} submit={submit}>
      <Field
        label="As JSON. It can also set now, seed, pools, parallelism and env."
        name="text"
        rows={16}
        initial={JSON.stringify(useScenario.getState().scenario, null, 2)}
      />
    </FormDialog>
  ));
}
