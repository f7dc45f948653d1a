import { Search, TriangleAlert } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { formatCount } from "../../core/limits.ts";
import { compareNames, type DagRow, isTroubled, STARTS } from "./rows.ts";
import { clearDagFilter, filterDags, useListing } from "./store.ts";

interface ChoiceProps {
  label: string;
  field: "tag" | "owner" | "starts";
  /** One for each Dag that has it. */
  values: string[];
  names?: Record<string, string>;
}

function Choice({ label, field, values, names }: ChoiceProps): ReactNode {
  const chosen = useListing(({ filter }) => filter[field]);
  // The choice stays on offer when its last Dag has gone, or it could not be seen.
  const counts = new Map(chosen ? [[chosen, 0]] : []);
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  if (counts.size === 0) return null;
  return (
    <select
      className={`field ${chosen ? "chosen" : ""}`}
      aria-label={label}
      value={chosen}
      onChange={(event) => filterDags({ [field]: event.target.value })}
    >
      <option value="">Any {label.toLowerCase()}</option>
      {[...counts.keys()].sort(compareNames).map((value) => (
        <option key={value} value={value}>
          {names?.[value] ?? value} ({counts.get(value)})
        </option>
      ))}
    </select>
  );
}

interface Props {
  rows: DagRow[];
  matches: number;
  /** Enter in the search. */
  onSubmit(): void;
}

export function Filters({ rows, matches, onSubmit }: Props): ReactNode {
  const { text, onlyTroubled } = useListing(({ filter }) => filter);
  const search = useRef<HTMLInputElement>(null);
  useEffect(() => {
    search.current!.focus();
    search.current!.select();
  }, []);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.nativeEvent.isComposing || (event.key !== "Enter" && event.key !== "ArrowDown")) return;
    event.preventDefault();
    if (event.key === "Enter") onSubmit();
    else event.currentTarget.closest(".overview")!.querySelector<HTMLElement>("[data-dag-id]")?.focus();
  };
  return (
    <search className="overview-filters">
      <label className="overview-search">
        <Search className="muted" />
        <input
          ref={search}
          className="field"
          type="search"
          aria-label="Search Dags"
          placeholder="Search by name, file, tag, owner or schedule"
          value={text}
          onChange={(event) => filterDags({ text: event.target.value })}
          onKeyDown={onKeyDown}
        />
      </label>
      <Choice label="Tag" field="tag" values={rows.flatMap(({ tags }) => tags)} />
      <Choice label="Owner" field="owner" values={rows.flatMap(({ owners }) => owners)} />
      <Choice label="Schedule" field="starts" values={rows.flatMap(({ starts }) => starts)} names={STARTS} />
      {rows.length > 0 && (
        <button
          type="button"
          className="button"
          title="Only Dags with an error or a warning"
          aria-pressed={onlyTroubled}
          onClick={() => filterDags({ onlyTroubled: !onlyTroubled })}
        >
          <TriangleAlert /> With problems ({rows.filter(isTroubled).length})
        </button>
      )}
      <span className="muted" role="status">
        {matches < rows.length && `${formatCount(matches)} of ${formatCount(rows.length)}`}
      </span>
      {matches < rows.length && (
        <button type="button" className="link" onClick={clearDagFilter}>
          Clear
        </button>
      )}
    </search>
  );
}
