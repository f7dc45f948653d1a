import { RefreshCw } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { idList, type Section, sectionsOf, UNEXPLAINED, verdictOf } from "../../../core/diff/lines.ts";
import type { ProjectDiff } from "../../../core/diff/versions.ts";
import { MARK_STYLES } from "../../../core/export/picture.ts";
import type { Mark } from "../../../core/scene/marks.ts";
import { commandById, execute } from "../../commands/commands.ts";
import { Sentence } from "../../run/text.tsx";
import { showDag } from "../../state/workspace.ts";
import { IconButton } from "../../ui/icon-button.tsx";
import { VirtualList } from "../../ui/virtual-list.tsx";
import { type Base, useComparison } from "./comparison.ts";

const TONES = { added: "tone-done", removed: "tone-error", changed: "tone-warning" };

const sentence = (text: string, className?: string): ReactNode => (
  <p className={className}>
    <Sentence>{text}</Sentence>
  </p>
);

const change = ({ mark, text }: { mark?: Mark; text: string }, look = ""): ReactNode => (
  <p className={`change ${look}`}>
    <b className={mark && TONES[mark]} title={mark}>
      {mark && MARK_STYLES[mark].sign}
    </b>
    {text}
  </p>
);

const heading = (text: string): ReactNode => <h3 className="heading">{text}</h3>;
const under = (title: string, rows: ReactNode[]): ReactNode[] =>
  rows.length > 0 ? [heading(title), ...rows] : [];
const sentences = (texts: string[]): ReactNode[] => texts.map((text) => sentence(text));

function rowsOfSection({ diffs, status, lines, effects, behaviour }: Section): ReactNode[] {
  const { id } = diffs[0]!;
  const changes = lines.flatMap((line) => [
    change(line),
    ...(line.excerpt ?? []).map((row) => change(row, "excerpt mono")),
  ]);
  const told = [...under("Behaviour", sentences(behaviour)), ...under("On deploy", sentences(effects))];
  return [
    <button
      key={id}
      type="button"
      className="item"
      disabled={status === "removed"}
      onClick={() => showDag(id)}
    >
      <b className="spacer clip mono">{idList(diffs.map((diff) => diff.id))}</b>
      <kbd>{diffs[0]!.status}</kbd>
    </button>,
    ...told,
    ...(told.length > 0 ? under("Changes", changes) : changes),
  ];
}

function rowsOf(result: ProjectDiff): ReactNode[] {
  const { problems, unexplained, unseen, lacking } = result;
  const files = unexplained.map((text) => change({ mark: "changed", text }, "mono"));
  return [
    // Of a deployment something is always unseen, so the list is never empty enough to show the verdict.
    ...sentences(lacking ? [verdictOf(result)] : []),
    ...problems.map(({ file, line, severity, message }) =>
      sentence(`${file}:${line}: ${message}`, `tone-${severity}`),
    ),
    ...under(
      "Airflow lacks",
      (lacking ?? []).map(({ message }) => sentence(message, "tone-warning")),
    ),
    ...sectionsOf(result).flatMap(rowsOfSection),
    ...under("Not explained", files.length > 0 ? [sentence(UNEXPLAINED), ...files] : []),
    ...under("Not seen", sentences(unseen)),
  ];
}

function AskedAirflow({ url, askedAt }: NonNullable<Base["airflow"]>): ReactNode {
  return (
    <div className="row asked-airflow">
      <span className="spacer clip" title={url}>
        Asked at {new Date(askedAt).toLocaleTimeString([], { timeStyle: "short" })}
      </span>
      <IconButton
        icon={RefreshCw}
        label="Ask Airflow again"
        onClick={() => execute(commandById("compare.deployed"))}
      />
    </div>
  );
}

export default function ChangeList({ name, airflow }: Base): ReactNode {
  const { result, fault } = useComparison((comparison) => comparison);
  const rows = useMemo(() => (result ? rowsOf(result) : []), [result]);
  return (
    <div className="pane changes">
      {airflow && <AskedAirflow {...airflow} />}
      {fault !== undefined ? (
        <div role="alert">{sentence(`Nothing was compared. ${fault}`, "tone-error")}</div>
      ) : rows.length === 0 ? (
        <div className="empty">{result ? verdictOf(result) : "Comparing…"}</div>
      ) : (
        <VirtualList label={`Changes since ${name}`} count={rows.length}>
          {(index) => rows[index]}
        </VirtualList>
      )}
    </div>
  );
}
