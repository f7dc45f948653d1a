// What a link and the deploy zip both show: the files to tick, and what is left out of them.

import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { FileVerdict, Leaving } from "../../../core/share/secrets.ts";
import { plural } from "../../../core/words.ts";
import { toggled } from "../../ui/toggled.ts";
import { VirtualList } from "../../ui/virtual-list.tsx";

function noteOf({ shared, secretLine, leftOut }: FileVerdict): string | undefined {
  if (shared === "never") return "holds secrets";
  if (secretLine) return `line ${secretLine} looks secret`;
  if (shared === "no") return "not used by the code";
  return leftOut.length > 0 ? `without ${plural(leftOut.length, "secret")}` : undefined;
}

/** Those with a note come first. */
export function inOrderShown(verdicts: FileVerdict[]): FileVerdict[] {
  return verdicts.toSorted((a, b) => Number(!noteOf(a)) - Number(!noteOf(b)) || a.path.localeCompare(b.path));
}

interface Props {
  label: string;
  verdicts: FileVerdict[];
  chosen: ReadonlySet<string>;
  choose(chosen: ReadonlySet<string>): void;
}

export function FileChoice({ label, verdicts, chosen, choose }: Props): ReactNode {
  return (
    <div className="link-files" style={{ height: 26 * Math.min(verdicts.length, 7) + 2 }}>
      <VirtualList label={label} count={verdicts.length}>
        {(index) => {
          const verdict = verdicts[index]!;
          const { path, shared, secretLine } = verdict;
          return (
            <label className="item">
              <input
                type="checkbox"
                checked={chosen.has(path)}
                disabled={shared === "never"}
                onChange={() => choose(toggled(chosen, path))}
              />
              <span className="spacer clip">{path}</span>
              {secretLine && chosen.has(path) && <TriangleAlert className="tone-warning" />}
              <kbd>{noteOf(verdict)}</kbd>
            </label>
          );
        }}
      </VirtualList>
    </div>
  );
}

export function SecretLists({ leftOut, exposed }: Omit<Leaving, "files">): ReactNode {
  const lists = {
    "Goes as written, though it looks secret": exposed,
    "Left out, since they look secret": leftOut,
  };
  return Object.entries(lists).map(
    ([title, items]) =>
      items.length > 0 && (
        <div key={title}>
          <h3>{title}</h3>
          <ul className="details" aria-label={title}>
            {items.map((what) => (
              <li key={what}>{what}</li>
            ))}
          </ul>
        </div>
      ),
  );
}
