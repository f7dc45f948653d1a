import { SDK_PACKAGE } from "../../../../sdk/package.ts";
import { addressFields, answering, pathFault, SEND } from "../http.ts";
import type { Recipe } from "../recipe.ts";

export const recipe: Recipe = {
  title: "Webhook",
  summary: "Posts an event, with the ids of the Dag and the run.",
  icon: "transfer",
  keywords: "http notify alert callback post",
  id: "call_webhook",
  fields: [
    ...addressFields("webhook", "/events"),
    { name: "event", label: "Event", type: "text", required: true, initial: "finished" },
  ],
  code: {
    typescript: {
      helper: SEND.typescript,
      imports: { getContext: SDK_PACKAGE },
      code: `
const $name = $dag.task(
  $id,
  async () => {
    const { dagId, runId } = $getContext();
    const body = { event: $event, dag_id: dagId, run_id: runId };
    await $helper($connection, "POST", $path, body);
  },
  { retries: 2, $options },
)();`,
    },
    python: {
      helper: SEND.python,
      imports: { get_current_context: "airflow", task: "airflow" },
      code: `
@$task(retries=2, $options)
def $name() -> None:
    ti = $get_current_context()["ti"]
    body = {"event": $event, "dag_id": ti.dag_id, "run_id": ti.run_id}
    $helper($connection, "POST", $path, body)

$name()`,
    },
  },
  fault: pathFault,
  setUp: (values, known) => answering(values, known, { method: "POST", status: 204 }),
};
