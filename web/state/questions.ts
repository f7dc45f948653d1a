// Dialogs as promises. Dismissing one answers undefined.

import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { createStore } from "zustand/vanilla";
import { readOnly } from "./store.ts";

export interface TextQuestion {
  title: string;
  label: string;
  initial?: string;
  /** The button's text. */
  accept: string;
  /** Why a text will not do, if it will not. */
  fault?(text: string): string | undefined;
}

export interface ChoiceQuestion {
  title: string;
  message: string;
  details?: string[];
  /** The first is the default. The answer is the one chosen. */
  choices: string[];
  /** The first choice destroys something. */
  isDestructive?: boolean;
}

export interface PickItem {
  value: string;
  label: string;
  icon?: LucideIcon;
  hint?: string;
  /** As they are shown, such as `Ctrl+K`. */
  keys?: string;
  /** More phrases that find it, in lower case and parted by commas. */
  words?: string;
  /** Why it cannot be picked. */
  disabled?: string;
}

export interface PickQuestion {
  title: string;
  items: PickItem[];
  /** An item to end the list with, whatever is typed. */
  lastResort?(query: string): PickItem;
}

export type Question = { answer(value: string | undefined): void } & (
  | ({ kind: "text" } & TextQuestion)
  | ({ kind: "choice" } & ChoiceQuestion)
  | ({ kind: "pick" } & PickQuestion)
  | { kind: "custom"; render(close: () => void): ReactNode }
);

const store = createStore<{ question: Question | undefined }>(() => ({ question: undefined }));
export const useQuestion = readOnly(store);

function put(make: (answer: Question["answer"]) => Question): Promise<string | undefined> {
  store.getState().question?.answer(undefined);
  return new Promise((resolve) => {
    const question = make((value) => {
      if (store.getState().question === question) store.setState({ question: undefined });
      resolve(value);
    });
    store.setState({ question });
  });
}

export function askText(question: TextQuestion): Promise<string | undefined> {
  return put((answer) => ({ kind: "text", ...question, answer }));
}

export function askChoice(question: ChoiceQuestion): Promise<string | undefined> {
  return put((answer) => ({ kind: "choice", ...question, answer }));
}

/** A searchable list of any length. */
export function askPick(question: PickQuestion): Promise<string | undefined> {
  return put((answer) => ({ kind: "pick", ...question, answer }));
}

/** `render` returns a `<Dialog>`. */
export function showDialog(render: (close: () => void) => ReactNode): void {
  void put((answer) => ({ kind: "custom", render, answer }));
}
