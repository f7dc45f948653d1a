import type { Page } from "@playwright/test";
import { withPage } from "../browser.ts";
import { placeCaret, timeKeystrokes, withTypingLines } from "../ide.ts";
import { makeShape, type Shape } from "../shapes.ts";
import { ENTRY, shapeToFiles } from "../sources.ts";
import { atMost, type Suite } from "../suite.ts";
import { placePythonCaret, pythonSource, timeToStart, timeToStartAgain } from "./python.ts";

const DAGS = 300;
const TASKS = 20;
const MOST_TIMES_AS_LONG = 1.2;
/** A third of the 6.3 s that reading every file before the first graph takes. */
const FIRST_GRAPH_MS = 2_100;

interface Language {
  name: string;
  ending: string;
  typedIn(shape: Shape): string;
  other(shape: Shape, dagId: string): string;
  placeCaret(page: Page): Promise<void>;
}

const LANGUAGES: Language[] = [
  {
    name: "TypeScript",
    ending: ".ts",
    typedIn: (shape) => withTypingLines(shape, "written out")[ENTRY]!,
    other: (shape, dagId) => shapeToFiles(shape, "written out", dagId)[ENTRY]!,
    placeCaret: (page) => placeCaret(page, "graph"),
  },
  { name: "Python", ending: ".py", typedIn: pythonSource, other: pythonSource, placeCaret: placePythonCaret },
];

/** The file that is typed in is the first by name, so the page opens on it. */
function repositoryOf(
  { ending, typedIn, other }: Language,
  dags: number,
  seed: number,
): Record<string, string> {
  const others = Array.from({ length: dags - 1 }, (_, at) => [
    `report_${at}${ending}`,
    other(makeShape("dbt", TASKS, seed + at + 1), `report_${at}`),
  ]);
  return { [`bench${ending}`]: typedIn(makeShape("dbt", TASKS, seed)), ...Object.fromEntries(others) };
}

const allRead = (page: Page): Promise<void> => page.locator(".overview [data-dag-id]").first().waitFor();

async function keystrokeToGraph(page: Page, language: Language): Promise<number> {
  // The editor, the first type check and the worker for runs are not what is measured.
  await page.waitForTimeout(5_000);
  await page.getByRole("button", { name: "Fit the graph" }).click();
  await language.placeCaret(page);
  return timeKeystrokes(page, "bcdefghijklmnopqrstuv");
}

export const suite: Suite = {
  name: "repositories",
  async *run({ seed }) {
    const shape = makeShape("dbt", TASKS, seed);
    for (const language of LANGUAGES) {
      const alone = await withPage(async (page) => {
        await timeToStart(page, shape, repositoryOf(language, 1, seed));
        return keystrokeToGraph(page, language);
      });
      const files = repositoryOf(language, DAGS, seed);
      const { first, all, ours } = await withPage(async (page) => {
        await timeToStart(page, shape, repositoryOf(language, 1, seed));
        await page.waitForTimeout(2_000);
        const first = await timeToStartAgain(page, shape, files);
        const drawn = performance.now();
        await allRead(page);
        const all = first + performance.now() - drawn;
        await page.getByRole("button", { name: "To the editor" }).click();
        return { first, all, ours: await keystrokeToGraph(page, language) };
      });
      const input = `${language.name}, ${DAGS} Dags of ${TASKS} tasks`;
      yield {
        measure: "Keystroke to graph, beside that file alone",
        input,
        ours,
        baseline: alone,
        goal: { text: `≤ ${MOST_TIMES_AS_LONG} times as long`, met: ours <= MOST_TIMES_AS_LONG * alone },
      };
      const goal = language.ending === ".py" ? atMost(FIRST_GRAPH_MS, first) : undefined;
      yield { measure: "Opening to the first graph, second visit", input, ours: first, goal };
      yield { measure: "Opening to every Dag read and checked, second visit", input, ours: all };
    }
  },
};
