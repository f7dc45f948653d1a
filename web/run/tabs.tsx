// The lower panel's tabs. Their views load when one is first opened.

import { Hand } from "lucide-react";
import { type ComponentType, lazy, type ReactNode, Suspense } from "react";
import { awaitingInput } from "../../core/runs/source.ts";
import { useScenario } from "../state/scenario.ts";
import { stateColour } from "../ui/state-badge.tsx";
import { countEntries } from "./scenario/words.ts";
import { useRunSource } from "./store.ts";

function later(name: keyof typeof import("./views/views.ts")): ComponentType {
  const View = lazy(async () => ({ default: (await import("./views/views.ts"))[name] }));
  return () => (
    <Suspense>
      <View />
    </Suspense>
  );
}

export function AwaitingMark(): ReactNode {
  const source = useRunSource();
  return (
    source &&
    awaitingInput(source).length > 0 && (
      <span className="state" style={stateColour("awaiting_input")}>
        <Hand />
      </span>
    )
  );
}

export function ScenarioCount(): ReactNode {
  const count = useScenario(({ scenario }) => countEntries(scenario));
  return count > 0 && <span className="count">{count}</span>;
}

export const runTabs = [
  { id: "task", title: "Task", view: later("TaskTab") },
  { id: "timeline", title: "Timeline", view: later("Timeline") },
  { id: "grid", title: "Grid", view: later("Grid") },
];

export const whatIfTabs = [
  { id: "scenario", title: "Scenario", view: later("ScenarioTab") },
  { id: "schedule", title: "Schedule", view: later("Schedule") },
];
