import { dagFile, expect, openTab, test } from "./ide.ts";

const button = (page, name) => page.getByRole("button", { name, exact: true });
const list = (page, name) => page.getByRole("list", { name, exact: true });
const expectRun = (page, state) =>
  expect(page.locator(".run-status")).toHaveAttribute("data-run-state", state);

async function expectStates(ide, states) {
  for (const [id, state] of Object.entries(states))
    await expect(ide.task(id)).toHaveAttribute("data-state", state);
}

/** Pastes a Dag and has it play without pauses. */
async function writeFast(ide, text) {
  await ide.command("Speed: instant");
  await ide.write(text);
}

async function whatIf(ide, id, title) {
  await ide.task(id).click({ button: "right" });
  await ide.page.getByRole("menuitem", { name: "What if" }).click();
  await ide.page.getByRole("menuitem", { name: title }).click();
}

const PAIR = dagFile(`
const a = dag.task("a", async () => 20)();
dag.task("b", async ({ n }: { n: number }) => n + 1)({ n: a });
`);

test("a race is named, and its other order plays", async ({ ide, page }) => {
  await writeFast(
    ide,
    dagFile(`
const side = dag.task("side", async () => 1)();
dag.if(async function pick() { return false; }).then(side);
const load = dag.task("load", async () => {
  await new Promise((resolve) => setTimeout(resolve, 5000));
  throw new Error("no");
})();
dag.task("join", async () => 1)().after(side, load);
`),
  );
  await button(page, "Run").click();
  await expectRun(page, "success");
  await expect(page.locator(".run-warning")).toContainText(
    "If pick takes longer, join ends as upstream_failed",
  );
  await list(page, "Races").getByRole("button", { name: "Play the other order" }).click();
  await expectRun(page, "failed");
  await expectStates(ide, { join: "upstream_failed" });
  await expect(list(page, "Races")).toContainText("If load takes longer, join ends as skipped");
});

test("a run plays, steps both ways, breaks, and goes stale", async ({ ide, page }) => {
  await expect(page.getByRole("button", { name: "run" })).toHaveCount(1);
  await ide.write(PAIR);
  await ide.task("b").evaluate((card) => {
    const seen = new Set();
    new MutationObserver(() => {
      card.dataset.seen = [...seen.add(card.dataset.state)].join(" ");
    }).observe(card, { attributeFilter: ["data-state"] });
  });
  await button(page, "Run").click();
  await expectRun(page, "success");
  await expect(ide.task("b")).toHaveAttribute("data-seen", /scheduled queued running success$/);
  await expect(page.locator(".edge-value")).toHaveText("20");

  await button(page, "Step back").click();
  await expectStates(ide, { b: "success" });
  await expectRun(page, "running");
  await button(page, "Step back").click();
  await expectStates(ide, { b: "running" });
  await page.getByRole("slider", { name: "Moment" }).press("Home");
  await expectStates(ide, { a: "none", b: "none" });
  await button(page, "Reset").click();
  await expect(page.locator(".run-status")).toHaveText("Not started");
  for (const a of ["scheduled", "queued", "running"]) {
    await button(page, "Step").click();
    await expectStates(ide, { a, b: "none" });
  }

  await ide.task("b").click();
  await page.keyboard.press("b");
  await button(page, "Run").click();
  await expect(ide.toast).toContainText("Paused at a breakpoint: b is running");
  await page.keyboard.press("l");
  const steps = list(page, "Lifecycle steps").getByRole("button");
  for (let step = 0; step < 7; step++) {
    await expect(steps.nth(step)).toHaveAttribute("aria-current", "true");
    if (step === 4)
      await expect(list(page, "Messages")).toContainText(/XComResult.*Bind arguments\{"n":20\}/);
    await button(page, "Next step").click();
  }
  await expect(list(page, "Messages")).toContainText(/SetXCom.*SucceedTaskterminal/);
  await button(page, "XCom").click();
  await expect(list(page, "XCom")).toHaveText("return_value21");
  await ide.command("Remove all breakpoints");

  await ide.write(PAIR.replace("=> 20", "=> { throw new Error('no stock'); }"));
  await expect(page.locator(".run-status")).toContainText("stale");
  await button(page, "Run").click();
  await expectRun(page, "failed");
  await ide.task("a").click();
  await button(page, "Logs").click();
  await expect(list(page, "Log")).toContainText("no stock");
  await ide.task("b").click();
  await button(page, "Why").click();
  await list(page, "Causes")
    .getByRole("button", { name: /\.ts:5$/ })
    .click();
  await expect(page.locator(".editor .active-line-number")).toHaveText("5");

  await ide.write(PAIR.replace("({ n: a })", ""));
  await button(page, "Run").click();
  await expect(ide.toast).toContainText('The Dag "demo" does not load.');
});

