import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { readReplies } from "../../core/deployed/testing/recorded.ts";

export const TOKEN = "a-token-that-must-never-show";

/**
 * Serves the recorded replies under the base path `/airflow`, to the user `ada` with the password `lovelace`.
 * `intercept(request, response)` answers in its place if it returns something true.
 */
export async function mockAirflow({ intercept = () => false, port = 0 } = {}) {
  const replies = readReplies();
  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = await text(request);
    requests.push({ method, url, authorization: headers.authorization });
    if (intercept(request, response)) return;
    const send = (status, json) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(json));
    if (url === "/airflow/auth/token") {
      const isKnown = body === JSON.stringify({ username: "ada", password: "lovelace" });
      return isKnown
        ? send(201, { access_token: TOKEN })
        : send(401, { detail: `Invalid credentials ${body}` });
    }
    const [, target] = url.split(/^\/airflow\/api\/v2/);
    if (target === undefined) return send(404, { detail: "Not Found" });
    if (headers.authorization !== `Bearer ${TOKEN}`) return send(401, { detail: "Token Expired" });
    const reply = replies.get(target) ?? { status: 404, body: { detail: "It was not recorded" } };
    return Array.isArray(reply.body) ? response.end(reply.body.join("\n")) : send(reply.status, reply.body);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/airflow`,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
