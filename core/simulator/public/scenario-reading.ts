// Reads and checks scenarios.

export { checkScenario, lineOfIssue, parseScenario, ScenarioError } from "../scenario/parse.ts";
export { parseDate } from "../scenario/schema.ts";
export { asText, variablesOf } from "../scenario/settings.ts";
