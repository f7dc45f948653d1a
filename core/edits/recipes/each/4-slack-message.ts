import type { Recipe } from "../recipe.ts";
import { POST_TO_SLACK, SLACK_CONNECTION, slackSetUp } from "../slack.ts";

export const recipe: Recipe = {
  title: "Slack message",
  summary: "Posts a message through an incoming webhook.",
  icon: "message",
  keywords: "alert notify chat mattermost",
  id: "tell_slack",
  fields: [
    SLACK_CONNECTION,
    { name: "text", label: "Message", type: "lines", required: true, initial: "The data is ready." },
  ],
  code: {
    typescript: {
      helper: POST_TO_SLACK.typescript,
      code: `
const $name = $dag.task(
  $id,
  async () => $helper($connection, $text),
  { retries: 2, $options },
)();`,
    },
    python: {
      helper: POST_TO_SLACK.python,
      imports: { task: "airflow" },
      code: `
@$task(retries=2, $options)
def $name() -> None:
    $helper($connection, $text)

$name()`,
    },
  },
  setUp: slackSetUp,
};
