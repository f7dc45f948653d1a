import { SDK_PACKAGE } from "../../../../sdk/package.ts";
import type { Recipe } from "../recipe.ts";

export const recipe: Recipe = {
  title: "Branch and join",
  summary: "Takes one of two paths by a Variable, and goes on after either.",
  icon: "branch",
  keywords: "if else condition decide merge",
  id: "check",
  fields: [
    { name: "variable", label: "Variable", type: "text", required: true, initial: "mode" },
    { name: "value", label: "Its value for the first path", type: "text", required: true, initial: "full" },
  ],
  // The SDK has no deciders in groups.
  isTopLevel: true,
  code: {
    typescript: {
      imports: { getClient: SDK_PACKAGE },
      code: `
const $name = $dag.if(
  async () => (await $getClient().getVariable($variable)) === $value,
  undefined,
  { taskId: $id, $options },
);
const $name_yes = $dag.task($id_yes, async () => "done", { $options })();
const $name_no = $dag.task($id_no, async () => "done", { $options })();
// One side is always skipped, which would skip a task with the default rule too.
const $name_join = $dag.task($id_join, async () => "done", {
  triggerRule: "none_failed_min_one_success",
  $options,
})();

$name.then($name_yes).else($name_no);
$name_join.after($name_yes, $name_no);`,
    },
    python: {
      imports: { Variable: "airflow", task: "airflow" },
      code: `
@$task.branch($options)
def $name() -> str:
    if $Variable.get($variable, None) == $value:
        return $id_yes
    return $id_no

@$task($options_yes)
def $name_yes() -> None: ...

@$task($options_no)
def $name_no() -> None: ...

# One side is always skipped, which would skip a task with the default rule too.
@$task(trigger_rule="none_failed_min_one_success", $options_join)
def $name_join() -> None: ...

$name() >> [$name_yes(), $name_no()] >> $name_join()`,
    },
  },
};
