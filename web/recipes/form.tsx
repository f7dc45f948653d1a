import { type ReactNode, useId, useMemo, useState } from "react";
import type { Field } from "../../core/edits/fields.ts";
import { parentOf } from "../../core/graph/graph.ts";
import { freshId } from "../canvas/connection.ts";
import { selectedNodes, shownDag, soleGroup } from "../commands/context.ts";
import { add } from "./add.ts";
import { type AddIntent, type Choice, type Entry, firstEntries, intentOf } from "./choices.ts";
import { Preview, usePreview } from "./preview.tsx";

/** The rest of a long signature is folded away. */
const MOST_OPEN = 6;
const MOST_TASKS = 300;

interface FieldProps {
  field: Field;
  entry: Entry;
  /** Those whose result it may take. */
  tasks: string[];
  onChange(entry: Entry): void;
}

function ValueControl({ field, entry, onChange, id }: FieldProps & { id: string }): ReactNode {
  const options = field.choices ?? (field.type === "boolean" ? ["true", "false"] : undefined);
  const props = {
    id,
    className: "field mono",
    value: entry.text,
    "aria-required": field.required,
    onChange: ({ target }: { target: { value: string } }) => onChange({ text: target.value }),
  };
  if (field.type === "lines" || field.type === "json")
    return <textarea rows={3} spellCheck={false} {...props} />;
  if (!options) return <input autoComplete="off" spellCheck={false} {...props} />;
  return (
    <select {...props}>
      {field.initial === undefined && <option value="" />}
      {options.map((each) => (
        <option key={each}>{each}</option>
      ))}
    </select>
  );
}

function FieldRow(props: FieldProps): ReactNode {
  const { field, entry, tasks, onChange } = props;
  const { name, label, type, hint, required, takesResult } = field;
  const id = useId();
  const hasValue = type !== "task" && entry.task === undefined;
  return (
    <div className="add-field">
      <label className="heading" htmlFor={id}>
        {label ?? name}
        {!label && type === "seconds" && ", in seconds"}
        {!required && <span> (optional)</span>}
      </label>
      <div className="row">
        {hasValue && <ValueControl {...props} id={id} />}
        {takesResult && tasks.length > 0 && (
          <select
            className="field"
            {...(hasValue ? { "aria-label": `Source of ${name}` } : { id })}
            value={entry.task ?? ""}
            onChange={({ target }) => onChange(target.value ? { task: target.value } : { text: "" })}
          >
            <option value="">{type === "task" ? "" : "A value"}</option>
            {tasks.map((task) => (
              <option key={task} value={task}>
                {type === "task" ? task : `The result of ${task}`}
              </option>
            ))}
          </select>
        )}
      </div>
      {hint && (
        <p className="muted clip" title={hint}>
          {hint}
        </p>
      )}
    </div>
  );
}

/** A new task goes into the selected group, or else after the selection and into the group that holds it. */
function placeFor({ isTopLevel, watchesDag }: Choice): { group: string | undefined; upstream: string[] } {
  const opened = isTopLevel || watchesDag ? undefined : soleGroup();
  if (opened) return { group: opened.id, upstream: [] };
  const nodes = selectedNodes();
  const [group, ...others] = new Set(nodes.map(parentOf));
  return {
    group: isTopLevel || others.length > 0 ? undefined : (group ?? undefined),
    upstream: nodes.map(({ id }) => id),
  };
}

export function AddForm({
  choice,
  onBack,
  onAdded,
}: {
  choice: Choice;
  onBack(): void;
  onAdded(): void;
}): ReactNode {
  const [dag] = useState(shownDag);
  const [{ group, upstream }] = useState(() => placeFor(choice));
  const [tasks] = useState(() => {
    const ids = dag.tasks.filter(({ kind }) => kind !== "if" && kind !== "switch").map(({ id }) => id);
    return [...new Set([...ids.filter((id) => upstream.includes(id)), ...ids])].slice(0, MOST_TASKS);
  });
  const [id, setId] = useState(() => freshId(dag, choice.id));
  const [follows, setFollows] = useState(upstream.length > 0);
  const [entries, setEntries] = useState(() =>
    firstEntries(
      choice,
      tasks.find((id) => upstream.includes(id)),
    ),
  );
  const [isAdding, setAdding] = useState(false);
  const intent = useMemo((): AddIntent | Error => {
    try {
      return intentOf(
        choice,
        {
          id: id.trim(),
          ...(follows && { group, after: upstream }),
          ...(upstream.length === 0 && { group }),
        },
        entries,
      );
    } catch (error) {
      return error as Error;
    }
  }, [choice, id, group, follows, upstream, entries]);
  const preview = usePreview(intent, dag.id);

  async function submit(event: { preventDefault(): void }): Promise<void> {
    event.preventDefault();
    if (intent instanceof Error || isAdding) return;
    setAdding(true);
    if (await add(intent, dag.id)) onAdded();
    else setAdding(false);
  }

  const rows = choice.fields
    .toSorted((a, b) => Number(b.required) - Number(a.required))
    .map((field) => (
      <FieldRow
        key={field.name}
        field={field}
        entry={entries.get(field.name)!}
        tasks={tasks}
        onChange={(entry) => setEntries(new Map(entries).set(field.name, entry))}
      />
    ));
  const open = Math.max(MOST_OPEN, choice.fields.filter(({ required }) => required).length);
  return (
    <form className="add-form" onSubmit={submit}>
      <div className="add-fields">
        {choice.summary && <p className="muted">{choice.summary}</p>}
        {choice.takesId && (
          <label className="add-field">
            <span className="heading">Task id</span>
            <input
              // biome-ignore lint/a11y/noAutofocus: it takes over from the search field, which has gone
              autoFocus
              className="field mono"
              value={id}
              spellCheck={false}
              onFocus={({ target }) => target.select()}
              onChange={({ target }) => setId(target.value)}
            />
          </label>
        )}
        {upstream.length > 0 && (
          <label className="row">
            <input type="checkbox" checked={follows} onChange={({ target }) => setFollows(target.checked)} />
            <span className="clip">
              After {upstream.length > 1 ? `the ${upstream.length} selected` : <code>{upstream[0]}</code>}
            </span>
          </label>
        )}
        {rows.slice(0, open)}
        {rows.length > open && (
          <details>
            <summary>{rows.length - open} more</summary>
            {rows.slice(open)}
          </details>
        )}
      </div>
      <Preview preview={preview} />
      <footer>
        <button type="button" className="button" onClick={onBack}>
          Back
        </button>
        <button type="submit" className="button primary" aria-disabled={intent instanceof Error || isAdding}>
          Add
        </button>
      </footer>
    </form>
  );
}
