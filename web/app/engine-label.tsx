import type { ReactNode } from "react";
import { useOwnEngine } from "../state/engine.ts";
import { useGraph } from "../state/workspace.ts";

const SANDBOX =
  "Drawn by the sandbox, with its imitation of Airflow. To use your own, with its providers and plugins: dagwright open --python PATH";

/** Says which engine drew a Python Dag. TypeScript has only the one. */
export function EngineLabel(): ReactNode {
  const own = useOwnEngine(({ engine }) => engine?.python);
  const isPython = useGraph(({ dag }) => dag?.language === "python");
  if (!own && !isPython) return null;
  return (
    <span
      className="engine-label"
      data-engine={own ? "own" : "sandbox"}
      title={own ? `Drawn by your own Airflow, in Python ${own.python} at ${own.path}` : SANDBOX}
    >
      {own ? `Airflow ${own.airflow}` : "Sandbox"}
    </span>
  );
}
