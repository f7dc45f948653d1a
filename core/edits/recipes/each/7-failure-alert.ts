import { SDK_PACKAGE } from "../../../../sdk/package.ts";
import type { Recipe } from "../recipe.ts";
import { POST_TO_SLACK, SLACK_CONNECTION, slackSetUp } from "../slack.ts";

export const recipe: Recipe = {
  title: "Failure alert",
  summary: "Tells Slack when a task before it fails, and is skipped otherwise.",
  icon: "message",
  keywords: "notify error watcher callback one_failed",
  id: "alert_on_failure",
  fields: [
    SLACK_CONNECTION,
    { name: "text", label: "Message", type: "lines", required: true, initial: "A task has failed." },
  ],
  watchesDag: true,
  code: {
    typescript: {
      helper: POST_TO_SLACK.typescript,
      imports: { getContext: SDK_PACKAGE },
      code: `
const $name = $dag.task(
  $id,
  async () => {
    const { dagId, runId } = $getContext();
    const text = $text;
    await $helper($connection, \`\${text} (\${dagId}, \${runId})\`);
    // A run ends as its last tasks do, so a success here would hide the failure.
    throw new Error("A task before this one has failed");
  },
  { triggerRule: "one_failed", $options },
)();`,
    },
    python: {
      helper: POST_TO_SLACK.python,
      imports: { get_current_context: "airflow", task: "airflow" },
      code: `
@$task(trigger_rule="one_failed", retries=0, $options)
def $name() -> None:
    ti = $get_current_context()["ti"]
    text = $text
    $helper($connection, f"{text} ({ti.dag_id}, {ti.run_id})")
    # A run ends as its last tasks do, so a success here would hide the failure.
    raise RuntimeError("A task before this one has failed")

$name()`,
    },
  },
  setUp: slackSetUp,
};
