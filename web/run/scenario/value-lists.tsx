import { dequal } from "dequal";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { CommandButton } from "../../commands/views.tsx";
import { explain } from "../../ui/glossary.ts";
import { IconButton } from "../../ui/icon-button.tsx";
import { editConnection, editVariable } from "./dialogs.tsx";
import {
  connectionsNow,
  connectionsToCome,
  setConnection,
  setVariable,
  variablesNow,
  variablesToCome,
} from "./values.ts";

interface Props<Value> {
  title: string;
  command: string;
  now: Map<string, Value>;
  toCome: Map<string, Value>;
  textOf(value: Value): string;
  edit(name: string): void;
  set(name: string, value: null): void;
}

function Values<Value>({ title, command, now, toCome, textOf, edit, set }: Props<Value>): ReactNode {
  const shown = (value?: Value): string => (value === undefined ? "not set" : textOf(value).slice(0, 200));
  return (
    <section aria-label={title}>
      <div className="row entry">
        <h3 className="heading spacer" title={explain(title)}>
          {title}
        </h3>
        <CommandButton id={command} />
      </div>
      {[...new Set([...toCome.keys(), ...now.keys()])].map((name) => (
        <div key={name} className="row entry">
          <button type="button" className="link mono clip" onClick={() => edit(name)}>
            {name}
          </button>
          <code className="spacer clip muted">{shown(now.get(name))}</code>
          {!dequal(now.get(name), toCome.get(name)) && (
            <span className="tag muted" title={`When the next run starts: ${shown(toCome.get(name))}`}>
              at this moment
            </span>
          )}
          <IconButton icon={X} label={`Remove ${name}`} onClick={() => set(name, null)} />
        </div>
      ))}
    </section>
  );
}

/** Its parent renders it again whenever the run or the scenario changes. */
export function ValueLists(): ReactNode {
  return (
    <>
      <Values
        title="Variables"
        command="scenario.variable"
        now={variablesNow()}
        toCome={variablesToCome()}
        textOf={String}
        edit={editVariable}
        set={setVariable}
      />
      <Values
        title="Connections"
        command="scenario.connection"
        now={connectionsNow()}
        toCome={connectionsToCome()}
        textOf={({ type, host }) => [type, host].join(" ")}
        edit={editConnection}
        set={setConnection}
      />
    </>
  );
}
