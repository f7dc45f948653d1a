import type { ReactNode } from "react";
import { nameOf } from "../../core/simulator/public/deployment.ts";
import { selectedInstance } from "../run/store.ts";
import { Sentence } from "../run/text.tsx";
import { narrate } from "./narration.ts";
import type { Picture } from "./picture.ts";
import { useArchitecture } from "./store.ts";

const INVITATION = "Press Next message to follow your Dag through Airflow 3, or the snail to play slowly.";

function sentenceOf({ view, traffic, atRest, why }: Picture): string {
  if (atRest && why) {
    const row = selectedInstance();
    const cause = why.place && why.chain.at(-1);
    if (cause) return `${nameOf(cause.instance)} · ${cause.sentence}`;
    return row ? `${nameOf(row)} · ${why.sentence}` : `Nothing more happens. ${why.sentence}`;
  }
  return view && traffic.event ? narrate(traffic.event, view) : INVITATION;
}

/** Beside a step, which may be another task's, it names the task that it is for. */
function adviceOf({ place, why, atRest, subject }: Picture): string | undefined {
  const cause = atRest ? undefined : why?.chain.at(-1);
  return place && cause && cause.instance.id !== subject?.id
    ? `${nameOf(cause.instance)} · ${place.advice}`
    : place?.advice;
}

/** The present step in words, or what the user has asked about. */
export function Caption({ picture }: { picture: Picture }): ReactNode {
  const asked = useArchitecture(({ explanation }) => explanation);
  const text = asked ?? sentenceOf(picture);
  const advice = asked ? undefined : adviceOf(picture);
  return (
    <p className="caption" aria-live={picture.rushing ? "off" : "polite"}>
      <span>
        <Sentence>{text}</Sentence>{" "}
        {advice && (
          <b className="tone-warning">
            <Sentence>{advice}</Sentence>
          </b>
        )}
      </span>
    </p>
  );
}
