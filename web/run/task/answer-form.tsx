import { type FormEvent, lazy, type ReactNode, Suspense, useState } from "react";
import type { Form } from "../../../core/runs/extras.ts";
import type { Instance } from "../../../core/runs/source.ts";
import { fieldOfParam, ParamFields } from "../param-fields.tsx";
import { readParams } from "../params.ts";
import { player } from "../store.ts";
import { cut, dateText } from "../text.tsx";

const Markdown = lazy(() => import("../../ui/markdown.tsx"));

export function AnswerForm({ row, form }: { row: Instance; form: Form }): ReactNode {
  const [fault, setFault] = useState<string>();
  const params = form.params ?? {};
  const send = async (event: FormEvent<HTMLFormElement>): Promise<void> => {
    event.preventDefault();
    const data = new FormData(event.currentTarget, (event.nativeEvent as SubmitEvent).submitter);
    const chosenOptions = data.getAll("option").map(String);
    try {
      if (chosenOptions.length === 0) throw new Error("Choose at least one.");
      const paramsInput = readParams(params, (name) => `${data.get(fieldOfParam(name))}`);
      const response = { chosenOptions, paramsInput };
      void (await player()).apply(
        { op: "respond", task: row.taskId, mapIndex: row.mapIndex, response },
        row.run,
      );
    } catch (error) {
      setFault((error as Error).message);
    }
  };
  return (
    <form className="why answer" aria-label={`Answer ${row.taskId}`} onSubmit={send}>
      {/* Enter in a field presses a form's first button, which must not be a choice. */}
      <input type="submit" hidden disabled />
      <h3>{cut(form.subject)}</h3>
      {form.body && (
        <Suspense>
          <Markdown text={cut(form.body)} links={false} />
        </Suspense>
      )}
      {form.until !== null && (
        <p className="muted">
          The time to answer runs out at {dateText(form.until)} UTC. Press Run to let it.
        </p>
      )}
      <ParamFields params={params} />
      <div className="row fixes">
        {form.options.map((option) =>
          form.multiple ? (
            <label key={option} className="button">
              <input
                type="checkbox"
                name="option"
                value={option}
                defaultChecked={form.defaults?.includes(option)}
              />
              {option}
            </label>
          ) : (
            <button
              key={option}
              type="submit"
              name="option"
              value={option}
              className={`button ${(form.defaults ?? form.options)[0] === option ? "primary" : ""}`}
              // The second click of a double click may land on the next question.
              onClick={(event) => event.detail > 1 && event.preventDefault()}
            >
              {option}
            </button>
          ),
        )}
        {form.multiple && (
          <button type="submit" className="button primary">
            Send
          </button>
        )}
        {fault && (
          <span className="tone-error fault" role="alert">
            {fault}
          </span>
        )}
      </div>
    </form>
  );
}
