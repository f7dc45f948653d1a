import type { DagGraph, HandlerInfo } from "../../core/graph/graph.ts";
import { argumentMentions, registrationMentions } from "../../core/mentions/in-arguments.ts";
import { ScriptMentions } from "../../core/mentions/in-scripts.ts";
import type { Mention } from "../../core/mentions/mention.ts";
import type { Files } from "../../core/project/project.ts";
import type { createLocator } from "./locator.ts";
import type { Tracer } from "./tracer.ts";

/** Finds the ids that the Dags and TaskHandlers of one run name in strings. */
export function mentionsOfRun(
  files: Files,
  tracer: Tracer,
  { sites, functionAt }: ReturnType<typeof createLocator>,
): { dag(dag: DagGraph): Mention[]; handler(handler: HandlerInfo): Mention[] } {
  const loaded = [...new Set(Array.from(tracer.blocks.values(), ({ file }) => file))];
  const scripts = new ScriptMentions(files, loaded);
  const context = { files, sites, sources: loaded.map(({ path }) => path) };
  const inHandlers = (handlers: number[], dag: string, task: string): Mention[] =>
    handlers.length === 1
      ? scripts.of(functionAt(handlers[0]!), { dag, task })
      : handlers.flatMap((site) => scripts.of(functionAt(site), { dag, task }));
  return {
    dag(dag) {
      const mentions: Mention[] = [];
      for (const task of dag.tasks) {
        if (scripts.isNeeded) mentions.push(...inHandlers(task.handlers, dag.id, task.id));
        if (task.operator) mentions.push(...argumentMentions(dag, task, context));
      }
      return mentions;
    },
    handler: (handler) => [
      ...registrationMentions(handler, context),
      ...(scripts.isNeeded ? inHandlers(handler.handlers, handler.dagId, handler.taskId) : []),
    ],
  };
}
