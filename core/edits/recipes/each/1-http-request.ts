import { addressFields, answering, pathFault, SEND } from "../http.ts";
import type { Recipe } from "../recipe.ts";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"];

export const recipe: Recipe = {
  title: "HTTP request",
  summary: "Calls an API and returns its answer. It is tried three times.",
  icon: "http",
  keywords: "rest fetch get post json download",
  id: "fetch_items",
  fields: [
    ...addressFields("api", "/items"),
    { name: "method", label: "Method", type: "text", required: true, initial: "GET", choices: METHODS },
    { name: "body", label: "Body", type: "json", required: false, hint: "JSON, for any method but GET" },
  ],
  code: {
    typescript: {
      helper: SEND.typescript,
      code: `
const $name = $dag.task(
  $id,
  async () => $helper($connection, $method, $path, $body),
  { retries: 2, $options },
)();`,
    },
    python: {
      helper: SEND.python,
      imports: { Any: "typing", task: "airflow" },
      code: `
@$task(retries=2, $options)
def $name() -> $Any:
    return $helper($connection, $method, $path, $body)

$name()`,
    },
  },
  fault: (values) =>
    values.method === "GET" && "body" in values ? "A GET request has no body." : pathFault(values),
  setUp: (values, known) =>
    answering(values, known, { method: values.method as string, json: [{ id: 1, name: "example" }] }),
};
