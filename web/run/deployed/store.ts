// Whether the run views show a running Airflow in place of the simulator. The rest of this folder loads on demand.

import { createStore } from "zustand/vanilla";
import type { DeployedRuns } from "../../../core/deployed/source.ts";
import { readOnly } from "../../state/store.ts";

/** Absent while the simulator is on show. */
export interface Visit {
  /** Absent until Airflow has answered. */
  source?: DeployedRuns;
  /** Why the last request failed. */
  fault?: string;
}

const store = createStore<{ visit?: Visit }>(() => ({}));

export const useDeployed = readOnly(store);
export const setVisit = (visit: Visit | undefined): void => store.setState({ visit });
export const isDeployedShown = (): boolean => store.getState().visit !== undefined;
