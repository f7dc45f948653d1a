// A worker's answers as JSON, for a page that asks over HTTP. A keystroke changes few of a Dag's slices, so those
// that a recent answer had are sent as null.

import type { ListName, WireDag } from "./encode.ts";

/** An evaluation, or an outcome that may hold one. Any other answer passes as it is. */
interface Answer {
  dags?: WireDag[];
  siteNumbers?: ArrayLike<number>;
  evaluation?: Answer;
}

/** A glance at one Dag may come between two answers that have them all. */
const ANSWERS_KEPT = 2;

function withSlices(
  dag: WireDag,
  last: WireDag | undefined,
  convert: (json: string, last: string | undefined) => unknown,
): WireDag {
  const list = (name: ListName): string[] =>
    dag[name].map((json, at) => convert(json, last?.[name][at]) as string);
  return { ...dag, tasks: list("tasks"), declaredEdges: list("declaredEdges"), edges: list("edges") };
}

/** One end of the line. The other must be given each answer that this one is, in the same order. */
export class JsonLine {
  #recent: Map<string, WireDag>[] = [];

  pack(answer: Answer): object {
    const { dags, siteNumbers, evaluation } = answer;
    if (evaluation) return { ...answer, evaluation: this.pack(evaluation) };
    if (!dags || !siteNumbers) return answer;
    const packed = dags.map((dag) =>
      withSlices(dag, this.#last(dag), (json, last) => (json === last ? null : json)),
    );
    this.#keep(dags);
    return { ...answer, dags: packed, siteNumbers: Array.from(siteNumbers) };
  }

  unpack(answer: Answer): object {
    const { dags, siteNumbers, evaluation } = answer;
    if (evaluation) return { ...answer, evaluation: this.unpack(evaluation) };
    if (!dags || !siteNumbers) return answer;
    const whole = dags.map((dag) => withSlices(dag, this.#last(dag), (json, last) => json ?? last));
    this.#keep(whole);
    return { ...answer, dags: whole, siteNumbers: new Uint32Array(siteNumbers) };
  }

  #last({ id }: WireDag): WireDag | undefined {
    return this.#recent.find((dags) => dags.has(id))?.get(id);
  }

  #keep(dags: WireDag[]): void {
    this.#recent = [new Map(dags.map((dag) => [dag.id, dag])), ...this.#recent].slice(0, ANSWERS_KEPT);
  }
}
