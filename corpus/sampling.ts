// How much real code is tried, and which.

import { seededRandom } from "../core/random.ts";

export const SEED = Number(process.env.DAGWRIGHT_CORPUS_SEED ?? 1);
export const FUNCTION_COUNT = Number(process.env.DAGWRIGHT_CORPUS_SIZE ?? 250);
export const MODULE_COUNT = Math.ceil(FUNCTION_COUNT / 10);

/** A large run takes as long as it takes. */
export const NO_TIME_LIMIT = { timeout: 0 };

export function shuffled(items, random) {
  return items
    .map((item) => [random(), item])
    .sort(([one], [other]) => one - other)
    .map(([, item]) => item);
}

/** Each piece has a seed of its own, so that one fault does not change what the others try. */
export async function faultsOf(pieces, trial) {
  const faults = [];
  for (const [at, piece] of pieces.entries())
    await trial(piece, seededRandom(SEED + at)).catch((error) =>
      faults.push(`${piece.path}: ${error.message}`),
    );
  return faults;
}
