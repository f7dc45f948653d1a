// What the recipes that call an HTTP Connection share.

import { SDK_PACKAGE } from "../../../sdk/package.ts";
import type { Connection, HttpAnswer } from "../../simulator/scenario/schema.ts";
import type { Field, Values } from "../fields.ts";
import type { Helper } from "../snippet.ts";
import type { DagLanguage } from "../support.ts";
import { connectionField, type SetUp } from "./recipe.ts";

export const SEND: Record<DagLanguage, Helper> = {
  typescript: {
    name: "send",
    imports: { getClient: SDK_PACKAGE, getContext: SDK_PACKAGE },
    code: `
/** Calls an HTTP Connection. A password with no login is sent as a bearer token. */
async function $helper(connId«: string», method«: string», path«: string», body«?: unknown») {
  const connection = await $getClient().getConnectionOrThrow(connId);
  const { host, schema, port, login, password } = connection;
  if (!host) throw new Error(\`The Connection \${connId} has no host\`);
  const base = host.includes("://") ? host : \`\${schema || "https"}://\${host}\`;
  const url = new URL(base.replace(/\\/$/, "") + path);
  if (port) url.port = String(port);
  const headers = new Headers({ "content-type": "application/json" });
  const basic = Buffer.from(\`\${login}:\${password ?? ""}\`).toString("base64");
  if (login) headers.set("authorization", \`Basic \${basic}\`);
  else if (password) headers.set("authorization", \`Bearer \${password}\`);
  const signal = AbortSignal.any([$getContext().signal, AbortSignal.timeout(60_000)]);
  const response = await fetch(url, { method, headers, body: JSON.stringify(body), signal });
  if (!response.ok) throw new Error(\`\${connId} answered \${response.status}\`);
  const text = await response.text();
  const isJson = response.headers.get("content-type")?.includes("json");
  return text && isJson ? JSON.parse(text) : text;
}`,
  },
  python: {
    name: "send",
    imports: {
      Any: "typing",
      BaseHook: "airflow",
      Request: "urllib.request",
      b64encode: "base64",
      dumps: "json",
      loads: "json",
      urlopen: "urllib.request",
      urlsplit: "urllib.parse",
    },
    code: `
def $helper(conn_id: str, method: str, path: str, body: $Any = None) -> $Any:
    """Calls an HTTP Connection. A password with no login is sent as a bearer token."""
    conn = $BaseHook.get_connection(conn_id)
    if not conn.host:
        raise ValueError(f"The Connection {conn_id} has no host")
    scheme = conn.schema or "https"
    base = $urlsplit(conn.host if "://" in conn.host else f"{scheme}://{conn.host}")
    if conn.port and not base.port:
        base = base._replace(netloc=f"{base.netloc}:{conn.port}")
    data = None if body is None else $dumps(body).encode()
    request = $Request(base.geturl().rstrip("/") + path, data, method=method)
    request.add_header("Content-Type", "application/json")
    if conn.login:
        basic = $b64encode(":".join([conn.login, conn.password or ""]).encode()).decode()
        request.add_unredirected_header("Authorization", f"Basic {basic}")
    elif conn.password:
        request.add_unredirected_header("Authorization", f"Bearer {conn.password}")
    with $urlopen(request, timeout=60) as response:
        text = response.read().decode()
        is_json = "json" in response.headers.get_content_type()
    return $loads(text) if text and is_json else text`,
  },
};

export function addressFields(connection: string, path: string): Field[] {
  return [
    connectionField(connection, "An HTTP Connection: its host, and its login or token"),
    { name: "path", label: "Path", type: "text", required: true, initial: path },
  ];
}

/** Python sends a path as it is and `fetch` respells it, so only one that needs no respelling is taken. */
export function pathFault({ path }: Values): string | undefined {
  const isPlain =
    /^\/[\w\-.~!$&()*+,;=:@%/?[\]]*$/.test(path as string) && !/\/\.\.?(?:[/?]|$)/.test(path as string);
  return isPlain
    ? undefined
    : 'A path starts with "/", and has only the characters of a URL. Write a space as %20.';
}

/** The Connection, and answers for its path. */
export function answering(
  { connection, path }: Values,
  known: (id: string) => Connection | undefined,
  ...answers: Omit<HttpAnswer, "url">[]
): SetUp {
  const id = connection as string;
  const given = known(id) ?? { type: "http", host: "https://api.example.com" };
  const host = /^(?:\w+:\/\/)?([^/:]*)/.exec(given.host ?? "")![1];
  const url = known(id) ? `*://${host}*${path}` : `${given.host}${path}`;
  return { connections: { [id]: given }, http: answers.map((answer) => ({ url, ...answer })) };
}
