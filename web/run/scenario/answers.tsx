// The scenario's HTTP answers, in the order in which they are tried.

import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { HttpAnswer } from "../../../core/simulator/public/scenario.ts";
import { plural } from "../../../core/words.ts";
import { CommandButton } from "../../commands/views.tsx";
import { IconButton } from "../../ui/icon-button.tsx";
import { editAnswer } from "./answer-dialog.tsx";
import { changeScenario } from "./change.ts";
import { withoutEntries } from "./entries.ts";

/** A recording may hold thousands. */
const MOST_LISTED = 200;

export function Answers({ answers = [] }: { answers?: HttpAnswer[] }): ReactNode {
  return (
    <section aria-label="HTTP answers">
      <div className="row entry">
        <h3 className="heading spacer" title="What a handler's fetch gets. The first that matches answers.">
          HTTP answers
        </h3>
        <CommandButton id="scenario.answer" />
      </div>
      {answers.slice(0, MOST_LISTED).map((answer, index) => {
        const { method, url, error, status = 200, times } = answer;
        const name = [method, url.replace(/^https?:\/\//, "")].join(" ").trim();
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: two answers may be alike, and a row has no state
          <div key={index} className="row entry">
            <button
              type="button"
              className="link mono clip"
              title={url}
              onClick={() => editAnswer(answer, index)}
            >
              {name}
            </button>
            <span className="spacer" />
            <span className="tag muted">{`${error ?? status}${times ? ` ×${times}` : ""}`}</span>
            <IconButton
              icon={X}
              label={`Remove the answer to ${name}`}
              onClick={() => changeScenario((scenario) => withoutEntries(scenario, [["http", index]]))}
            />
          </div>
        );
      })}
      {answers.length > MOST_LISTED && (
        <p className="row entry muted">
          Edit scenario as JSON has {plural(answers.length - MOST_LISTED, "more answer")}.
        </p>
      )}
    </section>
  );
}
