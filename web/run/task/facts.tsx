// The times and the result of a Dag Run or a Task Instance, at a glance.

import type { ReactNode } from "react";
import type { Instance, Run, RunSource } from "../../../core/runs/source.ts";
import { dateText, shortDuration } from "../text.tsx";

const LONGEST_VALUE = 200;

type Fact = [name: string, value: string | null | undefined];

const moment = (time: number | null): string | null => (time === null ? null : `${dateText(time)} UTC`);

function timesOf({ startDate, endDate }: Run | Instance): Fact[] {
  const took = startDate === null || endDate === null ? null : shortDuration(endDate - startDate);
  return [
    ["Started", moment(startDate)],
    ["Took", took],
  ];
}

function Facts({ facts }: { facts: Fact[] }): ReactNode {
  const known = facts.filter(([, value]) => value);
  if (known.length === 0) return null;
  return (
    <dl className="run-facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt className="heading">{name}</dt>
          <dd className="mono clip">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function RunFacts({ run }: { run: Run }): ReactNode {
  return <Facts facts={[["Logical date", moment(run.logicalDate)], ...timesOf(run)]} />;
}

export function InstanceFacts({ source, row }: { source: RunSource; row: Instance }): ReactNode {
  if (row.tries.length === 0) return null;
  const result = JSON.stringify(source.returnValue(row.id) ?? undefined)?.slice(0, LONGEST_VALUE);
  return <Facts facts={[...timesOf(row), ["Worker", row.worker], ["Returned", result]]} />;
}
