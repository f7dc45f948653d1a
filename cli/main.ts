#!/usr/bin/env node
import { parseArgs } from "node:util";
import packageJson from "../package.json" with { type: "json" };
import { didYouMean } from "../sdk/nearest.ts";
import { type Command, type Invocation, type Result, UsageError } from "./command.ts";
import { COMMANDS } from "./commands.ts";
import { commandHelp, overview } from "./help.ts";

function parse(command: Command, argv: string[]): Invocation {
  const options: Record<string, { type: "string" | "boolean" }> = {
    format: { type: "string" },
    python: { type: "string" },
  };
  for (const [name, { value }] of Object.entries(command.options))
    options[name] = { type: value ? "string" : "boolean" };
  let parsed: ReturnType<typeof parseArgs>;
  try {
    parsed = parseArgs({ args: argv, options, allowPositionals: true });
  } catch (error) {
    throw new UsageError(`${(error as Error).message.split(". ")[0]}.`);
  }
  const { positionals, values } = parsed;
  const names = command.args.split(" ").filter(Boolean);
  const missing = names.slice(positionals.length).find((name) => !name.startsWith("["));
  if (missing) throw new UsageError(`${command.name} needs ${missing}.`);
  if (positionals.length > names.length)
    throw new UsageError(`Unexpected argument "${positionals[names.length]}".`);
  const format = (values.format as string | undefined) ?? command.formats[0]!;
  if (!command.formats.includes(format)) {
    throw new UsageError(`Unknown format "${format}"; ${command.name} has ${command.formats.join(", ")}.`);
  }
  // The flag and the variable are one setting, which `ownPythonFor` reads.
  if (values.python !== undefined) process.env.DAGWRIGHT_PYTHON = values.python as string;
  return {
    args: positionals,
    format,
    option: (name) => values[name] as string,
    flag: (name) => values[name] === true,
  };
}

async function dispatch([name, ...argv]: string[]): Promise<Result> {
  const say = (text: string): Result => ({ exitCode: 0, json: { message: text }, text: () => text });
  if (name === "--version" || name === "-v") return say(packageJson.version);
  if (name === "help" && argv[0] !== undefined && !argv[0].startsWith("-"))
    return dispatch([argv[0], "--help"]);
  if (name === "--help" || name === "-h" || name === "help") {
    return say(overview(await Promise.all(Array.from(COMMANDS.values(), (load) => load()))));
  }
  if (name === undefined) throw new UsageError(`Name a command: ${[...COMMANDS.keys()].join(", ")}.`);
  const command = await COMMANDS.get(name)?.();
  if (!command) throw new UsageError(`Unknown command "${name}".${didYouMean(name, [...COMMANDS.keys()])}`);
  return argv.includes("--help") || argv.includes("-h")
    ? say(commandHelp(command))
    : command.run(parse(command, argv));
}

function failure(error: unknown): Result {
  const isUsage = error instanceof UsageError;
  const { message } = error as Error;
  return {
    exitCode: isUsage ? 2 : 1,
    json: { ok: false, message },
    text: () => "",
    stderr: `dagwright: ${message}${isUsage ? "\nSee dagwright --help." : ""}`,
  };
}

const argv = process.argv.slice(2);
const wantsJson = argv.some(
  (arg, at) => arg === "--format=json" || (arg === "--format" && argv[at + 1] === "json"),
);
const result = await dispatch(argv).catch(failure);
const output = wantsJson ? JSON.stringify(result.json, null, process.stdout.isTTY ? 2 : 0) : result.text();
// A reader such as `head` may stop early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});
if (output) console.log(output);
if (result.stderr && !wantsJson) console.error(result.stderr);
process.exitCode = result.exitCode;
// `open` keeps the process alive, and its interpreter with it.
process.once("beforeExit", async () => (await import("./engine.ts")).endOwnPythons());
