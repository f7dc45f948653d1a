import { LocateFixed } from "lucide-react";
import { type ReactNode, useRef } from "react";
import type { Scenario } from "../../core/simulator/public/scenario.ts";
import { asText } from "../../core/simulator/public/scenario-reading.ts";
import { selectInstance, showRun } from "../run/navigate.ts";
import { editConnection, editVariable } from "../run/scenario/dialogs.tsx";
import { useScenario } from "../state/scenario.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { StateBadge } from "../ui/state-badge.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import type { Picture } from "./picture.ts";
import { showArchitecture, type TableName, useArchitecture } from "./store.ts";
import { type Row, type Stored, TABLES } from "./tables.ts";

const LONGEST_CELL = 200;
const CHARACTER_PX = 6.7;
const EDITORS: Partial<Record<TableName, [label: string, edit: (key?: string) => void]>> = {
  variable: ["Add a Variable", editVariable],
  connection: ["Add a Connection", editConnection],
};

function beforeAnyRun({ variables = {}, connections = {} }: Scenario): Stored {
  return {
    runs: () => [],
    instances: () => [],
    xcoms: () => [],
    variables: () =>
      Object.entries(variables).map(([key, value]) => [key, { value: asText(value), description: null }]),
    connections: () => Object.entries(connections),
  };
}

/** The table that the user keeps open, else the last that a message concerned. */
function useOpenTable({ traffic, rushing }: Picture): TableName {
  const kept = useArchitecture(({ table }) => table);
  const followed = useRef<TableName>("task_instance");
  const isOneStep = !rushing && traffic.passed.length === 0;
  followed.current = isOneStep ? (traffic.touches.at(-1)?.table ?? followed.current) : "task_instance";
  return kept ?? followed.current;
}

export function Database({ picture }: { picture: Picture }): ReactNode {
  const { scenario } = useScenario();
  const follows = useArchitecture(({ table }) => table === undefined);
  const open = useOpenTable(picture);
  const { columns, empty, rows: read } = TABLES[open];
  const rows = read(picture.view ?? beforeAnyRun(scenario));
  const { touches } = picture.traffic;
  const own = touches.filter(({ table }) => table === open);
  const marks = new Map(own.map(({ key, how }) => [key, how]));
  const names = Object.keys(columns);
  const shares = Object.values(columns).map((needed) => `minmax(${needed * CHARACTER_PX}px, ${needed}fr)`);
  const style = { gridTemplateColumns: `${shares.join(" ")} 50px` };
  const [addLabel, edit] = EDITORS[open] ?? [];
  const choose = ({ instance, key }: Row): void => {
    if (instance) selectInstance(instance);
    else if (edit) edit(key);
    else showRun(Number(key));
  };
  return (
    <section className="detail database" aria-label="Rows of the metadata database">
      <div className="row detail-bar">
        <fieldset className="segments" aria-label="Table">
          {(Object.keys(TABLES) as TableName[]).map((name) => (
            <button
              key={name}
              type="button"
              className="button quiet mono"
              aria-pressed={name === open}
              data-touched={touches.some(({ table }) => table === name) || undefined}
              onClick={() => showArchitecture({ table: name })}
            >
              {name}
            </button>
          ))}
        </fieldset>
        <span className="spacer" />
        <IconButton
          icon={LocateFixed}
          label="Open the table that each message concerns"
          aria-pressed={follows}
          onClick={() => showArchitecture({ table: follows ? open : undefined })}
        />
      </div>
      <div className="table">
        <div className="table-row heading" style={style}>
          {names.map((name) => (
            <span key={name} className="clip">
              {name}
            </span>
          ))}
        </div>
        {rows.length === 0 ? (
          <div className="empty">
            <p>{empty}</p>
            {edit && (
              <button type="button" className="link" onClick={() => edit()}>
                {addLabel}
              </button>
            )}
          </div>
        ) : (
          <VirtualList
            key={open}
            label={open}
            count={rows.length}
            rowHeight={22}
            current={rows.findIndex(({ key }) => key === own.at(-1)?.key)}
          >
            {(index) => {
              const row = rows[index]!;
              const mark = marks.get(row.key);
              return (
                <button
                  type="button"
                  className="item table-row"
                  style={style}
                  data-mark={mark}
                  onClick={() => choose(row)}
                >
                  {row.cells().map((cell, column) =>
                    typeof cell === "string" ? (
                      <code key={names[column]} className="clip" title={cell.slice(0, LONGEST_CELL)}>
                        {cell.slice(0, LONGEST_CELL)}
                      </code>
                    ) : (
                      <StateBadge key={names[column]} state={cell.state} />
                    ),
                  )}
                  <span className="mark">{mark}</span>
                </button>
              );
            }}
          </VirtualList>
        )}
      </div>
    </section>
  );
}
