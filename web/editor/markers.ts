// Problems as squiggles, with their quick fixes.

import type { Problem } from "../../core/graph/problem.ts";
import { addUnder } from "../../core/lists-by-key.ts";
import { applyFix } from "../state/gestures.ts";
import { toShow, useMarks } from "../state/marks.ts";
import { isCurrent, useGraph, workspace } from "../state/workspace.ts";
import { allModels, pathOf, positionsIn } from "./models.ts";
import { monaco } from "./monaco.ts";

const MOST_IN_A_FILE = 500;
const SEVERITIES = {
  error: monaco.MarkerSeverity.Error,
  warning: monaco.MarkerSeverity.Warning,
  info: monaco.MarkerSeverity.Info,
};

/** A squiggle under a whole call of many lines would make it unreadable. */
function firstLineOf(range: monaco.IRange, model: monaco.editor.ITextModel): monaco.IRange {
  const line = range.startLineNumber;
  if (range.endLineNumber === line) return range;
  return { ...range, endLineNumber: line, endColumn: model.getLineMaxColumn(line) };
}

/** `problems` must be those of the present text. Monaco moves the markers as the text changes. */
export function mark(owner: string, problems: Problem[]): void {
  const byFile = new Map<string, Problem[]>();
  for (const problem of toShow(problems)) addUnder(byFile, problem.file, problem);
  for (const [path, model] of allModels()) {
    const own = byFile.get(path)?.slice(0, MOST_IN_A_FILE) ?? [];
    if (own.length + monaco.editor.getModelMarkers({ owner, resource: model.uri, take: 1 }).length === 0)
      continue;
    const positions = positionsIn(path);
    const markers = own.map((problem) => {
      const { message, code, severity } = problem;
      const range = firstLineOf(positions.rangeOfPlace(problem), model);
      return { ...range, message, code, severity: SEVERITIES[severity] };
    });
    monaco.editor.setModelMarkers(model, owner, markers);
  }
}

function markGraph(): void {
  if (isCurrent()) mark("graph", useGraph.getState().evaluation.problems);
}

export function startMarkers(): void {
  markGraph();
  monaco.editor.onDidCreateModel(() => queueMicrotask(markGraph));
  useGraph.subscribe(({ evaluation }, before) => evaluation !== before.evaluation && markGraph());

  monaco.editor.registerCommand("dagwright.fix", (_accessor, problem: Problem) => applyFix(problem));
  monaco.languages.registerCodeActionProvider(["typescript", "python"], {
    async provideCodeActions(model, _range, { markers }, token) {
      const here = useMarks.getState().problems.filter(({ file, fix, message }) => {
        return fix && file === pathOf(model.uri) && markers.some((marker) => marker.message === message);
      });
      const asking = new AbortController();
      token.onCancellationRequested(() => asking.abort());
      const applies = await Promise.all(
        here.map(({ fix, dag }) => "edits" in fix! || workspace.wouldApply(fix!.intent, asking.signal, dag)),
      );
      const actions = here
        .filter((_, at) => applies[at])
        .map((problem) => {
          const { title } = problem.fix!;
          return {
            title,
            kind: "quickfix",
            isPreferred: true,
            command: { id: "dagwright.fix", title, arguments: [problem] },
          };
        });
      return { actions, dispose() {} };
    },
  });
}