test("why names the cause and fixes it; what-ifs, Clear and Mark as change a run", async ({ ide, page }) => {
  await writeFast(
    ide,
    dagFile(`
const matte = dag.task("matte", async () => {})();
const gloss = dag.task("gloss", async () => {}, { retries: 1 })();
async function pick() { return true; }
dag.if(pick).then(gloss).else(matte);
dag.task("join", async () => {})().after(matte, gloss);
`),
  );
  await button(page, "Run").click();
  await expectStates(ide, { gloss: "success", join: "skipped" });
  await ide.task("join").click();
  await expect(page.locator(".why")).toContainText("matte was skipped, because pick chose gloss");
  await list(page, "Causes")
    .getByRole("button", { name: /^matte/ })
    .click();
  await expectStates(ide, { matte: "skipped", gloss: "none", join: "none" });

  // Two what-ifs in the past, the second before the first: the run goes on with both.
  await whatIf(ide, "gloss", "Fail once");
  await expect(ide.task("gloss")).toContainText("fails once");
  await button(page, "Step back").click();
  await whatIf(ide, "gloss", "Set its duration");
  await button(page, "Set").click();
  await expect(ide.task("gloss")).toContainText("takes 1 min");
  await expect(page.locator(".run-status")).not.toContainText("stale");
  await button(page, "Run").click();
  await expectRun(page, "success");
  await openTab(page, "Timeline");
  const bars = list(page, "Timeline")
    .getByRole("button", { name: /^gloss/ })
    .locator(".bar");
  await expect(bars.first()).toHaveAttribute("title", "Try 1: failed, 1 min");
  await expect(bars.last()).toHaveAttribute("title", "Try 2: success, 1 min");

  await ide.task("gloss").click();
  await page.keyboard.press("Shift+C");
  await expect(page.getByRole("dialog")).toContainText("2 Task Instances");
  await button(page, "Clear").click();
  await expect(bars).toHaveCount(3);
  await expectRun(page, "success");
  await ide.task("join").click();
  await page.keyboard.press("Shift+F");
  await button(page, "Mark as failed").click();
  await expectStates(ide, { join: "failed" });

  await ide.command("Save scenario");
  await button(page, "Save").click();
  await expect(ide.toast).toContainText("--scenario demo.scenario.json");
  await expect(page.locator(".run-status")).not.toContainText("stale");
  await ide.command("Empty the scenario");
  await button(page, "Run").click();
  await expectStates(ide, { join: "skipped" });
  await ide.command("Load scenario");
  await ide.pick("demo.scenario.json");
  await button(page, "Run").click();
  await openTab(page, "Scenario");
  await expect(page.getByText("All as expected")).toBeVisible();
  await expectStates(ide, { join: "failed" });

  await ide.command("Empty the scenario");
  await whatIf(ide, "pick", "Pick its branch");
  await ide.pick("else");
  await button(page, "Run").click();
  await expectStates(ide, { matte: "success", gloss: "skipped", join: "skipped" });
  await openTab(page, "Task");
  await ide.task("join").click();
  await page.getByRole("button", { name: "none_failed_min_one_success" }).click();
  await expectStates(ide, { join: "success" });
  expect(await ide.text()).toContain('triggerRule: "none_failed_min_one_success"');
});

