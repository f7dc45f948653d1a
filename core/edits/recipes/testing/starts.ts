/** The Dag "d" with one task, `first`, in each language. */
export const STARTS = {
  typescript: {
    "main.ts": `import { Bundle, Dag } from "@apache-airflow/ts-sdk";

const dag = new Dag("d", { queue: "typescript" });

const first = dag.task("first", async () => 1)();

await new Bundle(dag).serve();
`,
  },
  python: {
    "dag.py": `from airflow.sdk import DAG, task

with DAG("d"):

    @task
    def first():
        return 1

    first()
`,
  },
};

/** Text that would end a string, fill a hole or run as code, if it were not written as text. */
// biome-ignore lint/suspicious/noTemplateCurlyInString: that is one of the cases
export const AWKWARD = 'a "b" \'c\' `d` ${e} {f} $id $& \\n \\ """ \'\'\' */ größe 😀\n  next\r\nline "';
