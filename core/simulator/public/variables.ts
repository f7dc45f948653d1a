// A scenario's Variables as Airflow keeps them. The page loads this before its first graph.

export { variablesOf } from "../scenario/variables.ts";
