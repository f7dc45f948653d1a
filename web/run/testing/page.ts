// The page's own stores, commands and views, without a browser. Import this first.

import React from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { vi } from "vitest";
import { PRELUDE } from "../../../worker-sandbox/testing/evaluate-source.ts";
import { commandById, registerCommands } from "../../commands/commands.ts";
import { dismissNotice } from "../../state/notices.ts";
import { useQuestion } from "../../state/questions.ts";
import { useRunOverlay } from "../../state/run-overlay.ts";
import { setScenario } from "../../state/scenario.ts";
import { select } from "../../state/selection.ts";
import { applyChange, caughtUp, openProject, replacement, useDocuments } from "../../state/workspace.ts";
import { runCommands } from "../commands.ts";
import { choosePlayback } from "../playback.ts";
import { startRuns } from "../start.ts";
import { player, useRun } from "../store.ts";

vi.hoisted(() => {
  vi.stubGlobal("matchMedia", () => ({ matches: false }));
  vi.stubGlobal("navigator", { platform: "", userAgent: "" });
});
vi.mock("../../state/crash-guard.ts", () => ({ crashedLastTime: false }));
vi.mock("../../state/engine.ts", async () => ({
  pageEngine: (await import("../../../core/workspace/testing/open-workspace.ts")).localEngine(),
  dagsToPlay: async (dags) => dags,
  pythonHost: () => undefined,
  useOwnEngine: { getState: () => ({}) },
}));
vi.mock("../../../worker-sandbox/browser/task-sandbox.ts", async () => {
  const { TaskGuest } = await import("../../../worker-sandbox/guest/task-guest.ts");
  return {
    browserTaskProcesses(files) {
      const guest = new TaskGuest(files);
      return { resume: (commands) => guest.resume(commands), dispose() {} };
    },
  };
});
// With no window, every row is in sight.
vi.mock("../../ui/virtual-list.tsx", () => ({
  VirtualList: ({ count, children }) =>
    React.createElement("ul", {}, ...Array.from({ length: count }, (_, at) => children(at))),
}));
// Outside a browser, a store's hook would give its initial state.
vi.spyOn(React, "useSyncExternalStore").mockImplementation((_, present) => present());

registerCommands(runCommands);
choosePlayback("speed", Infinity);
startRuns();

export const html = (view) => renderToStaticMarkup(React.createElement(view));

/** What a view says, with a space between the texts of its elements. */
export const textIn = (view) =>
  html(view)
    .replace(/(<[^>]*>|\s)+/g, " ")
    .replaceAll("&quot;", '"');

export const fileText = (path = "main.ts") => useDocuments.getState().files.get(path);

/** `code` has `dag`, `task(id)`, and `bundle` for more Dags. */
export const dagCode = (code) => `${PRELUDE}const bundle = new Bundle(dag);\n${code}\nawait bundle.serve();`;

export async function openFiles(files, scenario = {}) {
  openProject(new Map(files));
  setScenario(scenario);
  select({});
  dismissNotice();
  await caughtUp();
  return player();
}

export const openDag = (code, scenario) => openFiles([["main.ts", dagCode(code)]], scenario);

export async function editCode(before, after) {
  applyChange({ edits: [replacement("main.ts", fileText().replace(before, after))] }, "gesture");
  await caughtUp();
}

const ofCards = (read) =>
  Object.fromEntries([...(useRunOverlay.getState().tasks ?? [])].map(([id, task]) => [id, read(task)]));

export const cardStates = () => ofCards(({ state }) => state);
export const cardValues = () => ofCards(({ value }) => value);
export const cardsUnseen = () => ofCards(({ unseen }) => unseen);
export const badges = () => Object.fromEntries(useRunOverlay.getState().whatIfs);

/** Performs a command on these tasks. `typed` answers the question that it asks, if it asks one. */
export async function command(id, tasks = [], typed) {
  select({ nodes: tasks });
  const stop = useQuestion.subscribe(({ question }) => typed !== undefined && question?.answer(typed));
  await commandById(id).perform();
  stop();
}

/** Of the form that is open. */
export function openForm() {
  const { question } = useQuestion.getState();
  const close = () => question.answer(undefined);
  const { children, submit } = question.render(close).props;
  return {
    html: html(() => React.createElement("form", {}, ...[children].flat())),
    /** Throws what the form would show. */
    submit(fields) {
      submit((name) => fields[name] ?? "");
      close();
    },
  };
}

/** Waits for a play that a form has set off. */
export async function played() {
  const { session } = useRun.getState();
  await vi.waitUntil(() => useRun.getState().session !== session && !useRun.getState().playing, {
    interval: 2,
    timeout: 30_000,
  });
}

/** Gives the file's text. */
export async function saveScenario(name, { test }) {
  await command("scenario.save");
  openForm().submit({ name, test: test && "on" });
  return fileText(`${name}.scenario.json`);
}

export const loadScenario = (name) => command("scenario.load", [], `${name}.scenario.json`);
