// What the recipes that post to Slack share.

import { SDK_PACKAGE } from "../../../sdk/package.ts";
import type { Helper } from "../snippet.ts";
import type { DagLanguage } from "../support.ts";
import { connectionField, type Recipe } from "./recipe.ts";

export const POST_TO_SLACK: Record<DagLanguage, Helper> = {
  typescript: {
    name: "postToSlack",
    imports: { getClient: SDK_PACKAGE },
    code: `
/** The Connection's password is the webhook's URL, or its part after "services/". */
async function $helper(connId«: string», text«: string») {
  const { password } = await $getClient().getConnectionOrThrow(connId);
  if (!password) throw new Error(\`The Connection \${connId} has no password\`);
  const base = password.includes("://") ? "" : "https://hooks.slack.com/services/";
  const response = await fetch(base + password, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ text }),
    signal: AbortSignal.timeout(60_000),
  });
  if (!response.ok) throw new Error(\`\${connId} answered \${response.status}\`);
}`,
  },
  python: {
    name: "post_to_slack",
    imports: { BaseHook: "airflow", Request: "urllib.request", dumps: "json", urlopen: "urllib.request" },
    code: `
def $helper(conn_id: str, text: str) -> None:
    """The Connection's password is the webhook's URL, or its part after "services/"."""
    password = $BaseHook.get_connection(conn_id).password
    if not password:
        raise ValueError(f"The Connection {conn_id} has no password")
    base = "" if "://" in password else "https://hooks.slack.com/services/"
    data = $dumps({"text": text}).encode()
    request = $Request(base + password, data, {"Content-Type": "application/json"})
    $urlopen(request, timeout=60).close()`,
  },
};

export const SLACK_CONNECTION = connectionField("slack", "Its password is the URL of an incoming webhook");

/** The answer names only the webhook's host, since the rest is a secret. */
export const slackSetUp: Recipe["setUp"] = ({ connection }, known) => {
  const id = connection as string;
  const given = known(id) ?? { type: "slackwebhook", password: "https://hooks.example.com/services/example" };
  const origin = /^\w+:\/\/[^/]*/.exec(given.password ?? "")?.[0] ?? "https://hooks.slack.com";
  return { connections: { [id]: given }, http: [{ url: `${origin}/*`, method: "POST", text: "ok" }] };
};
