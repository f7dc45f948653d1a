import { createPatch } from "diff";

/** Of the edits that would make no cycle. */
export function shareApplied(trials) {
  const count = (outcome) => trials.filter((trial) => trial.outcome === outcome).length;
  return count("applied") / (trials.length - count("cycle"));
}

function diffOf({ before, result: { files } }) {
  return Object.keys(files)
    .filter((path) => files[path] !== before[path])
    .map((path) =>
      createPatch(path, before[path] ?? "", files[path])
        .split("\n")
        .slice(3)
        .join("\n"),
    )
    .join("");
}

export const heading = ({ seed, style, intent }) => `Seed ${seed}, ${style}: ${JSON.stringify(intent)}`;

function sharesBy(field, trials) {
  return [...new Set(trials.map((trial) => trial[field]))].sort().map((name) => {
    const some = trials.filter((trial) => trial[field] === name);
    return `  ${name.padEnd(20)}${(shareApplied(some) * 100).toFixed(1).padStart(6)}% of ${some.length}`;
  });
}

/** The refusals, the harmful edits with their diffs, and the share applied for each intent and style. */
export function reportOf(trials) {
  const having = (outcome) => trials.filter((trial) => trial.outcome === outcome);
  const harmful = trials.filter(({ harms }) => harms.length > 0);
  const counts = ["applied", "refused", "cycle"].map((outcome) => `${having(outcome).length} ${outcome}`);
  return [
    ...having("refused").map(
      (trial) => `Refused. ${heading(trial)} ${trial.result.code}: ${trial.result.message}`,
    ),
    ...harmful.map((trial) => `Harmful. ${heading(trial)}\n  ${trial.harms.join("\n  ")}\n${diffOf(trial)}`),
    "Applied, by intent:",
    ...sharesBy("kind", trials),
    "Applied, by style:",
    ...sharesBy("style", trials),
    `${trials.length} edits: ${counts.join(", ")}. ${harmful.length} harmful. ${(shareApplied(trials) * 100).toFixed(2)}% applied.`,
  ].join("\n");
}
