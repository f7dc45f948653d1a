import { CaseSensitive, ChevronDown, ChevronRight, Regex, WholeWord } from "lucide-react";
import { basename, dirname } from "pathe";
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { formatCount } from "../../../core/limits.ts";
import { plural } from "../../../core/words.ts";
import { setCodeOpen, showCode } from "../../state/panels.ts";
import { IconButton } from "../../ui/icon-button.tsx";
import { VirtualList } from "../../ui/virtual-list.tsx";
import { changeQuery, useFind } from "./query.ts";
import type { Found, Match } from "./search.ts";
import { type Outcome, useFound } from "./use-found.ts";
import "./find.css";

type Row = { path: string; count: number } | { path: string; match: Match };

const SWITCHES = [
  ["matchCase", "Match case", CaseSensitive],
  ["wholeWord", "Whole word", WholeWord],
  ["isPattern", "Regular expression", Regex],
] as const;

const NO_FILES: Found["files"] = [];

function summaryOf(outcome: Outcome): string {
  if (!outcome) return "Searches every file of the project.";
  if ("fault" in outcome) return outcome.fault;
  const count = outcome.files.reduce((sum, { matches }) => sum + matches.length, 0);
  if (count === 0) return "Nothing matches.";
  if (outcome.hasMore) return `The first ${formatCount(count)} results. Type more to narrow them.`;
  return `${plural(count, "result")} in ${plural(outcome.files.length, "file")}`;
}

function QueryField({ onKeyDown }: { onKeyDown(event: KeyboardEvent): void }): ReactNode {
  const { query, focusRequests } = useFind();
  const field = useRef<HTMLInputElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each request selects it anew
  useEffect(() => {
    field.current!.focus();
    field.current!.select();
  }, [focusRequests]);
  return (
    <div className="row find-query">
      <input
        ref={field}
        className="field mono"
        aria-label="Find in files"
        placeholder="Find in files"
        spellCheck={false}
        value={query.text}
        onChange={(event) => changeQuery({ text: event.target.value })}
        onKeyDown={onKeyDown}
      />
      {SWITCHES.map(([key, label, icon]) => (
        <IconButton
          key={key}
          icon={icon}
          label={label}
          aria-pressed={query[key]}
          onClick={() => changeQuery({ [key]: !query[key] })}
        />
      ))}
    </div>
  );
}

function FileRow(props: { path: string; count: number; isOpen: boolean; onClick(): void }): ReactNode {
  const { path, count, isOpen, onClick } = props;
  const Icon = isOpen ? ChevronDown : ChevronRight;
  return (
    <button type="button" className="item find-file" title={path} aria-expanded={isOpen} onClick={onClick}>
      <Icon className="muted" />
      <strong className="clip">{basename(path)}</strong>
      <span className="spacer clip muted">{path.includes("/") && dirname(path)}</span>
      <span className="muted">{count}</span>
    </button>
  );
}

function MatchRow(props: { match: Match; isCurrent: boolean; onClick(): void }): ReactNode {
  const [before, found, after] = props.match.preview;
  return (
    <button type="button" className="item find-match" aria-current={props.isCurrent} onClick={props.onClick}>
      <span className="muted">{props.match.line}</span>
      <span className="clip mono">
        {before}
        <mark>{found}</mark>
        {after}
      </span>
    </button>
  );
}

export function FindPanel(): ReactNode {
  const outcome = useFound();
  const files = outcome && "files" in outcome ? outcome.files : NO_FILES;
  const [closed, setClosed] = useState<string[]>([]);
  const [shown, setShown] = useState<{ path: string; start: number }>();
  const rows = useMemo(
    () =>
      files.flatMap(({ path, matches }): Row[] => [
        { path, count: matches.length },
        ...(closed.includes(path) ? [] : matches.map((match) => ({ path, match }))),
      ]),
    [files, closed],
  );
  const current = rows.findIndex(
    (row) => "match" in row && row.path === shown?.path && row.match.start === shown.start,
  );

  function show(row: Row | undefined, focus: boolean): void {
    if (!row || !("match" in row)) return;
    const { line, start, end } = row.match;
    setShown({ path: row.path, start });
    setCodeOpen(true);
    showCode({ file: row.path, line, start, end }, { focus });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const next = rows.find((row, at) => at > current && "match" in row) ?? rows.find((row) => "match" in row);
    const previous = rows.findLast((row, at) => at < current && "match" in row) ?? rows.at(-1);
    const actions: Record<string, () => void> = {
      ArrowDown: () => show(next, false),
      ArrowUp: () => show(previous, false),
      Enter: () => show(rows[current] ?? next, true),
    };
    if (!actions[event.key] || event.nativeEvent.isComposing) return;
    event.preventDefault();
    actions[event.key]!();
  }

  function rowAt(index: number): ReactNode {
    const row = rows[index]!;
    if ("match" in row)
      return <MatchRow match={row.match} isCurrent={index === current} onClick={() => show(row, false)} />;
    const isOpen = !closed.includes(row.path);
    const toggle = (): void =>
      setClosed(isOpen ? [...closed, row.path] : closed.filter((each) => each !== row.path));
    return <FileRow {...row} isOpen={isOpen} onClick={toggle} />;
  }

  return (
    <>
      <QueryField onKeyDown={onKeyDown} />
      <p
        className={`find-summary ${outcome && "fault" in outcome ? "tone-error" : "muted"}`}
        aria-live="polite"
      >
        {summaryOf(outcome)}
      </p>
      <VirtualList label="Results" count={rows.length} rowHeight={24} current={current}>
        {rowAt}
      </VirtualList>
    </>
  );
}
