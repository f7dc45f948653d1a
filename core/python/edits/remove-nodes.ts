// Removes tasks and empty groups, with every mention of them.

import type { Refusal } from "../../edits/outcome.ts";
import { type Attempt, preparation, type Rewrite } from "../../edits/writer.ts";
import { addUnder } from "../../lists-by-key.ts";
import type { TextEdit } from "../../source/text-edit.ts";
import { calledFunction, callsFactory, callsOf, isDecorated } from "./calls.ts";
import { armsAround, isChoice, isSetEitherWay, refuseAt, wasEvaluated } from "./guards.ts";
import { removeItem } from "./items.ts";
import { bindingsOf, declaringParts, expressionsFor, lookUpsIn, variableOf, withSuffixes } from "./naming.ts";
import { withoutOperand } from "./remove-edge.ts";
import { bindersOf, readsOf } from "./scopes.ts";
import {
  ancestry,
  calleeName,
  encloses,
  type PyNode,
  type PythonDraft,
  replace,
  statementOf,
} from "./syntax.ts";
import {
  bodyLines,
  commentsWithin,
  insertLinesBefore,
  linesOf,
  removeStatements,
  replaceStatement,
} from "./writing.ts";

/** The text that goes with some nodes. */
class Removal {
  readonly #source: PythonDraft;
  readonly #edits: TextEdit[] = [];
  readonly #statements = new Set<PyNode>();
  readonly #expressions = new Set<PyNode>();
  /** By statement, the arguments that declare tasks which stay. */
  readonly #kept = new Map<PyNode, PyNode[]>();
  /** Whether a chain closes up where an operand goes. */
  readonly #joins: boolean;
  refusal: Refusal | undefined;

  constructor(source: PythonDraft, joins: boolean) {
    this.#source = source;
    this.#joins = joins;
  }

