import { isSecretFile } from "../share/secret-files.ts";
import type { SecretFilter } from "../share/secrets.ts";
import type { CodeDifference } from "./code.ts";
import type { SettingChange } from "./compare.ts";
import type { DagDiff } from "./diff.ts";
import { innermost } from "./excerpts.ts";

/** With `***` for each secret. It comes before any value is cut short, since half a secret is not recognised. */
export function masked(diff: DagDiff, filter: SecretFilter): DagDiff {
  const settings = (changes: SettingChange[]): SettingChange[] =>
    changes.flatMap(innermost).map(({ name, before, after }) => {
      const [old, now] = [before, after].map((value) =>
        value === undefined ? value : filter.json(value, name).kept,
      );
      return { name, before: old, after: now };
    });
  const code = (differences: CodeDifference[]): CodeDifference[] =>
    differences.map((each) => {
      const lines = (all: string[]): string[] =>
        isSecretFile(each.file, all.join()) ? [] : all.map((line) => filter.text(line).kept);
      return { ...each, removed: lines(each.removed), added: lines(each.added) };
    });
  const taskChanges = diff.taskChanges.map((each) => ({
    ...each,
    changes: settings(each.changes),
    code: code(each.code),
  }));
  return { ...diff, options: settings(diff.options), code: code(diff.code), taskChanges };
}
