import { type ReactNode, useEffect, useRef } from "react";
import type { AppliedChange } from "../../core/workspace/change.ts";
import { execute } from "../commands/commands.ts";
import { selectAtCursor } from "../state/code-links.ts";
import { usePanels } from "../state/panels.ts";
import { usePreferences } from "../state/preferences.ts";
import { enlargement, followView, useViewMode } from "../state/view-mode.ts";
import { isNarrow } from "../state/window-width.ts";
import { onChange, showFile, useDocuments } from "../state/workspace.ts";
import { startColours } from "./colours/colours.ts";
import { editorCommands } from "./commands.ts";
import { lendSelection } from "./find/query.ts";
import { afterFirstGraph } from "./first-graph.ts";
import { startMarkers } from "./markers.ts";
import { modelOf, pathOf, positionsIn, startModels } from "./models.ts";
import { configureMonaco, monaco } from "./monaco.ts";
import { watchForPastedPython } from "./pasted-python.ts";
import { startThemes } from "./themes.ts";
import { checkSoon, startTypeCheck } from "./type-check.ts";
import "./editor.css";

type CodeEditor = monaco.editor.IStandaloneCodeEditor;

const FONT = '"JetBrains Mono Variable", ui-monospace, monospace';
const FLASH_MS = 1_600;
const MOST_FLASHES = 200;
/** Up to this many letters, such as a match, are scrolled to sideways too. */
const SHORT_RANGE = 40;

const OPTIONS: monaco.editor.IStandaloneEditorConstructionOptions = {
  model: null,
  ariaLabel: "Code. Press F6 to go to the graph.",
  automaticLayout: true,
  fontFamily: FONT,
  wrappingIndent: "indent",
  tabSize: 2,
  padding: { top: 8, bottom: 56 },
  lineNumbersMinChars: 4,
  lineDecorationsWidth: 0,
  renderWhitespace: "none",
  renderFinalNewline: "on",
  stickyScroll: { enabled: false },
  scrollBeyondLastLine: false,
  scrollbar: { verticalScrollbarSize: 9, horizontalScrollbarSize: 9, useShadows: false },
  overviewRulerBorder: false,
  fixedOverflowWidgets: true,
  dropIntoEditor: { enabled: false },
  // Each of these sets a worker going on every keystroke, which takes a core from the graph.
  minimap: { enabled: false, showMarkSectionHeaders: false, showRegionSectionHeaders: false },
  occurrencesHighlight: "off",
  colorDecorators: false,
  links: false,
  wordBasedSuggestions: "off",
  // Each of these would change or flag text that the user did not touch.
  unusualLineTerminators: "off",
  unicodeHighlight: { ambiguousCharacters: false },
};

const views = new WeakMap<object, monaco.editor.ICodeEditorViewState | null>();

/** Shows the active file, each where it was left. */
function followActiveFile(editor: CodeEditor): () => void {
  const show = (): void => {
    const [shown, wanted] = [editor.getModel(), modelOf(useDocuments.getState().active) ?? null];
    if (shown === wanted) return;
    if (shown) views.set(shown, editor.saveViewState());
    editor.setModel(wanted);
    if (wanted) editor.restoreViewState(views.get(wanted) ?? null);
    // Else Monaco colours the lines in sight only when the page is idle, which a busy machine never is.
    editor.handleInitialized?.();
  };
  show();
  const remember = (): unknown => editor.getModel() && views.set(editor.getModel()!, editor.saveViewState());
  const stops = [useDocuments.subscribe(show), onChange(show), remember];
  return () => stops.forEach((stop) => void stop());
}

/** So that an editor which is shown again keeps its caret. */
let lastShown: unknown;

function selectShownCode(editor: CodeEditor): void {
  const { shownCode } = usePanels.getState();
  const { place, focus } = shownCode ?? {};
  if (!place || shownCode === lastShown || editor.getModel() !== modelOf(place.file)) return;
  lastShown = shownCode;
  const range = positionsIn(place.file).rangeOfPlace(place);
  const start = monaco.Range.getStartPosition(range);
  // With the caret at its start, which is the part to keep in sight.
  editor.setSelection(
    monaco.Selection.fromPositions(focus ? start : monaco.Range.getEndPosition(range), start),
  );
  editor.revealLineInCenterIfOutsideViewport(start.lineNumber);
  if (range.endLineNumber === start.lineNumber && range.endColumn - start.column <= SHORT_RANGE)
    editor.revealRangeInCenterIfOutsideViewport(range);
  if (focus) editor.focus();
}

