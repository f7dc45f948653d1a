import { Branch, Condition, declareDecider } from "./deciders.ts";
import { declareGroup, declareTask } from "./declare.ts";
import { callTask } from "./inputs.ts";
import { NodeRef, TaskRef } from "./nodes.ts";
import { Operator } from "./operators.ts";
import { DAG_OPTIONS } from "./options.ts";
import type { DagRecord, GroupRecord, SdkHost, TaskRecord } from "./records.ts";
import { reject } from "./rejection.ts";
import { unreleasedAdvice } from "./unreleased.ts";
import { describe, type PlainObject, recordOptions } from "./values.ts";

const DAG_KEYS = Object.keys(DAG_OPTIONS);

type Factory = (...args: unknown[]) => TaskRef;

/** Throws as a call of a missing method does in 1.0.0, but says why it is missing. */
function unreleasedMethod(name: string): () => never {
  return () => reject(`There is no ${name}(). ${unreleasedAdvice(name)}`);
}

const [EXPAND, EXPAND_KWARGS, PARTIAL] = ["expand", "expandKwargs", "partial"].map(unreleasedMethod);

/** Every try declares every task again, and plain stores cost a third of what `Object.assign` does. */
function withMapping(
  factory: Factory & Partial<Record<"expand" | "expandKwargs" | "partial", unknown>>,
): Factory {
  factory.expand = EXPAND;
  factory.expandKwargs = EXPAND_KWARGS;
  factory.partial = PARTIAL;
  return factory;
}

function factoryOf(task: TaskRecord): Factory {
  return withMapping((...args) => {
    callTask(task, args[0], args.length);
    return new TaskRef(task);
  });
}

class TaskGroupRef extends NodeRef<GroupRecord> {
  readonly #group: GroupRecord;
  readonly groupId: string;

  constructor(group: GroupRecord) {
    super(group);
    this.#group = group;
    this.groupId = group.id;
  }

  task(first?: unknown, second?: unknown, third?: unknown): Factory {
    return factoryOf(declareTask(this.#group.dag, this.#group, first, second, third));
  }

  taskGroup(groupId: unknown, options?: unknown): TaskGroupRef {
    return new TaskGroupRef(declareGroup(this.#group.dag, this.#group, groupId, options));
  }

  if(...args: unknown[]): Condition {
    return new Condition(declareDecider(this.#group.dag, this.#group, "if", args));
  }

  switch(...args: unknown[]): Branch {
    return new Branch(declareDecider(this.#group.dag, this.#group, "switch", args));
  }

  loop(): never {
    return unreleasedMethod("loop")();
  }
}

export class Dag {
  readonly #dag: DagRecord;
  readonly dagId: string;
  readonly spec: PlainObject;

  constructor(host: SdkHost, dagId: unknown, spec: unknown) {
    if (typeof dagId !== "string") reject(`A Dag's id must be a string, not ${describe(dagId)}.`);
    this.dagId = dagId;
    this.spec = recordOptions(spec, DAG_KEYS, `Dag "${dagId}"`);
    this.#dag = {
      type: "dag",
      host,
      id: dagId,
      options: this.spec,
      origin: host.origin(),
      tasks: new Map(),
      groups: new Map(),
      edges: [],
      read: false,
    };
    host.added(this.#dag);
  }

  static recordOf(value: unknown): DagRecord | undefined {
    return typeof value === "object" && value !== null && #dag in value ? value.#dag : undefined;
  }

  get [Symbol.toStringTag](): string {
    return "Dag";
  }

  get taskIds(): string[] {
    return [...this.#dag.tasks.keys()];
  }

  task(first?: unknown, second?: unknown, third?: unknown): Factory {
    return factoryOf(declareTask(this.#dag, null, first, second, third));
  }

  taskGroup(groupId: unknown, options?: unknown): TaskGroupRef {
    return new TaskGroupRef(declareGroup(this.#dag, null, groupId, options));
  }

  if(...args: unknown[]): Condition {
    return new Condition(declareDecider(this.#dag, null, "if", args));
  }

  switch(...args: unknown[]): Branch {
    return new Branch(declareDecider(this.#dag, null, "switch", args));
  }

  /** The spelling that Apache's pre-release examples use. */
  triggerDagRun({ taskId, ...spec }: PlainObject = {}, options?: unknown): TaskRef {
    this.#dag.host.absentFromRelease(
      `Write dag.task(${JSON.stringify(taskId)}, triggerDagRun({ … }))(), with triggerDagRun imported from the SDK.`,
    );
    return this.task(taskId ?? "", new Operator("trigger", spec), options)();
  }
}
