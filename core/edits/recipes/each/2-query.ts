import { SDK_PACKAGE } from "../../../../sdk/package.ts";
import { connectionField, type Recipe } from "../recipe.ts";

export const recipe: Recipe = {
  title: "SQL query",
  summary: "Runs a query and returns its rows. In TypeScript it uses the package pg.",
  icon: "sql",
  keywords: "postgres select table warehouse",
  id: "run_query",
  fields: [
    connectionField("database", "In TypeScript, a Postgres Connection"),
    { name: "sql", label: "SQL", type: "lines", required: true, initial: "SELECT 1 AS answer" },
  ],
  code: {
    typescript: {
      helper: {
        name: "queryPostgres",
        imports: { Client: "pg", getClient: SDK_PACKAGE },
        code: `
/** Runs one statement on a Postgres Connection, and gives its rows as JSON. */
async function $helper(connId«: string», sql«: string»)«: Promise<unknown[]>» {
  const connection = await $getClient().getConnectionOrThrow(connId);
  const { sslmode = "disable" } = JSON.parse(connection.extra || "{}");
  const client = new $Client({
    host: connection.host ?? undefined,
    port: connection.port ?? undefined,
    user: connection.login ?? undefined,
    password: connection.password ?? undefined,
    database: connection.schema ?? undefined,
    ssl: /^(require|verify)/.test(sslmode),
  });
  await client.connect();
  try {
    const { rows = [] } = await client.query(sql);
    return JSON.parse(JSON.stringify(rows));
  } finally {
    await client.end();
  }
}`,
      },
      code: `
const $name = $dag.task($id, async () => $helper($connection, $sql), { $options })();`,
    },
    python: {
      imports: { SQLExecuteQueryOperator: "airflow" },
      code: `
$name = $SQLExecuteQueryOperator(task_id=$id, conn_id=$connection, sql=$sql, $home)`,
    },
  },
  // The sandbox has no database. It scripts Python's operator by itself.
  setUp: (_values, _known, language) => (language === "typescript" ? { returns: [{ answer: 1 }] } : {}),
};
