// Problems for other programs to read.

import { join, relative, sep } from "node:path";
import type { Problem } from "../../core/graph/problem.ts";
import packageJson from "../../package.json" with { type: "json" };
import { printable } from "../print.ts";

/** From the top of the checkout, which is where GitHub looks for it. */
function pathOf(root: string, file: string): string {
  return relative(process.env.GITHUB_WORKSPACE ?? ".", join(root, file)).replaceAll(sep, "/") || ".";
}

/** A workflow command, which GitHub Actions shows on the line. */
export function annotation(root: string, { severity, file, line, code, message }: Problem): string {
  const escaped = (text: string, special: RegExp): string =>
    printable(text.replace(special, encodeURIComponent));
  const property = (text: string): string => escaped(text, /[%\r\n:,]/g);
  const kind = severity === "info" ? "notice" : severity;
  return `::${kind} file=${property(pathOf(root, file))},line=${line},title=${property(code)}::${escaped(message, /[%\r\n]/g)}`;
}

/** SARIF reads a message's square brackets as a link, and its braces as a placeholder. */
const plainMessage = (text: string): { text: string } => ({
  text: text.replace(/[[\]]/g, "\\$&").replace(/[{}]/g, "$&$&"),
});

/** A SARIF 2.1.0 log. `summary` is its one notification. */
export function sarif(root: string, problems: Problem[], summary: string): string {
  const codes = [...new Set(problems.map(({ code }) => code))].sort();
  const results = problems.map(({ code, severity, message, file, line, dag, task }) => ({
    ruleId: code,
    ruleIndex: codes.indexOf(code),
    level: severity === "info" ? "note" : severity,
    message: plainMessage(message),
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: pathOf(root, file).split("/").map(encodeURIComponent).join("/") },
          region: { startLine: line },
        },
      },
    ],
    properties: { dag, task },
  }));
  const driver = { name: "Dagwright", version: packageJson.version, rules: codes.map((id) => ({ id })) };
  const notification = { level: "note", message: plainMessage(summary) };
  const invocation = { executionSuccessful: true, toolExecutionNotifications: [notification] };
  return JSON.stringify({
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{ tool: { driver }, invocations: [invocation], results }],
  });
}
