import { type ReactNode, useEffect, useId, useState } from "react";
import type { JsonValue, Options } from "../../core/graph/graph.ts";
import type { Place } from "../../core/source/source-error.ts";
import type { OptionInfo } from "../../sdk/options.ts";
import { PlaceLink } from "../editor/place-link.tsx";
import { perform } from "../state/gestures.ts";
import { OptionControl } from "./fields.tsx";
import { isLong, textOfOption } from "./typed-values.ts";
import { useWantedOption, wantOption } from "./wanted-option.ts";

interface Props {
  title: string;
  table: Record<string, OptionInfo>;
  help: Map<string, string>;
  values: Options;
  /** Undefined for the Dag's options. */
  task: string | undefined;
  /** For each option that is not a plain literal in the call, where its value comes from. */
  sources: Map<string, Place>;
  /** How the Dag's language writes an option's name. */
  spell?(name: string): string;
  /** Stands at the end of the heading. */
  action?: ReactNode;
  /** Stands under the heading. */
  children?: ReactNode;
}

/** The tables list the most used first. These, and all that are set, always show. */
const ALWAYS_SHOWN = 6;

function Option({ name, table, help, values, task, sources, spell }: Props & { name: string }): ReactNode {
  const id = useId();
  const isWanted = useWantedOption(({ wanted }) => wanted?.name === name && wanted.task === task);
  useEffect(() => {
    if (!isWanted) return;
    document.getElementById(id)?.focus();
    wantOption(undefined);
  }, [isWanted, id]);
  const info = table[name]!;
  const source = sources.get(name);
  const set = (value: JsonValue): Promise<boolean> => perform({ op: "set-option", task, name, value });
  return (
    <div
      className={`option ${name in values ? "set" : ""} ${isLong(textOfOption(info, values[name] ?? info.default)) ? "long" : ""}`}
    >
      <label htmlFor={id} className="mono">
        {spell?.(name) ?? name}
      </label>
      <OptionControl id={id} info={info} value={values[name]} onSet={set} />
      <p id={`${id}-help`} className="muted">
        {source && (
          <>
            From <PlaceLink place={source} />.{" "}
          </>
        )}
        {help.get(name)}
        {info.type === "date" && " In UTC."}
      </p>
    </div>
  );
}

export function OptionList(props: Props): ReactNode {
  const [all, setAll] = useState(false);
  const names = Object.keys(props.table);
  const wanted = useWantedOption(({ wanted }) => (wanted?.task === props.task ? wanted?.name : undefined));
  if (!all && names.indexOf(wanted ?? "") >= ALWAYS_SHOWN) setAll(true);
  // The documentation has a section of its own.
  const isSet = (name: string): boolean => name in props.values && name !== "docMd";
  const shown = names.filter((name, index) => all || index < ALWAYS_SHOWN || isSet(name));
  return (
    <section>
      <h3 className="row heading">
        <span className="spacer">{props.title}</span>
        {(all || shown.length < names.length) && (
          <button type="button" className="link" onClick={() => setAll(!all)}>
            {all ? "Show fewer" : `Show all ${names.length}`}
          </button>
        )}
        {props.action}
      </h3>
      {props.children}
      <div className="options">
        {shown.map((name) => (
          <Option key={name} name={name} {...props} />
        ))}
      </div>
    </section>
  );
}
