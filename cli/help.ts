import type { Command } from "./command.ts";

function table(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n");
}

export function overview(commands: Command[]): string {
  const rows = table(commands.map(({ name, args, summary }) => [`${name} ${args}`, summary]));
  return `Usage: dagwright COMMAND [options]\n\n${rows}\n\nPATH is an entry file or a folder. For more: dagwright COMMAND --help`;
}

export function commandHelp({ name, args, summary, options, formats }: Command): string {
  const rows = Object.entries(options).map(([option, { value, help }]): [string, string] => [
    `--${option}${value ? ` ${value}` : ""}`,
    help,
  ]);
  rows.push([
    "--python PATH",
    "Read Python Dags with the Airflow in this interpreter (or set DAGWRIGHT_PYTHON)",
  ]);
  rows.push(["--format NAME", `${formats.join(", ")} (default: ${formats[0]})`]);
  return `Usage: dagwright ${`${name} ${args}`.trim()} [options]\n\n${summary}.\n\n${table(rows)}`;
}
