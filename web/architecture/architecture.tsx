import { type ReactNode, useEffect, useRef } from "react";
import type { Instance } from "../../core/runs/source.ts";
import { keepAttention, selectInstance } from "../run/navigate.ts";
import { type Section, selectedInstance, useRun } from "../run/store.ts";
import { AnswerForm } from "../run/task/answer-form.tsx";
import { WhyView } from "../run/task/why.tsx";
import { instanceName } from "../run/text.tsx";
import { Caption } from "./caption.tsx";
import { Components } from "./components.tsx";
import { Database } from "./database.tsx";
import { type Picture, usePicture } from "./picture.ts";
import { type Room, useRoom } from "./room.ts";
import { States } from "./states.tsx";
import { type Detail, showArchitecture, showExplanation, useArchitecture } from "./store.ts";
import { Toolbar } from "./toolbar.tsx";
import "../run/views/views.css";
import "./architecture.css";
import "./components.css";
import "./details.css";
import "./upright.css";

function Why({ picture: { view, why, rushing } }: { picture: Picture }): ReactNode {
  const row = selectedInstance();
  const form = row && view?.form(row.id);
  return (
    <section className="detail" aria-label="Why">
      {form ? (
        <AnswerForm key={form.moment} row={row} form={form} />
      ) : why ? (
        <>
          <h3 className="row detail-bar mono">{row ? instanceName(row) : "Dag Run"}</h3>
          <WhyView why={why} own={row} />
        </>
      ) : (
        <p className="empty">
          {rushing ? "Pause to see why." : "Stop a part and press Run. What gets stuck is explained here."}
        </p>
      )}
    </section>
  );
}

/** The first is the default. */
const CHOICES: Record<Room["layout"], (Detail | undefined)[]> = {
  low: [undefined, "Database", "States", "Why"],
  high: ["Database", "States", "Why"],
  full: ["States", "Why"],
};

/** Whoever is watching the components stays with them. */
function showHere(instance: Instance, section?: Section): void {
  selectInstance(instance);
  if (section === "Why") showArchitecture({ detail: "Why" });
}

export default function Architecture(): ReactNode {
  const { size, detail } = useArchitecture();
  const frame = useRef<HTMLElement>(null);
  const { zoom, layout, upright } = useRoom(frame, size === "window");
  const picture = usePicture();
  useEffect(() => useRun.subscribe(() => showExplanation(undefined)), []);
  useEffect(() => keepAttention(showHere), []);
  // Upright, it is higher than the lower panel.
  useEffect(() => {
    if (upright && useArchitecture.getState().size === "panel") showArchitecture({ size: "pane" });
  }, [upright]);
  const choices = CHOICES[layout];
  const chosen = choices.includes(detail) ? detail : choices[0];
  return (
    <section ref={frame} className="architecture" aria-label="Architecture" data-size={size}>
      <div data-layout={layout} data-upright={upright || undefined} style={{ zoom }}>
        <Toolbar executor={picture.deployment.executor} choices={choices} chosen={chosen} />
        {(layout !== "low" || !chosen) && <Components picture={picture} upright={upright} />}
        {(layout !== "low" || chosen !== "Why") && <Caption picture={picture} />}
        {chosen && (
          <div className="details-row">
            {(chosen === "Database" || layout === "full") && <Database picture={picture} />}
            {chosen === "States" && <States picture={picture} />}
            {chosen === "Why" && <Why picture={picture} />}
          </div>
        )}
      </div>
    </section>
  );
}
