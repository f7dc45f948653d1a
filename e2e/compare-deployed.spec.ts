import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { mockAirflow, TOKEN } from "../cli/testing/mock-airflow.ts";
import { startOpen } from "../cli/testing/start-open.ts";
import { BUILT_SITE } from "../scripts/static-host.ts";
import { expect, Ide, test } from "./ide.ts";
import { button } from "./projects.ts";

const DEPLOYED = readFileSync(new URL("../core/deployed/fixtures/dags/nights.py", import.meta.url), "utf8");
const READS = `
def read():
    from airflow.sdk import Connection, Variable
    return Variable.get("bucket"), Connection.get("crm")
`;

test("Compare with deployed follows edits, asks once, and names a server's error", async ({ page }, {
  outputDir,
}) => {
  let isRefusing = false;
  const mock = await mockAirflow({
    intercept: (_, response) => isRefusing && response.writeHead(401).end('{"detail": "Token Expired"}'),
  });
  mkdirSync(outputDir, { recursive: true });
  writeFileSync(join(outputDir, "package.json"), "{}");
  const file = join(outputDir, "nights.py");
  const write = (end) => writeFileSync(file, DEPLOYED.replace('>> named("report")', end) + READS);
  write('>> named("audit") >> named("report")');
  process.env.AIRFLOW_TOKEN = TOKEN;
  const server = await startOpen(join(BUILT_SITE, "../cli/dagwright.js"), file, "0", "--airflow", mock.url);
  delete process.env.AIRFLOW_TOKEN;
  try {
    const ide = new Ide(page);
    await ide.open(server.url.href);
    await expect(ide.task("audit")).toBeVisible({ timeout: 60_000 });
    await ide.command("Compare with deployed");
    const changes = page.locator(".changes");
    await expect(changes).toContainText(
      /1 Dag changed.*lacks.*pool .?warehouse.*Connection .?crm.*Variable .?bucket.*a run would take.*task audit.*Not seen/is,
    );
    await expect(ide.task("audit")).toHaveClass(/added/);
    await expect(ide.task("load")).not.toHaveClass(/changed/);
    await expect(page.locator(".edge.removed")).toHaveCount(1);

    const poolRequests = () => mock.requests.filter(({ url }) => url.includes("/pools")).length;
    const asked = poolRequests();
    write('>> named("report")');
    await expect(changes).toContainText("Nothing was seen to differ");
    await expect(page.locator(".edge.removed")).toHaveCount(0);
    expect(poolRequests()).toBe(asked);

    write("");
    await expect(ide.task("report")).toHaveClass(/removed/);
    isRefusing = true;
    await button(page, "Ask Airflow again").click();
    await expect(changes.getByRole("alert")).toContainText(/Nothing was compared.*expired/is);
    await expect(ide.task("report")).toBeHidden();
  } finally {
    await server.kill();
    mock.close();
  }
});
