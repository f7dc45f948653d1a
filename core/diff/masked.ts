// A comparison with `***` for each secret. That comes before any value is cut short, since half a secret is not recognised.

import { isSameValue } from "../graph/facts.ts";
import type { JsonValue } from "../graph/graph.ts";
import { isCode, isSecretFile } from "../share/secret-files.ts";
import type { SecretFilter } from "../share/secrets.ts";
import { MASK } from "../share/secrets-in-text.ts";
import type { CodeDifference } from "./code.ts";
import type { SettingChange } from "./compare.ts";
import type { DagDiff } from "./diff.ts";
import { innermost } from "./excerpts.ts";
import type { ProjectDiff } from "./versions.ts";

function maskedSetting(change: SettingChange, filter: SecretFilter): SettingChange[] {
  const hide = (each: SettingChange, mask: (value: JsonValue) => JsonValue): SettingChange => {
    const [before, after] = [each.before, each.after].map((value) =>
      value === undefined ? value : mask(value),
    );
    return { name: each.name, before, after };
  };
  const whole = hide(change, (value) => filter.json(value, change.name).kept);
  if (isSameValue(whole.before, change.before) && isSameValue(whole.after, change.after)) return [change];
  // A member in which only a secret differs would seem unchanged.
  const parts = new Map(innermost(whole).map((part) => [part.name, part]));
  return innermost(change).map((part) => parts.get(part.name) ?? hide(part, () => MASK));
}

function maskedCode(difference: CodeDifference, filter: SecretFilter): CodeDifference {
  const { file, removed, added } = difference;
  const hide = (lines: string[]): string[] => {
    const text = lines.join("\n");
    if (text === "" || isSecretFile(file, text)) return [];
    return (isCode(file) || file.endsWith(".sql") ? filter.code(text) : filter.text(text).kept).split("\n");
  };
  return { ...difference, removed: hide(removed), added: hide(added) };
}

export function masked(result: ProjectDiff, filter: SecretFilter): ProjectDiff {
  const settings = (all: SettingChange[]) => all.flatMap((each) => maskedSetting(each, filter));
  const code = (all: CodeDifference[]) => all.map((each) => maskedCode(each, filter));
  const sentences = (all: string[]) => all.map((each) => filter.code(each));
  const maskedDag = (diff: DagDiff): DagDiff => ({
    ...diff,
    options: settings(diff.options),
    code: code(diff.code),
    taskChanges: diff.taskChanges.map((each) => ({
      ...each,
      changes: settings(each.changes),
      code: code(each.code),
    })),
    effects: sentences(diff.effects),
  });
  return {
    ...result,
    dags: result.dags.map(maskedDag),
    unseen: sentences(result.unseen),
    problems: result.problems.map((each) => ({ ...each, message: filter.code(each.message) })),
  };
}