/** Brings a change that was not typed into sight, and makes it flash. */
function showChange(editor: CodeEditor, { inverse: { edits }, origin }: AppliedChange): void {
  if (origin === "typing" || edits.length === 0) return;
  if (origin === "gesture" && !edits.some(({ file }) => file === useDocuments.getState().active))
    showFile(edits.at(-1)!.file);
  const path = useDocuments.getState().active;
  const here = edits.filter(({ file }) => file === path).slice(-MOST_FLASHES);
  if (path === undefined || here.length === 0) return;
  const positions = positionsIn(path);
  const ranges = here.map(({ start, end }) => positions.rangeOf(start, end));
  const last = monaco.Range.getEndPosition(ranges.at(-1)!);
  if (origin === "history") editor.setPosition(last);
  if (origin !== "outside") editor.revealLineInCenterIfOutsideViewport(last.lineNumber);
  if (origin === "history" && editor.hasTextFocus()) return;
  const flashes = editor.createDecorationsCollection(
    ranges.map((range) => ({
      range,
      options: { className: "flash", isWholeLine: monaco.Range.isEmpty(range) },
    })),
  );
  setTimeout(() => flashes.clear(), FLASH_MS);
}

function hasLittleRoom(): boolean {
  return usePanels.getState().sidebar === "learn" || useViewMode.getState() !== "usual" || isNarrow();
}

function mount(element: HTMLElement): () => void {
  const editor = monaco.editor.create(element, OPTIONS);
  const adapt = (): void =>
    editor.updateOptions({
      wordWrap: usePreferences.getState().wrap || hasLittleRoom() ? "on" : "off",
      fontSize: 12 * enlargement(),
      lineHeight: Math.round(19 * enlargement()),
    });
  adapt();
  const stops = [
    followActiveFile(editor),
    usePreferences.subscribe(adapt),
    followView(adapt),
    usePanels.subscribe(({ shownCode }, before) =>
      shownCode === before.shownCode ? adapt() : selectShownCode(editor),
    ),
    onChange((applied) => showChange(editor, applied)),
  ];
  editor.onDidChangeCursorPosition(({ reason, source, position }) => {
    if (reason !== monaco.editor.CursorChangeReason.Explicit || (source !== "mouse" && source !== "keyboard"))
      return;
    const path = pathOf(editor.getModel()!.uri);
    selectAtCursor(path, positionsIn(path).offsetOf(position), position.lineNumber);
  });
  const opener = monaco.editor.registerEditorOpener({
    openCodeEditor(_source, uri, target) {
      if (!modelOf(pathOf(uri))) return false;
      showFile(pathOf(uri));
      const position = target && ("column" in target ? target : monaco.Range.getStartPosition(target));
      if (position) editor.setPosition(position);
      if (position) editor.revealPositionInCenter(position);
      return true;
    },
  });
  const actions = editorCommands.map((command) => {
    const { id, title: label } = command;
    return editor.addAction({ id, label, contextMenuGroupId: "1_modification", run: () => execute(command) });
  });
  lendSelection(() =>
    editor.hasTextFocus() ? editor.getModel()!.getValueInRange(editor.getSelection()!) : "",
  );
  selectShownCode(editor);
  checkSoon();
  void document.fonts.load(`12px ${FONT}`).then(monaco.editor.remeasureFonts);
  return () => {
    for (const stop of stops) stop();
    for (const each of [opener, ...actions]) each.dispose();
    editor.dispose();
  };
}

/** Called once, before the editor is first rendered. What it starts goes on while the editor is hidden. */
export function startEditor(): void {
  configureMonaco();
  startColours();
  monaco.languages.onLanguage("python", async () => {
    await afterFirstGraph();
    (await import("./python/providers.ts")).providePythonHelp();
  });
  startModels();
  startMarkers();
  startTypeCheck();
  startThemes();
  watchForPastedPython();
}

export function Editor(): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const hasFile = useDocuments(({ active }) => active !== undefined);
  useEffect(() => mount(element.current!), []);
  return (
    <>
      <div ref={element} className="editor" />
      {!hasFile && <div className="empty">No file is open.</div>}
    </>
  );
}
