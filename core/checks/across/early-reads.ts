// A read by id is no dependency, so nothing makes the reader wait for what it reads.

import { topologyOf } from "../../graph/topology.ts";
import { addUnder } from "../../lists-by-key.ts";
import type { Mention } from "../../mentions/mention.ts";
import { ancestryOf } from "./ancestry.ts";
import { MOST_SEARCHED, type ProjectCheck } from "./project-check.ts";

/** A mention does not say which run it reads, so a file with such a call is left alone. */
const READS_OTHER_RUN = /include_?prior_?dates|\b(?:xcom_pull|getXCom)\b[^)]{0,300}\brun_?id\b/i;

export const earlyRead: ProjectCheck = {
  code: "read-not-upstream",
  *find(project) {
    const byDag = new Map<string, Mention[]>();
    for (const each of project.mentions)
      if (each.role === "read" && each.dag === each.by.dag && !each.mayBeUnused)
        addUnder(byDag, each.dag, each);

    const told = new Set<string>();
    for (const [id, mentions] of byDag) {
      const dag = project.whole.get(id);
      if (!dag?.reads || dag.cyclic) continue;
      const { tasks } = topologyOf(dag);
      const reads = mentions.filter(({ id = "", by }) => tasks.has(id) && tasks.has(by.task));
      const leadsTo = ancestryOf(
        dag,
        reads.flatMap(({ id, by }) => [id!, by.task]),
      );
      for (const { id: from = "", by, written } of reads) {
        if (leadsTo(from, by.task) || told.has(`${id} ${from} ${by.task}`)) continue;
        if (told.add(`${id} ${from} ${by.task}`).size > MOST_SEARCHED) return;
        const { at } = written();
        if (READS_OTHER_RUN.test(project.files.get(at.file) ?? "")) continue;
        const isLater = leadsTo(by.task, from);
        const why = isLater
          ? "which runs only after it. It will get nothing."
          : "which is not upstream of it. It may run first, and get nothing.";
        yield {
          severity: "warning",
          message: `"${by.task}" reads an XCom of "${from}", ${why}`,
          ...project.placeOfSpan(at),
          ...by,
          fix: isLater
            ? undefined
            : { title: `Run it after "${from}"`, intent: { op: "connect", from, to: by.task } },
        };
      }
    }
  },
};
