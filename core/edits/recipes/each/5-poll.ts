import { addressFields, answering, pathFault, SEND } from "../http.ts";
import type { Recipe } from "../recipe.ts";

export const recipe: Recipe = {
  title: "Poll until ready",
  summary: "Asks an API again and again, until a key of its answer has a value.",
  icon: "sensor",
  keywords: "http sensor wait status job",
  id: "wait_until_ready",
  fields: [
    ...addressFields("api", "/status"),
    { name: "key", label: "Key of the answer", type: "text", required: true, initial: "state" },
    { name: "value", label: "Its value when ready", type: "any", required: true, initial: "done" },
    { name: "every", label: "Seconds between requests", type: "seconds", required: true, initial: 60 },
    { name: "timeout", label: "Seconds until it fails", type: "seconds", required: true, initial: 3600 },
  ],
  code: {
    typescript: {
      helper: SEND.typescript,
      code: `
const $name = $dag.task(
  $id,
  async () => {
    const deadline = Date.now() + $timeout * 1000;
    while (Date.now() <= deadline) {
      const answer = await $helper($connection, "GET", $path);
      if (answer[$key] === $value) return answer;
      await new Promise((resolve) => setTimeout(resolve, $every * 1000));
    }
    throw new Error("It was not ready in time");
  },
  { $options },
)();`,
    },
    python: {
      helper: SEND.python,
      imports: { PokeReturnValue: "airflow", task: "airflow" },
      code: `
@$task.sensor(poke_interval=$every, timeout=$timeout, mode="reschedule", $options)
def $name() -> $PokeReturnValue:
    answer = $helper($connection, "GET", $path)
    return $PokeReturnValue(answer.get($key) == $value, answer)

$name()`,
    },
  },
  fault(values) {
    if (typeof values.value === "object") return "The value must be text, a number or a boolean.";
    const isTooSlow = (values.every as number) >= (values.timeout as number);
    return isTooSlow ? "It must wait longer in all than between two requests." : pathFault(values);
  },
  setUp: (values, known) =>
    answering(
      values,
      known,
      { method: "GET", json: {}, times: 1 },
      { method: "GET", json: { [values.key as string]: values.value! } },
    ),
};