  /** Takes out the call that declares a node. The tasks that its arguments declare stay. */
  declaration(call: PyNode): void {
    const whole = withSuffixes(call);
    const statement = statementOf(call);
    for (const part of declaringParts(this.#source, call)) addUnder(this.#kept, statement, part);
    this.mention(whole);
  }

  /** Takes out an expression that stands for a node, and whatever has no meaning without it. */
  mention(node: PyNode): void {
    const parent = node.parent!;
    const statement = statementOf(node);
    this.#expressions.add(node);
    if (isChoice(parent) || !wasEvaluated(this.#source, node)) {
      const message =
        "This code also serves a case that did not run here, so it is not removed. Change it in the code.";
      this.refusal ??= refuseAt(node, "conditional", message);
      return;
    }
    const variable = variableOf(node);
    if (variable?.id) this.#variable(variable);
    const cut = withoutOperand(node, this.#joins);
    if (cut) this.#edits.push(...cut);
    else if (parent.elts) {
      if (parent.elts.length === 1 && withoutOperand(parent)) this.mention(parent);
      else this.#edits.push(removeItem(node));
    } else if (parent.node === "Dict") {
      const key = parent.keys![parent.values!.indexOf(node)];
      this.#edits.push(removeItem({ ...node, start: (key ?? node).start }));
    } else if (parent.node === "withitem") this.#unwrap(statement);
    else if (parent.node === "keyword") this.#edits.push(removeItem(parent));
    else if (parent === statement && !statement.body) this.#statements.add(statement);
    else if (parent.attr || parent.func === node || calleeName(parent) === "append" || parent.elt === node)
      this.mention(parent);
    else if (this.#drawsEdges(parent)) this.mention(parent);
    else
      this.refusal ??= refuseAt(
        node,
        "not-allowed",
        "This code needs what would be removed. Change it in the code first.",
      );
  }

  /** Whether it is a call of a helper, on a line of its own, that declares nothing and draws an edge. */
  #drawsEdges(call: PyNode): boolean {
    const source = this.#source;
    const sites = source.draft.dag.declaredEdges.flatMap(({ drawn }) => drawn.flat());
    return (
      call.parent!.node === "Expr" &&
      source.declaredBy(call).length === 0 &&
      sites.some((site) => source.at(site) === call)
    );
  }

  #variable(variable: PyNode): void {
    const arm = armsAround(variable).find((each) => isSetEitherWay(each, variable.id!));
    const next = bindersOf(variable).find(({ start }) => start > variable.start);
    const reads = readsOf(variable).filter(
      ({ start }) =>
        start > statementOf(variable).start && start < (next && !arm ? statementOf(next).end : Infinity),
    );
    for (const read of reads) {
      if (arm && !arm.block!.some((each) => encloses(each, read))) {
        if (encloses(arm.parent!, read)) continue;
        const message = `${variable.id} is another task when the condition goes the other way, and this code serves that one too. Change it in the code.`;
        this.refusal ??= refuseAt(read, "conditional", message);
      } else if (!encloses(statementOf(variable), read) || statementOf(variable).body) this.mention(read);
    }
  }

  /** What is left in the block of a group stays, one level up. */
  #unwrap(statement: PyNode): void {
    const rest = statement.body!.filter(({ node }) => node !== "Pass");
    if (rest.length === 0) this.#statements.add(statement);
    else this.#edits.push(replaceStatement(statement, bodyLines(statement)));
  }

  /** Removes a function if nothing that stays names it. */
  functionIfUnused(definition: PyNode | undefined): void {
    if (
      !definition ||
      definition.parent!.node === "ClassDef" ||
      definition.file.path !== this.#source.draft.dag.entry
    )
      return;
    const reads = readsOf(definition);
    const goes = (read: PyNode): boolean => [...this.#expressions].some((each) => encloses(each, read));
    if (reads.length > 0 && reads.every(goes) && !this.#source.isImportedElsewhere(definition))
      this.#statements.add(definition);
  }

  get attempt(): Attempt {
    if (this.refusal) return this.refusal;
    const statements = [...this.#statements].filter(
      (each) => !ancestry(each.parent!).some((outer) => this.#statements.has(outer)),
    );
    const staying = new Map(
      [...this.#kept].flatMap(([statement, parts]) => {
        const lines = parts.filter((part) => !this.#expressions.has(part)).flatMap((part) => linesOf(part));
        return lines.length > 0 ? [[statement, lines] as const] : [];
      }),
    );
    const removals = removeStatements(
      statements.filter((each) => !staying.has(each)),
      false,
    );
    const kept = [...staying].map(([statement, lines]) =>
      (statements.includes(statement) ? replaceStatement : insertLinesBefore)(statement, lines),
    );
    const edits = this.#edits.filter(
      (edit) =>
        edit.start === edit.end || !removals.some((each) => each.file === edit.file && encloses(each, edit)),
    );
    const own = [
      ...removals,
      ...[...this.#expressions].map(({ file, start, end }) => ({ file: file.path, start, end })),
    ];
    const comments = new Set(
      own.flatMap((span) =>
        commentsWithin(this.#source.textOf(span.file), span).map(({ start }) => `${span.file}:${start}`),
      ),
    );
    return { edits: [...kept, ...edits, ...removals], ownComments: comments.size };
  }
}

/** In `load.dag.get_task("a")`, a task that goes only leads to one that stays, which is then named directly. */
function* namingsInstead(source: PythonDraft, ids: string[]): Iterable<Rewrite> {
  for (const { id, expression } of lookUpsIn(source)) {
    const task = expression?.func?.value?.attr === "dag" && !ids.includes(id) && source.draft.task(id);
    if (!task || !ids.some((gone) => expressionsFor(source, gone).some((use) => encloses(expression, use))))
      continue;
    const whole = isDecorated(task) && expression.parent!.attr === "output" ? expression.parent! : expression;
    for (const { name, lift } of bindingsOf(source, id)) yield lift ?? preparation([replace(whole, name!)]);
    return;
  }
}

/** Ways to remove nodes: each by its outermost call, such as a helper's, and then by those further in. */
export function* removeNodes(source: PythonDraft, ids: string[], joins = false): Iterable<Attempt> {
  const { draft } = source;
  const nodes = ids.map((id) => draft.node(id));
  const calls = nodes.map((node) => callsOf(source, node).reverse());
  const isNeeded = (call: PyNode): boolean =>
    source.runsOf(call) === 1 && source.declaredBy(call).some((id) => !ids.includes(id));
  const usable = calls.map((each) => each.filter((call) => !isNeeded(call)));
  if (usable.some((each) => each.length === 0)) return;
  yield* namingsInstead(source, ids);
  for (let depth = 0; depth < Math.max(...usable.map(({ length }) => length)); depth++) {
    const removal = new Removal(source, joins);
    for (const each of usable) removal.declaration(each[depth] ?? each.at(-1)!);
    for (const { id, expression } of lookUpsIn(source))
      if (ids.includes(id) && expression) removal.mention(expression);
    for (const [at, node] of nodes.entries()) {
      const call = calls[at]!.at(-1)!;
      if ("parent" in node)
        removal.functionIfUnused(callsFactory(call, node) ? calledFunction(source, call) : undefined);
      else removal.functionIfUnused(source.functionAt(node.handlers.at(-1)));
    }
    yield removal.attempt;
  }
}
