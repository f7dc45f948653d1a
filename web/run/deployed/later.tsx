// The views of a running Airflow, which load only under `--airflow`.

import { type ComponentType, lazy, Suspense } from "react";
import { useMachine } from "../../state/machine.ts";

function later(name: keyof typeof import("./views.tsx")): ComponentType {
  const View = lazy(async () => ({ default: (await import("./views.tsx"))[name] }));
  return () =>
    useMachine(({ machine }) => machine?.airflow !== undefined) && (
      <Suspense>
        <View />
      </Suspense>
    );
}

export const SourceSwitch = later("SourceSwitch");
export const DeployedControls = later("DeployedControls");
export const DeployedNotes = later("DeployedNotes");
