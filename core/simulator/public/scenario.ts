// A scenario as plain data. The page loads this before its first graph, so it brings in no checking.

export { WHAT_IF, withDag, withScript, withScripts } from "../scenario/edit.ts";
export { lookUp } from "../scenario/look-up.ts";
export type { Path } from "../scenario/parse.ts";
export type {
  Action,
  Attempt,
  Connection,
  DagScenario,
  Executor,
  HttpAnswer,
  Scenario,
  Script,
  Service,
} from "../scenario/schema.ts";
