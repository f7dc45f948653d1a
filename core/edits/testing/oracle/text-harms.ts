// What an edit must leave of a file's comments and format.

import { parse } from "@babel/parser";

const STRING_OR_COMMENT = /("""|''')[\s\S]*?\1|(["'])(?:\\[\s\S]|(?!\2).)*\2|(#.*)/g;
const REMOVALS = ["remove-task", "batch", "ungroup"];

function commentSpans(path, text) {
  if (/\.[cm]?[jt]s$/.test(path))
    return parse(text, { sourceType: "module", plugins: ["typescript"] }).comments;
  const found = path.endsWith(".json") ? [] : [...text.matchAll(STRING_OR_COMMENT)];
  return found
    .filter((each) => each[3])
    .map(({ index, 0: comment }) => ({ start: index, end: index + comment.length }));
}

const squeezed = (text) => text.replace(/\s+/g, " ").trim();

/** The line that opens the brackets in which the line at `from` stands, or which it closes. */
function openerOf(bare, from) {
  const [, indent, closes] = /^([ \t]*)([)\]}])?/.exec(bare.slice(from));
  const isOutside = (line) => /\S/.test(line) && line.search(/\S/) < indent.length + (closes ? 1 : 0);
  const line = bare.slice(0, from).split("\n").findLast(isOutside) ?? "";
  return /[([{]\s*$/.test(line) ? squeezed(line) : undefined;
}

/** The `lines` of code, and each comment with the `code` that it is about (of its own line, or else of the next) and its `opener`. */
function read(path, text = "") {
  const spans = commentSpans(path, text);
  const bare = spans.reduce(
    (rest, { start, end }) => rest.slice(0, start) + " ".repeat(end - start) + rest.slice(end),
    text,
  );
  const comments = spans.map(({ start, end }) => {
    const line = bare.lastIndexOf("\n", start) + 1;
    const [code = ""] = /[^\n]*\S[^\n]*/.exec(bare.slice(line)) ?? [];
    return {
      text: squeezed(text.slice(start, end)),
      code: squeezed(code),
      opener: openerOf(bare, bare.indexOf(code, line)),
    };
  });
  return { comments, lines: bare.split("\n").map(squeezed) };
}

/** A comment may go only with what an intent removes, and a removed task's documentation must. */
function commentHarms(before, after, paths, intent) {
  const [old, next] = [before, after].map((files) => paths.map((path) => read(path, files[path])));
  const all = (files, field) => files.flatMap((file) => file[field]);
  const dwindles = (field, test) =>
    all(next, field).filter(test).length < all(old, field).filter(test).length;
  const isGone = ({ code, opener }) =>
    REMOVALS.includes(intent.op) && [code, opener].some((each) => dwindles("lines", (line) => line === each));
  const removed = (intent.intents ?? [intent])
    .filter(({ op }) => op === "remove-task")
    .map(({ id }) => id.split(".").at(-1));
  return all(old, "comments").flatMap((comment, _, comments) => {
    const { text, code } = comment;
    const isAlike = (other) => other.text === text;
    if (dwindles("comments", isAlike))
      return comments.filter(isAlike).some(isGone) ? [] : `loses the comment ${text}`;
    const isOwn = text.startsWith("/**") && removed.some((name) => code.startsWith(`const ${name} = `));
    return isOwn && isGone(comment) ? `leaves behind the comment ${text}` : [];
  });
}

function formatHarm(old, next) {
  const has = (pattern) => !pattern.test(old) && pattern.test(next);
  if (has(/\r/) || has(/(?<!\r)\n/)) return "changes the line ends";
  if (has(/^ +\S/m) && /^\t/m.test(old)) return "indents with spaces";
  if (old.startsWith("\uFEFF") !== next.startsWith("\uFEFF")) return "moves the byte order mark";
  return has(/[\t ]\r?$/m) || has(/\n(?:\r?\n){3}/) ? "leaves stray white space" : undefined;
}

export function textHarms(before, after, intent) {
  const paths = Object.keys(before).filter((path) => before[path] !== after[path]);
  const scripts = (files) =>
    Object.keys(before)
      .filter((path) => path.endsWith(".ts"))
      .map((path) => files[path])
      .join("\n\0");
  const addsTo = (pattern) => !pattern.test(scripts(before)) && pattern.test(scripts(after));
  return [
    ...commentHarms(before, after, paths, intent),
    ...paths.flatMap((path) => (before[path].includes("\n") && formatHarm(before[path], after[path])) || []),
    ...(addsTo(/;\r?$/m) ? ["adds semicolons"] : []),
    ...(addsTo(/\n\r?\n\r?\n/) ? ["leaves stray white space"] : []),
  ];
}
