import type { CodePart, TaskCode } from "./task-code.ts";

type Compared = Pick<CodePart, "name" | "file" | "fingerprint">;
export type CodeOf<Part> = Omit<TaskCode, "parts"> & { parts: Part[] };

export interface CodeChange<Part> {
  /** The parts that changed or came, and then those that went. Empty if the code is the same. */
  differing: Part[];
  /** What could not be followed in either version, and may have changed too. */
  unfollowed: string[];
}

/** Compares two versions of a task's code. `blur` takes out of a fingerprint what should not count. */
export function compareCode<Part extends Compared>(
  before: CodeOf<Part>,
  after: CodeOf<Part>,
  blur = (fingerprint: string): string => fingerprint,
): CodeChange<Part> {
  const lacking = (some: CodeOf<Part>, other: CodeOf<Part>): Part[] => {
    const exact = new Set(other.parts.map(({ fingerprint }) => fingerprint));
    const unmatched = some.parts.filter(({ fingerprint }) => !exact.has(fingerprint));
    const blurred = new Set(unmatched.length > 0 ? Array.from(exact, blur) : []);
    return unmatched.filter(({ fingerprint }) => !blurred.has(blur(fingerprint)));
  };
  const came = lacking(after, before);
  const went = lacking(before, after).filter(
    (old) => !came.some(({ name, file }) => name === old.name && file === old.file),
  );
  const differing = [...came, ...went];
  // The same parts may be joined in another way, as when f(g(x)) becomes g(f(x)).
  const moved = (part: Part, at: number): boolean =>
    blur(part.fingerprint) !== blur(before.parts[at]?.fingerprint ?? "");
  if (differing.length === 0 && (before.wiring !== after.wiring || after.parts.some(moved)))
    differing.push(...after.parts.slice(0, 1));
  return { differing, unfollowed: [...new Set([...before.unfollowed, ...after.unfollowed])] };
}
