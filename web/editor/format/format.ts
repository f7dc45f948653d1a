import { undoAction } from "../../state/gestures.ts";
import { notify } from "../../state/notices.ts";
import { applyChange, presentFiles, useDocuments } from "../../state/workspace.ts";
import { type WorkerClient, workerClient } from "../worker-client.ts";
import {
  type FormatAnswer,
  type Formatter,
  type FormatterName,
  formatterOf,
  mayHoldSettings,
} from "./formatters.ts";
import PrettierWorker from "./prettier-worker.ts?worker";
import RuffWorker from "./ruff-worker.ts?worker";

const WORKERS = { Prettier: PrettierWorker, Ruff: RuffWorker };
/** It covers the download too. */
const LIMIT_MS = 120_000;
const QUIET_MS = 400;

const clients: Partial<Record<FormatterName, WorkerClient<Formatter>>> = {};

/** Formats a file as one undo step, or says why not and changes nothing. */
export async function formatFile(path: string): Promise<void> {
  const name = formatterOf(path)!;
  const { files, opened } = useDocuments.getState();
  const text = files.get(path);
  if (text === undefined) return;
  const settingFiles = new Map([...files].filter(([each]) => mayHoldSettings(each)));
  if (clients[name]?.isStopped() !== false) clients[name] = workerClient(new WORKERS[name]());
  const client = clients[name];
  const waiting = setTimeout(() => notify({ tone: "info", message: `Formatting with ${name}…` }), QUIET_MS);
  const answer = await client
    .ask<FormatAnswer>((api) => api.format({ path, text, settingFiles }), LIMIT_MS, `${name} took too long.`)
    .catch((error: Error) => {
      client.stop(error.message);
      throw error;
    })
    .finally(() => clearTimeout(waiting));

  if (useDocuments.getState().opened !== opened) return;
  if (presentFiles().get(path) !== text)
    return notify({ tone: "info", message: `${path} changed meanwhile, and was not formatted. Try again.` });
  if (!answer.ok)
    return notify({ tone: "error", message: `${path} was not formatted. ${answer.message}`, at: answer.at });
  const { splices, notes: details } = answer;
  if (splices.length === 0)
    return notify({ tone: "info", message: `${name} has nothing to change.`, details });
  applyChange({ edits: splices.map((splice) => ({ file: path, ...splice })) }, "gesture");
  notify({ tone: "done", message: `Formatted ${path} with ${name}.`, details, action: undoAction() });
}
