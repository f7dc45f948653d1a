// The races of the shown run: which tasks may end otherwise, and a way to play each other order.

import { Shuffle } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { type OtherOrder, type Races, untriedSentence } from "../../core/simulator/public/races.ts";
import { lookUp, withScripts } from "../../core/simulator/public/scenario.ts";
import type { Session } from "../../core/simulator/public/session.ts";
import { listOf } from "../../core/words.ts";
import { replaceScenario } from "./scenario/change.ts";
import { player, presentSession, shownRun, useRun, useSession, useStaleness } from "./store.ts";
import { Sentence } from "./text.tsx";

const LABEL = "Play the other order";
const MOST_ORDERS = 5;

type Search = Promise<Map<number, Races>>;

/** By a session's last event, which is another after any action. */
const searches = new WeakMap<object, Search>();

function searchOf(session: Session): Search {
  const last = session.events.at(-1) ?? session;
  if (!searches.has(last)) searches.set(last, session.findRaces());
  return searches.get(last)!;
}

/** They are looked for once the simulation has come to rest. */
function useRaces(): Races | undefined {
  useSession();
  useStaleness();
  const playing = useRun((state) => state.playing);
  const session = presentSession();
  const ending = session?.atRest && !playing ? session.events.at(-1) : undefined;
  const [found, setFound] = useState<{ ending: object; byRun: Awaited<Search> }>();
  useEffect(() => {
    if (session && ending) void searchOf(session).then((byRun) => setFound({ ending, byRun }));
  }, [session, ending]);
  return found && found.ending === ending ? found.byRun.get(shownRun()?.id ?? -1) : undefined;
}

async function playOrder({ tasks }: OtherOrder): Promise<void> {
  const scenario = withScripts(presentSession()!.exportScenario(), shownRun()!.dagId, tasks);
  replaceScenario(scenario, `The scenario now makes ${listOf(Object.keys(tasks))} take longer.`);
  await (await player()).restart();
}

/** For the canvas: the simplest other order. */
export function useRaceAlert(): { sentence: string; label: string; perform(): Promise<void> } | undefined {
  const [order] = useRaces()?.otherOrders ?? [];
  return (
    order && {
      sentence: `This run has a race. ${order.sentence}`,
      label: LABEL,
      perform: () => playOrder(order),
    }
  );
}

/** Those of the whole run, or those that reach one task. */
export function RaceList({ taskId }: { taskId?: string }): ReactNode {
  const { otherOrders = [], untriedRaces = [] } = useRaces() ?? {};
  const orders = otherOrders.filter(({ endings }) => taskId === undefined || lookUp(endings, taskId));
  const untried = untriedRaces.filter((id) => taskId === undefined || id === taskId);
  return (
    <>
      {orders.length > 0 && (
        <ul className="chain" aria-label="Races">
          {orders.slice(0, MOST_ORDERS).map((order) => (
            <li key={order.sentence}>
              <Shuffle className="tone-warning" />
              <p>
                <Sentence>{`A race. ${order.sentence}`}</Sentence>
              </p>
              <button type="button" className="button" onClick={() => playOrder(order)}>
                {LABEL}
              </button>
            </li>
          ))}
        </ul>
      )}
      {orders.length > MOST_ORDERS && (
        <p className="muted">Select a task for the other orders that reach it.</p>
      )}
      {untried.length > 0 && (
        <p className="muted">
          <Sentence>{untriedSentence(untried)}</Sentence>
        </p>
      )}
    </>
  );
}
