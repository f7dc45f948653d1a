/** Each is a command, and part of what is said of it. Without that, it renders. */
export const COMMANDS = [
  ["{{ ds }} {{ params.table }} {{ params['own'] }} {{ params.get('x') }} {{ mine(1) | ds }}"],
  [
    "{{ nope | default(1) }} {{ params.nope | d(1) }} {{ nope is defined }} {% if false %}{{ nope }}{% endif %}",
  ],
  ["{% set n = 1 %}{{ n }} {% for i in range(2) %}{{ i }}{% endfor %} {{ 1 if ds else nope }}"],
  ["{% raw %}{{ nope }}{% endraw %} {# {{ nope }} #} {{ macros.plugin.f() }}"],
  ["{{ ds_nodsh }}", "'ds_nodsh' is undefined. Did you mean 'ds_nodash'?"],
  ["{{ yesterday_ds }}", "'yesterday_ds' is undefined"],
  ["{% if vars.value.x %}{% endif %}", "'vars' is undefined"],
  ["{{ nope.x | default(1) }}", "'nope' is undefined"],
  ["{{ params.tabel }}", "no param 'tabel'. Did you mean 'table'?"],
  ["{{ ds | uper }}", "'uper'"],
  ["{{ ds ", "cannot be rendered"],
  ["gone.sh", "There is no file 'gone.sh'"],
];

export const DAG_FILE = `from airflow.sdk import DAG
from airflow.providers.standard.operators.bash import BashOperator
with DAG("d", schedule="@daily", params={"table": "t"}, user_defined_macros={"mine": str}):
    for at, command in enumerate(${JSON.stringify(COMMANDS.map(([command]) => command))}):
        BashOperator(task_id=f"t{at}", bash_command=command, params={"own": 1})
`;

/** The problems that `DAG_FILE` has. */
export const expectedOf = (expect) =>
  COMMANDS.flatMap(([, said], at) =>
    said ? { code: "broken-template", dag: "d", task: `t${at}`, message: expect.stringContaining(said) } : [],
  );
