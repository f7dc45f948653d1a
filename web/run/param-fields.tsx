import type { ReactNode } from "react";
import type { JsonValue, Options } from "../../core/graph/graph.ts";
import { lookUp } from "../../core/simulator/public/scenario.ts";
import { choicesOf, type Param, textOf, typesOf } from "./params.ts";

export const fieldOfParam = (name: string): string => `param:${name}`;

function ParamField({ name, param, value }: { name: string; param: Param; value: JsonValue }): ReactNode {
  const text = textOf(value);
  const choices = choicesOf(param);
  const props = { className: "field mono", name: fieldOfParam(name), defaultValue: text, spellCheck: false };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: each branch is its control
    <label className="param">
      <span className="row">
        <code className="clip">{name}</code>
        <small className="muted">
          {[typesOf(param).join(" or "), param.required && "required"].filter(Boolean).join(", ")}
        </small>
      </span>
      {choices ? (
        <select {...props}>
          {[...new Set([...choices.map(textOf), text])].map((each) => (
            <option key={each} value={each}>
              {each}
            </option>
          ))}
        </select>
      ) : text.includes("\n") ? (
        <textarea rows={3} {...props} />
      ) : (
        <input autoComplete="off" {...props} />
      )}
      {param.description && <small className="muted">{param.description}</small>}
    </label>
  );
}

/** A field for each param. It starts with its value in `given`, or else with its default. */
export function ParamFields({
  params,
  given,
}: {
  params: Record<string, Param>;
  given?: Options;
}): ReactNode {
  const entries = Object.entries(params);
  if (entries.length === 0) return null;
  return (
    <div className="two-columns">
      {entries.map(([name, param]) => {
        const value = lookUp(given, name);
        return (
          <ParamField
            key={name}
            name={name}
            param={param}
            value={value === undefined ? param.value : value}
          />
        );
      })}
    </div>
  );
}
