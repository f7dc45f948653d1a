import { airflowIgnore } from "../project/airflow-ignore.ts";
import { withoutAliases } from "../project/packages.ts";
import { isPython } from "../project/paths.ts";
import { type Project, unlessUnreadable } from "../project/project.ts";
import { isOutsideProject } from "../project/resolve.ts";

const SOURCE_FILE = /\.(?:py|m?[jt]s)$/;
const TEST_NAME = /(?:^|\/)(?:tests?\/|test_[^/]*$|conftest\.py$)|_test\.py$/;
const USES_TEST_TOOLS = /^(?:import|from)\s+(?:pytest|unittest)\b|\bDagBag\b/m;
const DEFINES_TEST = /^(?:(?:async )?def test|class Test)/m;
const MAKES_DAG = /^(?:(?:with\s+|\w+\s*=\s*)(?:\w+\.)*DAG\(|@(?:dag|asset)\b)/m;

/** A name alone does not tell: `price_test.py` may be a Dag that tests prices. */
function isTest(path: string, text: string): boolean {
  return (
    TEST_NAME.test(path) && (USES_TEST_TOOLS.test(text) || (DEFINES_TEST.test(text) && !MAKES_DAG.test(text)))
  );
}

/** The Python files that Airflow's Dag processor would run: it looks for these words first. */
export function pythonEntries({ files, entry, beside = [], only }: Project): string[] {
  if (entry !== undefined) return isPython(entry) ? [entry, ...beside] : [];
  const mayHoldDag = (path: string): boolean => {
    const text = unlessUnreadable(() => files.get(path));
    // Running it reports why it cannot be read.
    return text === undefined || (/airflow/i.test(text) && /dag|asset/i.test(text) && !isTest(path, text));
  };
  const sources = [...files.keys()].filter((path) => SOURCE_FILE.test(path) && !isOutsideProject(path));
  if (!sources.some(isPython)) return [];
  const isIgnored = airflowIgnore(files);
  const seen = sources.filter((path) => (only ?? path) === path && isPython(path) && !isIgnored(path));
  // A project's only file is what the user means, whatever it holds so far.
  return sources.length === 1 ? seen : withoutAliases(files, seen.filter(mayHoldDag).sort());
}
