// The parts that a scenario can do without, and what a user calls each.

import type { Node } from "jsonc-parser";
import { type Member, membersOf } from "./secrets-in-json.ts";

/** It goes whole if it holds a secret: half of a Variable would mislead the code that reads it. */
export interface ScenarioPart extends Member {
  what: string;
}

type Naming = (names: string[], field: (key: string) => unknown) => string;

const SCRIPT = "dags/*/(?:actions/*/)?tasks/*";

/** By path, where `*` is any name. `field` reads the innermost action or entry of a list. */
const PARTS = Object.entries<Naming>({
  "variables/*": ([key]) => `Variable ${key}`,
  "env/*": ([name]) => `Environment variable ${name}`,
  "connections/*/*": ([id, field]) => `The ${field} of connection ${id}`,
  "dags/*/actions/*/value/*": (names, field) => `The ${names.at(-1)} of connection ${field("id")}`,
  "http/*": () => "An HTTP answer",
  "dags/*/expect/returns/*": (names) => `The expected result of ${names.at(-1)}`,
  [`${SCRIPT}/returns(?:ByIndex)?`]: (names) => `The pinned result of ${names.at(-1)}`,
  [`(?:${SCRIPT}|dags/*/actions/*)/response/paramsInput/*`]: (names) => `The answer to ${names.at(-1)}`,
}).map(([path, naming]) => ({ path: new RegExp(`^${path.replaceAll("*", "([^/]*)")}$`), naming }));

/** Names here are ids, such as that of a task `get_token`, and say nothing of the value. */
const BY_ID = /^(?:pools\/[^/]*|dags\/[^/]*\/(?:expect\/tasks\/[^/]*|only\/\d+))$/;
/** What is under these is a part of its own. Anything else that a scenario holds is one part, named by its path. */
const HOLDER =
  /^(?:variables|env|pools|(?:connections|workers)(?:\/[^/]*)?|dags(?:\/[^/]*(?:\/(?:conf|only|expect(?:\/(?:tasks|returns))?|actions(?:\/\d+(?:\/value)?)?|(?:actions\/\d+\/)?tasks(?:\/[^/]*)?|(?:actions\/\d+|(?:actions\/\d+\/)?tasks\/[^/]*)\/response(?:\/paramsInput)?))?)?|http)$/;

/** Reads a scenario that is not valid too, so that a slip in one key gives nothing away. */
export function partsOfScenario(node: Node, path: string[] = [], action?: Node): ScenarioPart[] {
  return membersOf(node).flatMap((member): ScenarioPart[] => {
    const inner = [...path, member.name.replaceAll("/", "\0")];
    const place = inner.join("/");
    const within = node.type === "array" ? member.value : action;
    const field = (key: string): unknown =>
      within && membersOf(within).find(({ name }) => name === key)?.value.value;
    if (node.type === "array" && field("op") === "set-variable")
      return [{ ...member, what: `Variable ${field("key")}` }];
    if (member.value.children && HOLDER.test(place)) return partsOfScenario(member.value, inner, within);
    if (BY_ID.test(place)) return [];
    const known = PARTS.find((each) => each.path.test(place));
    const names = known?.path
      .exec(place)
      ?.slice(1)
      .filter((name) => name !== undefined);
    // A result goes by its task's name, such as `get_token`.
    const name = /^returns(?:ByIndex)?$/.test(member.name) ? (path.at(-1) ?? "") : member.name;
    return [
      { ...member, name, what: (known?.naming(names!, field) ?? inner.join(".")).replaceAll("\0", "/") },
    ];
  });
}
