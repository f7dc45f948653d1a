// The user's own machine, where tasks can run for real. Only a folder that `dagwright open` serves has one.

import { createStore } from "zustand/vanilla";
import { readOnly } from "./store.ts";

export interface Machine {
  /** The folder, on that machine. */
  root: string;
  /** Whether Python tasks run there too. */
  hasPython: boolean;
  /** The address of the Airflow that the command reads, under `--airflow`. */
  airflow?: string;
  ask<Answer>(name: string, input: object): Promise<Answer>;
  /** It gets there even as the page closes. */
  tell(name: string, input: object): void;
}

interface MachineState {
  machine: Machine | undefined;
  /** Whether the disk holds the text that the page shows. */
  isSaved(): boolean;
}

const store = createStore<MachineState>(() => ({ machine: undefined, isSaved: () => false }));
export const useMachine = readOnly(store);

export const chooseMachine = (state: MachineState): void => store.setState(state);
