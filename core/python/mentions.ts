// The ids that a Python Dag's tasks name: in their functions, their templates and their operators' arguments.

import { cached } from "../cached.ts";
import type { DagGraph, JsonValue, Site, Task } from "../graph/graph.ts";
import { argumentMentions, guessWritten, stringsSpelling } from "../mentions/in-arguments.ts";
import { pullsIn, pullsInTemplate, type Quoted } from "../mentions/in-templates.ts";
import {
  COMPUTED,
  type Mention,
  mentionsOfCall,
  type Named,
  type Spelling,
  spellingsIn,
} from "../mentions/mention.ts";
import type { Files } from "../project/project.ts";
import type { Span } from "../source/text-edit.ts";
import type { NameRecord, PlaceRecord, PythonDagRecord } from "./records.ts";
import { templateFinder } from "./template-files.ts";
import { pythonText } from "./text.ts";

/** A template in an id is filled in when the task runs. */
const withTemplatesComputed = (name: string): string => (/\{[{%]/.test(name) ? COMPUTED : name);

function eachString(value: JsonValue | undefined, visit: (text: string) => void): void {
  if (typeof value === "string") visit(value);
  else if (typeof value === "object" && value !== null)
    for (const item of Object.values(value)) eachString(item, visit);
}

/** `sources` are the Python files that the Dag's entry ran. */
export function pythonMentions(
  record: PythonDagRecord,
  dag: DagGraph,
  { files, sites, sources }: { files: Files; sites: Site[]; sources: string[] },
): Mention[] {
  const textOf = (path: string): string => files.get(path) ?? "";
  const spanOf = ([file, ...position]: PlaceRecord): Span => ({
    file,
    ...pythonText(file, textOf(file)).spanOf(position),
  });
  const templateFiles = templateFinder(files, dag.entry, record.options.template_searchpath);

  const inFunction = (task: Task, { name, literal, variable, through: uses }: NameRecord): Named => ({
    name: withTemplatesComputed(name),
    written() {
      const guess = () =>
        guessWritten(task, sites, sources, (file) => stringsSpelling(file, textOf(file), name));
      const own = literal ? inLiteral(spanOf(literal), textOf(literal[0]), name) : guess().spellings;
      const through = uses.map(([use, scope]) => ({
        use: spanOf(use),
        scope: scope ? spanOf(scope) : { file: use[0], start: 0, end: Infinity },
      }));
      if (!variable) return { at: literal ? spanOf(literal) : guess().at, spellings: own, through };
      const at = spanOf(variable);
      return { at, spellings: [...own, { ...at, quote: '"' }], through };
    },
  });

  // Many tasks may read one.
  const pulls = new Map<string, Spelling[]>();
  const inTemplate = (task: Task, quoted: Quoted, file: string | undefined): Named => ({
    name: quoted.name,
    written() {
      const { name, start, end } = quoted;
      if (file !== undefined) return { at: { file, start, end }, spellings: [{ file, start, end }] };
      return guessWritten(task, sites, sources, (path) => {
        const key = `${name} ${path}`;
        return cached(pulls, key, () => pullsSpelling(path, textOf(path), name));
      });
    },
  });

  const inFunctions = new Map(record.mentions);
  const mentions: Mention[] = [];
  for (const task of dag.tasks) {
    const by = { dag: dag.id, task: task.id };
    for (const { role, mayBeUnused, tasks, dag: other } of inFunctions.get(task.id) ?? []) {
      const named = tasks.map((each) => inFunction(task, each));
      mentions.push(
        ...mentionsOfCall({ by, role, mayBeUnused }, named, other ? inFunction(task, other) : undefined),
      );
    }
    const readTemplate = (text: string, file?: string): void => {
      for (const { tasks, dag: other } of pullsInTemplate(text)) {
        if (other === null) continue;
        const named = tasks.map((each) => inTemplate(task, each, file));
        mentions.push(...mentionsOfCall({ by, role: "read" }, named, other && inTemplate(task, other, file)));
      }
    };
    const readField = (text: string): void => {
      readTemplate(text);
      for (const file of templateFiles(text)) readTemplate(textOf(file), file);
    };
    if (task.rendersInputs) {
      eachString(task.operator?.arguments, readField);
      for (const input of task.inputs)
        if (input.kind === "literal" && !(input.name in task.operator!.arguments))
          eachString(input.value, readField);
    }
    mentions.push(...argumentMentions(dag, task, { files, sites, sources }));
  }
  return mentions;
}

function inLiteral({ file, start, end }: Span, text: string, id: string): Spelling[] {
  const opening = /^\w*["']/.exec(text.slice(start, end))?.[0];
  return opening ? spellingsIn({ file, start: start + opening.length, end: end - 1 }, text, id) : [];
}

/** Where the templates in a Python file give an id to `xcom_pull`. */
function pullsSpelling(file: string, text: string, id: string): Spelling[] {
  const { comments } = pythonText(file, text);
  return pullsIn(text)
    .flatMap(({ tasks, dag }) => (dag ? [...tasks, dag] : tasks))
    .filter(
      ({ start }) => !comments.some((each) => each.start < start && start < each.start + each.text.length),
    )
    .flatMap(({ start, end }) => spellingsIn({ file, start, end }, text, id));
}
