import { cpSync } from "node:fs";
import { join, resolve } from "node:path";
import { mockAirflow, TOKEN } from "../cli/testing/mock-airflow.ts";
import { startOpen } from "../cli/testing/start-open.ts";
import { readReplies } from "../core/deployed/testing/recorded.ts";
import { BUILT_SITE } from "../scripts/static-host.ts";
import { expect, Ide, openTab, test } from "./ide.ts";

const COMMAND = resolve(BUILT_SITE, "../cli/dagwright.js");
const MARKUP = "<img src=x id=injected>";

test("real runs are shown, explained, followed and replayed, and the token stays out of the page", async ({
  page,
}, { outputDir }) => {
  const replies = readReplies();
  let change = (text) => text.replaceAll("load found no rows", `load found no rows ${MARKUP} ${TOKEN}`);
  let isRefusing = false;
  const mock = await mockAirflow({
    intercept({ url }, response) {
      if (isRefusing) return response.writeHead(403).end('{"detail": "Forbidden"}');
      const { status, body } = replies.get(url.replace("/airflow/api/v2", "")) ?? {};
      return (
        status === 200 && response.end(change(Array.isArray(body) ? body.join("\n") : JSON.stringify(body)))
      );
    },
  });
  cpSync("core/deployed/fixtures/dags", join(outputDir, "dags"), { recursive: true });
  process.env.AIRFLOW_TOKEN = TOKEN;
  const server = await startOpen(COMMAND, outputDir, "0", "--airflow", mock.url);
  delete process.env.AIRFLOW_TOKEN;

  const [received, errors] = [[], []];
  page.on("requestfinished", (request) => {
    const whole = async (response) =>
      `${request.url()} ${JSON.stringify(response.headers())} ${await response.text()}`;
    received.push(
      request
        .response()
        .then(whole)
        .catch(() => `unread ${request.url()}`),
    );
  });
  page.on("pageerror", (error) => errors.push(error.stack));
  const ide = new Ide(page);
  const button = (name) => page.getByRole("button", { name, exact: true });
  const tab = (name) => openTab(page, name);
  const status = page.getByLabel("State of the Dag Run");
  const showDag = (id) => page.getByLabel("Dag", { exact: true }).selectOption(id);
  const pickRun = async (runId) => {
    const picker = page.getByLabel("Run in Airflow");
    const option = picker.locator("option", { hasText: new RegExp(`^${runId}(:|$)`) });
    await picker.selectOption(await option.getAttribute("value"));
  };
  try {
    await ide.open(server.url.href);
    await showDag("etl");
    await ide.task("extract").click();
    await ide.command("Fail always");
    await button("Airflow").click();
    await pickRun("broken");
    await expect(status).toHaveText("failedin Airflow");
    await expect(button("Run")).toHaveCount(0);
    await expect(ide.task("report")).toHaveAttribute("data-state", "upstream_failed");

    await ide.task("report").click();
    const logEnd = page.getByLabel("The end of the log");
    await expect(logEnd).toContainText(`load found no rows ${MARKUP}`);
    await expect(logEnd.getByRole("button", { name: /^dags\/nights\.py:\d+$/ }).first()).toBeVisible();
    await expect(logEnd).toContainText("load: fail");
    await expect(page.locator("#injected")).toHaveCount(0);
    await button("See all of it").click();
    await page.getByLabel("Try", { exact: true }).selectOption("1");
    await expect(page.getByLabel("Log", { exact: true })).toContainText("load: fail");
    await ide.task("extract").click();
    expect(mock.requests.filter(({ url }) => url.includes("/broken/taskInstances?"))).toHaveLength(1);
    await button("XCom").click();
    await expect(page.getByRole("tabpanel")).toContainText('"rows":3');
    await tab("Timeline");
    await expect(page.locator("button.critical").first()).toContainText("extract");
    await tab("Grid");
    await expect(button("load in cleared: success")).toBeVisible();
    await expect(ide.banner).toHaveCount(0);

    await button("Replay here").click();
    await expect(page.getByRole("dialog")).toContainText("Replace your scenario?");
    await button("Replace").click();
    await expect(button("Simulator")).toHaveAttribute("aria-pressed", "true");
    await expect(status).toHaveText("failed");
    await expect(ide.task("extract")).toHaveAttribute("data-state", "success");
    await expect(ide.task("report")).toHaveAttribute("data-state", "upstream_failed");
    await button("Airflow").click();
    await expect(page.getByLabel("Run in Airflow").locator(":checked")).toHaveText("broken");

    await showDag("changing");
    await pickRun("old");
    await expect(ide.banner).toContainText("This run is of version 1");
    await button("old_name in old: success").dblclick();
    await expect(page.getByRole("heading", { name: "old_name" })).toBeVisible();
    await ide.task("new_name").click();
    await ide.write(
      'from airflow.sdk import DAG\nfrom airflow.providers.standard.operators.empty import EmptyOperator\nwith DAG("changing"):\n    EmptyOperator(task_id="start")\n',
    );
    await expect(ide.banner).toContainText("The code here differs from what is deployed");

    await showDag("starved");
    await expect(status).toHaveText("runningin Airflow");
    isRefusing = true;
    await expect(ide.banner).toContainText("403");
    await expect(status).toContainText("not up to date");
    isRefusing = false;
    await button("Try again").click();
    // Two more polls, so that only following can bring the change.
    const polls = () => mock.requests.filter(({ url }) => url.includes("/starved/dagRuns?")).length;
    await expect.poll(polls).toBeGreaterThan(polls() + 1);
    await expect(status).toHaveText("runningin Airflow");
    change = (text) => text.replace(/"state":"(running|scheduled)"/g, '"state":"failed"');
    await expect(status).toHaveText("failedin Airflow");
    await expect(page.locator("[data-task-id][data-state=failed]").first()).toBeVisible();

    const texts = await Promise.all(received);
    expect(texts.some((text) => text.includes("/api/airflow-log") && text.includes(MARKUP))).toBe(true);
    expect(texts.filter((text) => text.includes(TOKEN) || /^unread .*\/api\//.test(text))).toEqual([]);
    expect(texts.filter((text) => text.startsWith(new URL(mock.url).origin))).toEqual([]);
    expect(mock.requests.filter(({ method }) => method !== "GET")).toEqual([]);
    expect(errors).toEqual([]);
  } finally {
    mock.close();
    await server.kill();
  }
});
