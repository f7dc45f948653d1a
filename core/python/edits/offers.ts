// What a Python task can be made from: the project's functions and classes, and the operators at hand.

import type { Field } from "../../edits/fields.ts";
import { firstLine, ownPaths, type WritableOffer } from "../../edits/offer.ts";
import type { JsonValue } from "../../graph/graph.ts";
import { isPython } from "../../project/paths.ts";
import { unlessUnreadable } from "../../project/project.ts";
import { MODULE_OF_NAME } from "../airflow-modules.ts";
import { CONTEXT_KEYS } from "../options.ts";
import { airflowImports, moduleFor } from "../spellings.ts";
import {
  calleeName,
  descendants,
  isFunction,
  type PyNode,
  type PythonDraft,
  parametersOf,
  stringOf,
  textOf,
} from "./syntax.ts";

/** The standard provider's operators, as `signatures.json` has them. Lists are names with spaces between. */
export type Signatures = Record<
  string,
  { takes: string; needs: string; templateFields: string; defaults: object }
>;

const OPERATOR = /(?:Operator|Sensor)$/;
const MAY_MAKE_TASKS = /^@task|^class .*(?:Operator|Sensor)|\btask_id\b/m;
/** Importing from another Dag's file would declare that Dag a second time. A function that makes one does no harm. */
const MAKES_DAG = /^(?:@dag\b|(?!def |class )\S.*\bDAG\(|(?:with|for|if) .*(?:\r?\n(?:[ \t].*)?)*?\bDAG\()/m;
/** A form cannot hold a function or a time of day. */
const NEEDS_CODE = /^Base|^Time(?:Sensor)|^BranchDateTime|Async$|Python|ShortCircuit/;
const DURATIONS = /^(?:delta|execution_delta|time_to_wait)$/;
const LONG_TEXTS = /^(?:sql|bash_command)$/;

const IMPORTS = { timedelta: "datetime", PythonOperator: "airflow" };

const words = (list: string): string[] => list.split(" ").filter(Boolean);

/** `type` is an annotation, or the name of the type of a default. */
function fieldOf(name: string, required: boolean, type = "", hint?: string): Field {
  const bare = type.replace(/ \| None$|^Optional\[(.*)\]$/, "$1");
  const known = {
    str: "text",
    string: "text",
    int: "number",
    float: "number",
    number: "number",
    bool: "boolean",
    boolean: "boolean",
  } as const;
  const isDuration = /^(?:datetime\.)?timedelta$/.test(bare) || (!bare && DURATIONS.test(name));
  const plain = Object.hasOwn(known, bare) ? known[bare as keyof typeof known] : "any";
  const isLong = LONG_TEXTS.test(name) && (plain === "text" || !bare);
  return { name, required, hint, type: isDuration ? "seconds" : isLong ? "lines" : plain };
}

function parameterFields(definition: PyNode): Field[] {
  const { args = [], kwonlyargs = [], defaults = [], kw_defaults = [] } = parametersOf(definition);
  const fallbacks = [...args.map((_, at) => defaults[at - args.length + defaults.length]), ...kw_defaults];
  return [...args, ...kwonlyargs].map((parameter, at) => {
    const [type, fallback] = [parameter.annotation, fallbacks[at]].map((each) =>
      each ? textOf(each) : undefined,
    );
    const shown = /^["']/.test(fallback ?? "")
      ? "str"
      : /^(?:True|False)$/.test(fallback ?? "")
        ? "bool"
        : undefined;
    const hint = [type, fallback && `Default: ${fallback}`].filter(Boolean).join(". ").replace(/\s+/g, " ");
    return fieldOf(parameter.arg!, !fallback, type ?? shown, hint || undefined);
  });
}

/** `calls` turns the keyword arguments that were given into ways to call it. */
function offerOf(base: Omit<WritableOffer, "calls">, calls: (keywords: string[]) => string[]): WritableOffer {
  return {
    ...base,
    calls(given) {
      const set = base.fields.filter(({ name }) => given.has(name));
      const keywords = set.map(({ name, type }, at) =>
        type === "seconds"
          ? `$key${at}=$timedelta(seconds=$${given.get(name)})`
          : `$key${at}=$${given.get(name)}`,
      );
      const keys = Object.fromEntries(set.map(({ name }, at) => [`key${at}`, name]));
      return calls(keywords).map((code) => ({ code, words: keys, imports: IMPORTS }));
    },
  };
}

function operatorOffer(name: string, from: string, fields: Field[], summary?: string): WritableOffer {
  return offerOf({ name, from, kind: "operator", summary, fields, takesId: true }, (keywords) => [
    `$name = $callee(${["task_id=$id", ...keywords, "$home"].join(", ")})`,
  ]);
}

function recordedFields({ takes, needs, templateFields, defaults }: Signatures[string]): Field[] {
  return words(takes).map((name) => {
    const fallback = (defaults as Record<string, JsonValue | undefined>)[name];
    const hint = fallback === undefined ? undefined : `Default: ${JSON.stringify(fallback)}`;
    const field = fieldOf(name, words(needs).includes(name), hint && typeof fallback, hint);
    return { ...field, takesResult: words(templateFields).includes(name) };
  });
}

/** What the project's calls give an operator whose signature is not known, the commonest first. */
function fieldsInUse({ draft }: PythonDraft, operator: string): Field[] {
  const uses = draft.evaluation.dags.flatMap(({ tasks }) =>
    tasks.filter((task) => task.operator?.type === operator),
  );
  const given = uses.flatMap((task) => Object.entries(task.operator!.arguments));
  const count = (name: string): number => given.filter(([each]) => each === name).length;
  return [...new Map(given)]
    .sort(([a], [b]) => count(b) - count(a))
    .map(([name, value]) =>
      fieldOf(name, false, typeof value, `In ${count(name)} of the project's ${uses.length}`),
    );
}

function definitionOffer(
  source: PythonDraft,
  definition: PyNode,
  signatures: Signatures,
  callables: Set<string>,
): WritableOffer | undefined {
  const { name = "", file, body, decorator_list: decorators = [] } = definition;
  const summary = body?.[0]?.value && firstLine(stringOf(body[0].value));
  const base = { name, from: file.path, summary, takesId: true };
  if (definition.node === "ClassDef") {
    const parent = definition
      .bases!.map((each) => each.id ?? each.attr ?? "")
      .find((each) => OPERATOR.test(each));
    if (!parent) return undefined;
    const init = body!.find((each) => each.name === "__init__");
    const own = init ? parameterFields(init).filter(({ name }) => !/^(?:self|task_id|dag)$/.test(name)) : [];
    // Its own `__init__` may fill in what its parent needs.
    const recorded = Object.hasOwn(signatures, parent) ? recordedFields(signatures[parent]!) : [];
    const inherited = [...recorded, ...fieldsInUse(source, name)].map((each) => ({
      ...each,
      required: each.required && !init,
    }));
    const all = [...own, ...(!init || parametersOf(init).kwarg ? inherited : [])];
    const fields = all.filter((field, at) => all.findIndex((each) => each.name === field.name) === at);
    return operatorOffer(name, file.path, fields, summary);
  }
  if (!isFunction(definition)) return undefined;
  const parameters = parameterFields(definition);
  const decorator = decorators
    .map((each) => /^(?:task_group|task|dag)\b/.exec(textOf(each))?.[0])
    .find(Boolean);
  if (decorator === "dag") return undefined;
  if (decorator || callables.has(name)) {
    const fields = parameters
      .filter((each) => decorator === "task_group" || !CONTEXT_KEYS.includes(each.name))
      .map((each) => ({ ...each, takesResult: true }));
    if (!decorator)
      return offerOf({ ...base, kind: "handler", fields }, (keywords) => {
        const given = keywords.length > 0 ? `op_kwargs=dict(${keywords.join(", ")}), ` : "";
        return [`$name = $PythonOperator(task_id=$id, python_callable=$callee, ${given}$home)`];
      });
    const id = decorator === "task" ? "task_id=$id, $home" : "group_id=$id";
    return offerOf({ ...base, kind: decorator === "task" ? "handler" : "factory", fields }, (keywords) => [
      `$name = $callee.override(${id})(${keywords.join(", ")})`,
    ]);
  }
  const inside = descendants(definition);
  const makes = inside.flatMap((each) => (each.node === "Call" ? (calleeName(each) ?? []) : []));
  const hasTask =
    makes.some((each) => OPERATOR.test(each)) ||
    inside.some((each) => each.decorator_list?.some((one) => /^task\b/.test(textOf(one))));
  // One that calls `execute` runs its operator by hand, as a callback does.
  if (!hasTask || makes.includes("DAG") || makes.includes("execute")) return undefined;
  const has = (parameter: string): boolean => parameters.some((each) => each.name === parameter);
  const passesOn = parametersOf(definition).kwarg !== undefined;
  const takesId =
    has("task_id") || (passesOn && !inside.some(({ node, arg }) => node === "keyword" && arg === "task_id"));
  const fields = parameters.filter((each) => each.name !== "task_id" && each.name !== "dag");
  const target = inside.some(({ node, value }) => node === "Return" && value) ? "$name = " : "";
  return offerOf({ ...base, kind: "factory", fields, takesId }, (keywords) => {
    const own = [...(takesId ? ["task_id=$id"] : []), ...keywords];
    const home = has("dag") || passesOn ? ["$home"] : [];
    return [`${target}$callee(${[...own, ...home].join(", ")})`];
  });
}

export function offersFor(source: PythonDraft, signatures: Signatures): WritableOffer[] {
  const { dag } = source.draft;
  const paths = [...new Set([dag.entry, ...ownPaths(source.draft).filter(isPython)])];
  const texts = paths.flatMap((path) => unlessUnreadable(() => source.textOf(path)) ?? []);
  const entries = new Set(source.draft.evaluation.dags.map(({ entry }) => entry));
  const callables = new Set(texts.flatMap(({ code }) => code.match(/(?<=\bpython_callable=)\w+/g) ?? []));
  const mayOffer = (code: string): boolean =>
    MAY_MAKE_TASKS.test(code) || Boolean(code.match(/(?<=^def )\w+/gm)?.some((name) => callables.has(name)));
  const own = texts
    .filter(
      ({ path, code }) =>
        (path === dag.entry || !(entries.has(path) || MAKES_DAG.test(code))) && mayOffer(code),
    )
    .flatMap(({ path }) => source.statementsOf(path))
    .filter(({ name, file }) => name && (file.path === dag.entry || !name.startsWith("_")))
    .flatMap((definition) => definitionOffer(source, definition, signatures, callables) ?? []);

  const imported = new Map(
    texts
      .flatMap(airflowImports)
      .flatMap(({ module, names }) => names.map(({ name }) => [name, module] as const))
      .filter(
        ([name, module]) =>
          OPERATOR.test(name) && module.startsWith("airflow.providers.") && !Object.hasOwn(signatures, name),
      ),
  );
  const standard = Object.keys(signatures).filter(
    (name) => MODULE_OF_NAME.has(name) && !NEEDS_CODE.test(name),
  );
  return [
    ...own,
    ...Array.from(imported, ([name, module]) => operatorOffer(name, module, fieldsInUse(source, name))),
    ...standard.map((name) =>
      operatorOffer(
        name,
        moduleFor(source.textOf(dag.entry), name, dag.target),
        recordedFields(signatures[name]!),
      ),
    ),
  ];
}
