// Each feature once, on a copy of any project that `--project` names. Its code runs in the sandbox.

import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Page } from "@playwright/test";
import { startOpen } from "../../cli/testing/start-open.ts";
import { plural } from "../../core/words.ts";
import { withPage } from "../browser.ts";
import { COMMAND, dagwright, folderWith, type Printed } from "../command.ts";
import { goTo, PAUSE_MS, timeUntil } from "../ide.ts";
import { median, type Suite, timed } from "../suite.ts";

/** With a dash, it can be written only in a string. */
const TYPED_ID = "bench-typed";
const MOST_CARDS = 100;

type Times = Record<string, number>;

/** A task that has been renamed to `TYPED_ID` since the last commit, and the file where that is written. */
interface Renamed {
  dag: string;
  file: string;
}

function committedCopy(path: string): string {
  const folder = folderWith();
  cpSync(path, folder, { recursive: true, filter: (source) => basename(source) !== ".git" });
  const settings = ["user.name=Bench", "user.email=bench@example.com", "gc.auto=0"];
  for (const args of ["init -q", "add .", "commit -qm Start"])
    execFileSync("git", [...settings.flatMap((each) => ["-c", each]), ...args.split(" ")], { cwd: folder });
  return folder;
}

async function timeCommands(folder: string, times: Times): Promise<Renamed & { dags: number }> {
  async function time(name: string, ...args: string[]): Promise<Printed> {
    let printed: Printed;
    times[`dagwright ${name}`] = await timed(async () => (printed = await dagwright(folder, args)), 1);
    return printed;
  }
  // The first run after a build makes Python's snapshot.
  await dagwright(folder, ["graph", "."]);
  const { dags } = await time("graph", "graph", ".");
  await time("check", "check", ".");
  await time("simulate, every Dag", "simulate", ".");
  const largestFirst = (dags as { id: string; tasks: { id: string }[] }[])
    .filter(({ tasks }) => tasks.length > 0 && tasks.length <= MOST_CARDS)
    .sort((a, b) => b.tasks.length - a.tasks.length);
  for (const { id: dag, tasks } of largestFirst) {
    const edit = (name: string, op: string, ...more: string[]): Promise<Printed> => {
      const intent = JSON.stringify({ op, id: tasks.at(-1)!.id, to: TYPED_ID });
      return time(`edit, ${name}`, "edit", ".", intent, "--dag", dag, ...more);
    };
    // The page duplicates it too, which must need no question.
    if (!(await edit("a duplicate", "duplicate-task")).ok) continue;
    const { ok, diff } = await edit("a rename", "rename-task", "--write");
    if (!ok) continue;
    await time("simulate, one Dag", "simulate", ".", "--dag", dag);
    await time("check --base", "check", ".", "--base", "HEAD");
    const compared = await time("diff --base", "diff", ".", "--base", "HEAD");
    if (!JSON.stringify(compared).includes(TYPED_ID)) throw new Error("diff did not see the rename.");
    return { dag, file: /^\+\+\+ b\/(.*)/m.exec(diff)![1]!, dags: dags.length };
  }
  throw new Error("No Dag of this project loads and has a task that can be duplicated and renamed.");
}

async function timeTyping(page: Page): Promise<number> {
  await page.locator(".editor").click();
  await page.keyboard.press("Control+f");
  await page.keyboard.insertText(TYPED_ID);
  await page.locator(".editor .currentFindMatch").waitFor();
  for (const key of ["Escape", "ArrowRight"]) await page.keyboard.press(key);
  const times: number[] = [];
  let id = TYPED_ID;
  for (const letter of "abcdefghijk") {
    id += letter;
    times.push(await timeUntil(page, `[data-task-id$="${id}"]`, () => page.keyboard.press(letter)));
    await page.waitForTimeout(PAUSE_MS);
  }
  return median(times);
}

async function timePage(page: Page, url: string, { dag, file }: Renamed, times: Times): Promise<void> {
  const click = (name: string) => () => page.getByRole("button", { name, exact: true }).click();
  const command = (title: string) => () => goTo(page, title);
  const measure = async (name: string, ...step: [string, () => Promise<void>, RegExp?]): Promise<void> => {
    times[name] = await timeUntil(page, ...step);
    await page.waitForTimeout(500);
  };
  for (const visit of ["first visit", "second visit"]) {
    const start = performance.now();
    await page.goto(url);
    await page.locator(".canvas[data-nodes] [data-task-id]").first().waitFor({ state: "attached" });
    times[`Opening to the first graph, ${visit}`] = performance.now() - start;
    await page.locator(".banner[role=status]").waitFor({ state: "detached" });
    await page.locator(`option[value=${JSON.stringify(dag)}]`).waitFor({ state: "attached" });
    times[`Opening to every Dag read, ${visit}`] = performance.now() - start;
    // The editor and the worker for runs start now.
    await page.waitForTimeout(3_000);
    await page.getByLabel("Dag", { exact: true }).selectOption(dag);
  }
  await measure("The overview", ".overview [data-dag-id]", () => page.keyboard.press("Control+4"));
  await click("To the editor")();
  await goTo(page, file);
  await click("Fit the graph")();
  times["Keystroke to graph"] = await timeTyping(page);
  await page.keyboard.press("Control+Shift+f");
  await page.getByRole("textbox", { name: "Find in files" }).waitFor();
  await measure("Find in files", ".find-summary", () => page.keyboard.insertText("task"), /\d result/);
  await measure(
    "Format, the first time",
    ".toast",
    command("Format the file"),
    /^Formatted|nothing to change/,
  );
  await goTo(page, TYPED_ID);
  const nodes = await page.locator(".canvas").getAttribute("data-nodes");
  await measure("An edit: Duplicate", `.canvas:not([data-nodes="${nodes}"])`, command("Duplicate"));
  await page.keyboard.press("Escape");
  await measure("Run, to the first state", "[data-task-id][data-state]", click("Run"));
  await goTo(page, "Reset");
  await measure("Compare with HEAD", ".changes", command("Compare with HEAD"), new RegExp(TYPED_ID));
  await measure("Deploy, to its steps", ".deploy-steps", command("Deploy to Airflow"));
  const download = () => Promise.all([page.waitForEvent("download"), click("Download the project")()]);
  times["Deploy, to its zip"] = await timed(download, 1);
}

export const suite: Suite = {
  name: "project",
  async *run({ projects }) {
    if (projects.length === 0) console.log("project: skipped, as no --project PATH was given.");
    for (const path of projects) {
      const folder = committedCopy(path);
      const times: Times = {};
      const renamed = await timeCommands(folder, times);
      const server = await startOpen(COMMAND, folder, "0", "--python", "");
      await withPage((page) => timePage(page, server.url.href, renamed, times)).finally(server.kill);
      const input = `${basename(resolve(path))}, ${plural(renamed.dags, "Dag")}`;
      for (const [measure, ours] of Object.entries(times)) yield { measure, input, ours };
    }
  },
};
