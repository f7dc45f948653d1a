// Secrets in JSON, found in its text, so that comments, layout and a key given twice are all seen.

import { createScanner, type Node, type ParseError, parseTree } from "jsonc-parser";
import { isMaskedUrl, isSecretName, MASK, type Stretch, secretsInText } from "./secrets-in-text.ts";

/** A property of an object, or an item of an array. */
export interface Member {
  name: string;
  value: Node;
  /** With its name. */
  whole: Node;
}

const MOST_LEVELS = 200;

function isTooDeep(text: string): boolean {
  let depth = 0;
  for (const [token] of text.matchAll(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[[\]{}]/g)) {
    depth += "[{".includes(token) ? 1 : "]}".includes(token) ? -1 : 0;
    if (depth > MOST_LEVELS) return true;
  }
  return false;
}

/** The tree of a text that is a JSON object or array, with or without comments, and not too deep to walk. */
export function treeOf(text: string): Node | undefined {
  if (!/^\s*[[{/]/.test(text) || isTooDeep(text)) return undefined;
  const errors: ParseError[] = [];
  const tree = parseTree(text.replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true });
  return errors.length === 0 && tree?.children ? tree : undefined;
}

/** For what `JSON.stringify` wrote. What cannot be looked through must not leave. */
export function treeOfOwn(text: string): Node {
  const tree = treeOf(text);
  if (!tree)
    throw new Error(
      `A value is nested more than ${MOST_LEVELS} levels deep, so it cannot be searched for secrets.`,
    );
  return tree;
}

export function membersOf({ children = [] }: Node): Member[] {
  return children.map((whole, index) =>
    whole.type === "property"
      ? { name: whole.children![0]!.value, value: whole.children![1]!, whole }
      : { name: String(index), value: whole, whole },
  );
}

export const stretchOf = ({ offset, length }: Node): Stretch => ({ start: offset, end: offset + length });

/** The name of the pair `["Authorization", …]` or `{"key": "token", "value": …}`, for the member that is its value. */
function pairName({ name }: Member, members: Member[]): string {
  const label =
    name === "value"
      ? members.find((each) => each.name === "name" || each.name === "key")
      : name === "1" && members.length === 2
        ? members[0]
        : undefined;
  return label?.value.type === "string" ? label.value.value : "";
}

export interface JsonSecret {
  /** A string or a number. */
  node: Node;
  /** Its text, with each secret masked. */
  masked: string;
  /** Those that are secret by their own name or shape. The project id in a key file is not one. */
  values: string[];
}

type ReadText = (text: string) => Omit<JsonSecret, "node">;

/** All under a secret's name is secret. Any other string is read by `readText`. */
export function secretsInJson(node: Node, name: string, readText: ReadText, isNamed = false): JsonSecret[] {
  const named = isNamed || isSecretName(name);
  if (node.children) {
    const members = membersOf(node);
    return members.flatMap((each) =>
      secretsInJson(each.value, each.name, readText, named || isSecretName(pairName(each, members))),
    );
  }
  if (node.type !== "string" && node.type !== "number") return [];
  const text = String(node.value);
  const read = readText(text);
  const masked = named && text !== "" && !isMaskedUrl(text) ? MASK : read.masked;
  return masked === text
    ? []
    : [{ node, masked, values: isSecretName(name) ? [text, ...read.values] : read.values }];
}

/** The text with each of these masked. They are in its order. */
export function withMasks(text: string, found: JsonSecret[]): string {
  let [masked, at] = ["", 0];
  for (const each of found) {
    masked += text.slice(at, each.node.offset) + JSON.stringify(each.masked);
    at = stretchOf(each.node).end;
  }
  return masked + text.slice(at);
}

export function secretComments(text: string, known: Iterable<string>): Stretch[] {
  const found: Stretch[] = [];
  const scanner = createScanner(text);
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const [start, end] = [scanner.getTokenOffset(), scanner.getPosition()];
    if (text[start] === "/" && secretsInText(text.slice(start, end), known).length > 0)
      found.push({ start, end });
  }
  return found;
}

/** What to cut from the text so that these members are gone, and the rest is still JSON. */
export function cutsFor(text: string, gone: ReadonlySet<Node>): Stretch[] {
  const scanner = createScanner(text, true);
  const commaAfter = (node: Node | undefined): Stretch[] => {
    if (!node) return [];
    scanner.setPosition(stretchOf(node).end);
    scanner.scan();
    const start = scanner.getTokenOffset();
    return text[start] === "," ? [{ start, end: start + 1 }] : [];
  };
  return [...gone].flatMap((node) => {
    let { start, end } = stretchOf(node);
    // A line break that ends a comment must stay, unless another follows.
    const blank = /^,?[ \t]*[\r\n]/.test(text.slice(end, end + 80)) ? /\s/ : /[ \t]/;
    while (blank.test(text[start - 1]!)) start--;
    const siblings = node.parent!.children!;
    const newLast = node === siblings.at(-1) ? siblings.findLast((each) => !gone.has(each)) : undefined;
    return [{ start, end }, ...commaAfter(node), ...commaAfter(newLast)];
  });
}
