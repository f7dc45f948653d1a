// Clear and Mark as, with the instances that they would take in.

import { type ReactNode, useState } from "react";
import { hasActions } from "../../../core/runs/extras.ts";
import type { Instance } from "../../../core/runs/source.ts";
import { plural } from "../../../core/words.ts";
import { showDialog } from "../../state/questions.ts";
import { LongName } from "../../ui/long-name.tsx";
import { StateBadge } from "../../ui/state-badge.tsx";
import { VirtualList } from "../../ui/virtual-list.tsx";
import { FormDialog } from "../form-dialog.tsx";
import { player, selectedInstance, useRun, useRunSource } from "../store.ts";
import { instanceName } from "../text.tsx";

type Operation = "clear" | "success" | "failed";

const LABELS = { downstream: "Downstream", upstream: "Upstream", onlyFailed: "Only failed" };

function Intervention({ op, row, close }: { op: Operation; row: Instance; close(): void }): ReactNode {
  const source = useRunSource();
  const [reach, setReach] = useState({ downstream: op === "clear", upstream: false, onlyFailed: false });
  const { onlyFailed, ...relatives } = reach;
  const isOneOfMany = row.mapIndex >= 0 && useRun.getState().picked.instance === row.id;
  const target = { task: row.taskId, ...(isOneOfMany && { mapIndex: row.mapIndex }), ...relatives };
  const rows =
    source && hasActions(source)
      ? source.selection(row.run, { ...target, onlyFailed }, op === "clear" ? op : "mark")
      : [];
  const verb = op === "clear" ? "Clear" : `Mark as ${op}`;
  const submit = async (): Promise<void> => {
    void (await player()).apply(
      op === "clear" ? { op: "clear", ...target, onlyFailed } : { op: "mark", ...target, state: op },
      row.run,
    );
  };
  const options = (Object.keys(LABELS) as (keyof typeof LABELS)[]).filter(
    (name) => op === "clear" || name !== "onlyFailed",
  );
  return (
    <FormDialog
      title={`${verb}: ${isOneOfMany ? instanceName(row) : row.taskId}`}
      accept={verb}
      close={close}
      submit={submit}
    >
      <div className="row reach">
        {options.map((name) => (
          <label key={name} className="row">
            <input
              type="checkbox"
              checked={reach[name]}
              onChange={(event) => setReach({ ...reach, [name]: event.target.checked })}
            />
            {LABELS[name]}
          </label>
        ))}
      </div>
      <h3 className="heading">
        {plural(rows.length, "Task Instance")}
        {op === "clear" && " will run again"}
      </h3>
      <div style={{ height: 26 * Math.min(rows.length, 7) }}>
        <VirtualList label="Task Instances that it takes in" count={rows.length}>
          {(index) => (
            <div className="row taken">
              <LongName className="spacer mono">{instanceName(rows[index]!)}</LongName>
              <StateBadge state={rows[index]!.state} />
            </div>
          )}
        </VirtualList>
      </div>
    </FormDialog>
  );
}

export function intervene(op: Operation): void {
  const row = selectedInstance()!;
  showDialog((close) => <Intervention op={op} row={row} close={close} />);
}
