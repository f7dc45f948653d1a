// Scenarios as files of the project, which `dagwright simulate` reads.

import { dequal } from "dequal";
import type { JsonValue } from "../../../core/graph/graph.ts";
import type { Run } from "../../../core/runs/source.ts";
import type { TaskState } from "../../../core/runs/states.ts";
import { SecretFilter } from "../../../core/share/secrets.ts";
import { type DagScenario, type Scenario, withDag } from "../../../core/simulator/public/scenario.ts";
import { lineOfIssue, ScenarioError } from "../../../core/simulator/public/scenario-reading.ts";
import { reportRun, resultOf, type View } from "../../../core/simulator/public/session.ts";
import { shownDag } from "../../commands/context.ts";
import { notify } from "../../state/notices.ts";
import { askChoice, askPick, showDialog } from "../../state/questions.ts";
import { useScenario } from "../../state/scenario.ts";
import { applyChange, replacement, useDocuments } from "../../state/workspace.ts";
import { Field, FormDialog } from "../form-dialog.tsx";
import { SCENARIO_SUFFIX } from "../player/inputs.ts";
import { presentRun, scenarioInForce } from "../run-point.ts";
import { useRun } from "../store.ts";
import { replaceScenario } from "./change.ts";
import { actionsOf, withoutEntries } from "./entries.ts";
import { readScenario } from "./reading.ts";

const PLAIN_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]*(\/[\p{L}\p{N}_][\p{L}\p{N}_.-]*)*$/u;

/** What a Dag's first run has come to. A mapped task whose instances differ is left out. */
function expectationOf(view: View, run: Run, before: DagScenario["expect"]): DagScenario["expect"] {
  const states = new Map<string, TaskState | undefined>();
  for (const { taskId, state } of view.instances(run.id))
    states.set(taskId, states.has(taskId) && states.get(taskId) !== state ? undefined : state);
  const tasks = Object.fromEntries(
    [...states].filter((pair): pair is [string, TaskState] => pair[1] !== undefined),
  );
  if (!before?.returns) return { state: run.state, tasks };
  const reports = reportRun(view, run).tasks;
  const results = Object.keys(before.returns).flatMap((taskId): [string, JsonValue][] => {
    const result = resultOf(reports.filter(({ id }) => id === taskId));
    return result === undefined ? [] : [[taskId, result]];
  });
  return { state: run.state, tasks, returns: Object.fromEntries(results) };
}

/** Expects the present of this Dag, and renews what was expected of those that it triggered. */
function expectingPresent(scenario: Scenario, view: View, dagId: string): Scenario {
  return [...new Set([dagId, ...testedIn(scenario)])].reduce((all, id) => {
    const run = view.runs().find((each) => each.dagId === id);
    return run
      ? withDag(all, id, (part) => ({ ...part, expect: expectationOf(view, run, part.expect) }))
      : all;
  }, scenario);
}

const testedIn = ({ dags = {} }: Scenario): string[] => Object.keys(dags).filter((id) => dags[id]!.expect);

const expectingNothing = (scenario: Scenario): Scenario =>
  withoutEntries(
    scenario,
    testedIn(scenario).map((id) => ["dags", id, "expect"]),
  );

async function save(path: string, scenario: Scenario, dagId: string, notes: string[] = []): Promise<void> {
  if (useDocuments.getState().files.has(path)) {
    const question = { title: "Replace the file?", message: `${path} exists.`, choices: ["Replace"] };
    if ((await askChoice(question)) === undefined) return;
  }
  const text = `${JSON.stringify({ format: 1, ...scenario }, null, 2)}\n`;
  applyChange({ edits: [replacement(path, text)] }, "gesture");
  const details = [...notes, `To play it: dagwright simulate . --dag ${dagId} --scenario ${path}`];
  const secrets = new SecretFilter().file(path, text).leftOut;
  if (secrets.length > 0)
    details.push(
      `It holds secrets, which links and the deploy zip leave out and git does not: ${secrets.join("; ")}.`,
    );
  notify({ tone: "done", message: "Saved the scenario.", at: { file: path, line: 1 }, details });
}

async function saveRecording(path: string, dagId: string): Promise<void> {
  notify({ tone: "info", message: "Replaying the run in the sandbox, to see what must be pinned…" });
  try {
    const { scenario, details } = await (await import("../real/real-run.ts")).recordRealRun();
    await save(path, scenario, dagId, details);
  } catch (error) {
    notify({ tone: "error", message: `The run was not recorded. ${(error as Error).message}` });
  }
}

export function askToSave(): void {
  const run = presentRun();
  const { session, inputs } = useRun.getState();
  const dagId = run?.dagId ?? shownDag().id;
  const scenario = scenarioInForce();
  const isAtRest = run && session!.atRest;
  const asTest = isAtRest ? expectingPresent(scenario, session!.view, dagId) : scenario;
  // What was done during the run may well change how it ends.
  const hasDiverged = !dequal(actionsOf(scenario), actionsOf(useScenario.getState().scenario));
  const submit = (field: (name: string) => string): void => {
    const name = field("name")
      .trim()
      .replace(/(\.scenario)?\.json$/, "");
    if (!PLAIN_NAME.test(name))
      throw new Error("Use letters, digits, _, - and . in the name, and / after a folder.");
    if (isAtRest && inputs!.isReal && field("test")) void saveRecording(name + SCENARIO_SUFFIX, dagId);
    else void save(name + SCENARIO_SUFFIX, field("test") ? asTest : expectingNothing(scenario), dagId);
  };
  showDialog((close) => (
    <FormDialog title="Save scenario" accept="Save" close={close} submit={submit}>
      <Field label="File" name="name" initial={dagId + SCENARIO_SUFFIX} required />
      {testedIn(asTest).length > 0 && (
        <label className="row">
          <input type="checkbox" name="test" defaultChecked={isAtRest || !hasDiverged} />
          {isAtRest
            ? `Make it a test: ${inputs!.isReal ? "record this real run, so that it replays offline" : "expect the states that this run has come to"}`
            : "Keep it a test: expect what it expected before"}
        </label>
      )}
    </FormDialog>
  ));
}

export async function askToLoad(): Promise<void> {
  const { files } = useDocuments.getState();
  const paths = [...files.keys()].filter((path) =>
    /(?<!(^|\/)(package(-lock)?|tsconfig[^/]*))\.json$/.test(path),
  );
  if (paths.length === 0) return notify({ tone: "info", message: "The project has no scenario file yet." });
  const path = await askPick({
    title: "Load scenario",
    items: paths.map((value) => ({ value, label: value })),
  });
  if (path === undefined) return;
  const text = files.get(path)!;
  try {
    replaceScenario(readScenario(text), `Loaded ${path}.`);
  } catch (error) {
    if (!(error instanceof ScenarioError)) throw error;
    const at = { file: path, line: lineOfIssue(text, error.issues[0]!) };
    notify({
      tone: "error",
      message: "This scenario was not loaded.",
      at,
      details: error.issues.map(({ message }) => message),
    });
  }
}
