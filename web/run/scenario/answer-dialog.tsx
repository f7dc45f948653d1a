import type { HttpAnswer } from "../../../core/simulator/public/scenario.ts";
import { checkScenario } from "../../../core/simulator/public/scenario-reading.ts";
import { showDialog } from "../../state/questions.ts";
import { Field, FormDialog } from "../form-dialog.tsx";
import { changeScenario } from "./change.ts";

/** What is no JSON is answered as text. What sets out as JSON and is none is a slip. */
function bodyOf(text: string, wasText: boolean): Pick<HttpAnswer, "json" | "text"> {
  if (text === "" || wasText) return { text: text || undefined };
  try {
    return { json: JSON.parse(text) };
  } catch (error) {
    if (/^\s*[[{]/.test(text)) throw new Error(`The response is not JSON. ${(error as Error).message}`);
    return { text };
  }
}

/** Changes the scenario's answer at `index`, or else adds one. `then` is called once that is done. */
export function editAnswer(initial: Partial<HttpAnswer> = {}, index?: number, then?: () => unknown): void {
  const submit = (field: (name: string) => string): void => {
    const text = (name: string): string | undefined => field(name).trim() || undefined;
    const number = (name: string): number | undefined => (text(name) ? Number(text(name)) : undefined);
    const fields = {
      url: text("url"),
      method: text("method")?.toUpperCase(),
      body: field("body") || undefined,
      status: number("status"),
      headers: initial.headers,
      ...bodyOf(field("response"), initial.text !== undefined),
      error: text("error"),
      seconds: number("seconds"),
      times: number("times"),
    };
    const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
    const answer = checkScenario({ http: [given] }).http![0]!;
    void changeScenario(({ http = [], ...scenario }) => {
      if (index !== undefined) return { ...scenario, http: http.with(index, answer) };
      // Behind an answer that is never used up, one with a count would never be given.
      const lasting = http.findIndex(({ times }) => times === undefined);
      const at = answer.times === undefined || lasting < 0 ? http.length : lasting;
      return { ...scenario, http: http.toSpliced(at, 0, answer) };
    }).then(then);
  };
  const response = initial.json === undefined ? initial.text : JSON.stringify(initial.json, null, 2);
  showDialog((close) => (
    <FormDialog
      title={index === undefined ? "Add an HTTP answer" : "HTTP answer"}
      accept="Set"
      close={close}
      submit={submit}
    >
      <Field label="URL, where * matches anything" name="url" required initial={initial.url} />
      <div className="two-columns">
        <Field label="Method, or empty for any" name="method" initial={initial.method} />
        <Field label="Status, or empty for 200" name="status" initial={initial.status} />
      </div>
      {initial.body !== undefined && (
        <Field label="Request body, or empty for any" name="body" rows={2} initial={initial.body} />
      )}
      <Field label="Response, as JSON or text" name="response" rows={5} initial={response} />
      <Field label="Or a network error, such as ECONNRESET" name="error" initial={initial.error} />
      <div className="two-columns">
        <Field label="Times, or empty for always" name="times" initial={initial.times} />
        <Field label="Seconds that it takes" name="seconds" initial={initial.seconds} />
      </div>
    </FormDialog>
  ));
}