test("a run awaits an answer, reads Variables and triggers another Dag", async ({ ide, page }) => {
  await writeFast(
    ide,
    `import { Bundle, Dag, getClient, triggerDagRun } from "@apache-airflow/ts-sdk";
import { approval } from "@apache-airflow/ts-sdk/hitl";
const dag = new Dag("main", { queue: "ts" });
const child = new Dag("child", { queue: "ts" });
const ask = dag.task("ask", approval({ subject: "Ship it?", body: "**Heavy** ![](logo.png) <i>", responseTimeout: 60, params: { boxes: { value: [1] } } }))();
const ship = dag.task("ship", async ({ ask }: any) => [ask.paramsInput.boxes, await getClient().getVariable("port")])({ ask });
dag.task("next", triggerDagRun({ dagId: "child" }))().after(ship);
child.task("work", async () => {})();
await new Bundle(dag, child).serve();
`,
  );
  await button(page, "Run").click();
  await expect(page.locator(".awaiting")).toContainText("ask awaits your answer");
  await button(page, "Run").click();
  await expectRun(page, "failed");

  await button(page, "Run").click();
  await expect(page.getByRole("form", { name: "Answer ask" })).toContainText("Ship it?");
  await expect(page.locator(".answer .markdown")).toHaveText("Heavy <i>");
  await expect(page.locator(".answer .markdown p > *")).toHaveText(["Heavy"]);
  await ide.command("Add a Variable");
  await page.getByLabel("Key", { exact: true }).fill("port");
  await page.getByLabel("Value", { exact: true }).fill("Oslo");
  await button(page, "Set").click();
  await page.getByLabel("boxes").fill("three");
  await button(page, "Approve").click();
  await expect(page.getByRole("form", { name: "Answer ask" })).toContainText("boxes: This is not JSON");
  await page.getByLabel("boxes").fill("[3]");
  await button(page, "Approve").click();
  await expectRun(page, "success");
  await ide.task("ship").click();
  await button(page, "XCom").click();
  await expect(list(page, "XCom")).toContainText('[[3],"Oslo"]');

  await openTab(page, "Grid");
  await page.getByRole("button", { name: /^work in manual__.*: success$/ }).click();
  await expectStates(ide, { work: "success" });
});

test("schedules, the explorer, a selection and a lone handler each open as a run", async ({ ide, page }) => {
  await writeFast(
    ide,
    PAIR.replace(
      "{ queue",
      '{ schedule: "@daily", catchup: true, startDate: new Date("2027-01-01"), queue',
    ).replace("n + 1)", 'n + 1, { triggerRule: "all_done" })'),
  );
  await openTab(page, "Schedule");
  await page.getByLabel("Unpaused at").fill("2027-01-05T15:00");
  await expect(page.getByRole("tabpanel")).toContainText("5 runs due");
  await expect(page.getByRole("tabpanel")).toContainText("both ends of its data interval are equal");
  await button(page, "Play them").click();
  await expect(page.getByRole("button", { name: /^scheduled__2027-01-0[1-5].*: success$/ })).toHaveCount(5);

  await ide.command("Explore outcomes");
  await expect(list(page, "Findings")).toContainText("When a fails, the run is still green");
  await button(page, "Play this case").click();
  await expectStates(ide, { a: "failed", b: "success" });

  await ide.command("Empty the scenario");
  await button(page, "Reset").click();
  await whatIf(ide, "b", "Run only the selection");
  await page.getByRole("dialog").getByRole("textbox").fill("6");
  await button(page, "Pin").click();
  await expectRun(page, "success");
  await openTab(page, "Task");
  await button(page, "XCom").click();
  await expect(list(page, "XCom")).toHaveText("return_value7");

  await ide.write(PAIR.replace('"a"', '"c"').replace("n + 1", "n.no.way"));
  await button(page, "Run").click();
  await expect(ide.toast).toContainText('names "a", which is not a task');
  await button(page, "Leave that out").click();
  await ide.command("Run without handlers");
  await expectStates(ide, { c: "success", b: "success" });

  await ide.write(`import { Bundle, TaskHandler } from "@apache-airflow/ts-sdk";
await new Bundle(new TaskHandler("cargo", "ship", async ({ netKg }: { netKg: number }) => netKg * 2)).serve();
`);
  await button(page, "Walk through ship").click();
  await page.getByRole("dialog").getByRole("textbox").fill('{"net_kg": 4}');
  await button(page, "Start").click();
  await expect(list(page, "Messages")).toContainText("Process start");
  await button(page, "Run").click();
  await expectRun(page, "success");
  await expect(list(page, "Messages")).toContainText('{"returned":8}');
});

test("a file passed between tasks is warned of on the canvas, and breaks on Kubernetes", async ({
  ide,
  page,
}) => {
  const tasks = `
const write = dag.task("write", async () => fs.writeFileSync("/tmp/x", "1"))();
write.before(dag.task("read", async () => fs.readFileSync("/tmp/x", "utf8"))());`;
  await writeFast(ide, `import fs from "node:fs";\n${dagFile(tasks)}`);
  await button(page, "Run").click();
  await expectRun(page, "success");
  await expect(page.locator(".run-warning")).toContainText(
    "read read /tmp/x, which write left on the same machine",
  );
  await expect(page.locator(".why")).toContainText("On Celery and Kubernetes that breaks");
  await button(page.locator(".run-warning"), "See it break on Kubernetes").click();
  await expectStates(ide, { write: "success", read: "failed" });
  await expect(page.locator(".run-warning").or(ide.banner)).toHaveCount(0);
  await expect(page.locator(".why")).toContainText("which has a disk of its own");
});
