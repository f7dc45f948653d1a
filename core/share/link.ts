// A project in the fragment of a URL. docs/internals.md states the format, which later versions must go on reading.

import { concatBytes } from "@noble/hashes/utils";
import { base64urlnopad } from "@scure/base";
import * as v from "valibot";
import { LIMITS } from "../limits.ts";
import { pathFault } from "../project/paths.ts";
import { checkScenario, ScenarioError } from "../simulator/scenario/parse.ts";
import type { Scenario } from "../simulator/scenario/schema.ts";
import { assertWithinSizeLimit, decodeFile } from "../source/decode.ts";
import { assertWithinProjectLimits } from "./intake.ts";
import { LINK_START } from "./link-start.ts";

const FORMAT = "1";
const LIMIT = `the limit of ${LIMITS.linkBytes / 1e6} MB a link`;
/** Deflate makes at most about a thousand bytes of one, so a piece of this size cannot go far past the limit. */
const PIECE_BYTES = 4_096;

const contents = v.object({
  name: v.string(),
  files: v.array(v.tuple([v.string(), v.string()])),
  entry: v.optional(v.string()),
  active: v.optional(v.string()),
  dag: v.optional(v.string()),
  scenario: v.optional(v.unknown()),
  moment: v.optional(v.pipe(v.number(), v.safeInteger(), v.minValue(0))),
  states: v.optional(v.string()),
  lacks: v.optional(v.array(v.string())),
});

export interface Shared extends Omit<v.InferOutput<typeof contents>, "files" | "scenario"> {
  files: Map<string, string>;
  scenario?: Scenario;
}

/** Undefined once more than the limit has come out. */
async function through(stream: CompressionStream, bytes: Uint8Array): Promise<Uint8Array | undefined> {
  const [writer, reader] = [stream.writable.getWriter(), stream.readable.getReader()];
  const feed = async (): Promise<void> => {
    for (let at = 0; at < bytes.length; at += PIECE_BYTES)
      await writer.write(bytes.slice(at, at + PIECE_BYTES));
    await writer.close();
  };
  // The reader meets the same error.
  feed().catch(() => {});
  const pieces: Uint8Array[] = [];
  let size = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    size += read.value.length;
    if (size > LIMITS.linkBytes) return void reader.cancel().catch(() => {});
    pieces.push(read.value);
  }
  return concatBytes(...pieces);
}

/** The fragment, with its `#`. */
export async function writeLink(shared: Shared): Promise<string> {
  const bytes = new TextEncoder().encode(JSON.stringify({ ...shared, files: [...shared.files] }));
  const packed = bytes.length <= LIMITS.linkBytes && (await through(new CompressionStream("deflate"), bytes));
  if (!packed) throw new Error(`These files are larger than ${LIMIT}. Download a zip instead.`);
  return `#v${FORMAT}=${base64urlnopad.encode(packed)}`;
}

async function unpack(data: string): Promise<unknown> {
  try {
    // Chat and mail add full stops, brackets and line breaks.
    const packed = base64urlnopad.decode(data.replace(/\s|%0[AD]|%20/gi, "").replace(/[^\w-].{0,8}$/, ""));
    const bytes = await through(new DecompressionStream("deflate"), packed);
    if (bytes) return JSON.parse(decodeFile("link", bytes));
  } catch {
    throw new Error("The link is cut off or damaged. Ask for the whole of it, or for a zip.");
  }
  throw new Error(`The link unpacks to more than ${LIMIT}.`);
}

function checked(json: unknown): Shared {
  const parsed = v.safeParse(contents, json);
  if (!parsed.success)
    throw new Error(`Its ${v.getDotPath(parsed.issues[0]) ?? "content"} is not of the right kind.`);
  const { files: pairs, scenario, ...rest } = parsed.output;
  assertWithinProjectLimits(pairs.map(([, text]) => text.length));
  const files = new Map<string, string>();
  for (const [path, text] of pairs) {
    const fault = files.has(path) ? "It is there twice." : pathFault(path);
    if (fault) throw new Error(`It holds ${JSON.stringify(path.slice(0, 200))}. ${fault}`);
    assertWithinSizeLimit(path, text.length);
    files.set(path, text);
  }
  const absent = [rest.entry, rest.active].find((path) => path !== undefined && !files.has(path));
  if (absent !== undefined)
    throw new Error(`It names ${JSON.stringify(absent.slice(0, 200))}, which it does not hold.`);
  return { ...rest, files, ...(scenario !== undefined && { scenario: checkScenario(scenario) }) };
}

/** Takes a fragment or a whole URL. Throws, naming the cause, if it is no link that can be opened. */
export async function readLink(link: string): Promise<Shared> {
  const start = LINK_START.exec(link);
  if (!start) throw new Error("This is not a Dagwright link, or it is cut off before its #.");
  if (start[1] !== FORMAT)
    throw new Error(
      `The link is of format ${start[1]}, and this Dagwright reads format ${FORMAT}. Open it in a newer one.`,
    );
  const json = await unpack(link.slice(start.index + start[0].length));
  try {
    return checked(json);
  } catch (error) {
    throw new Error(
      `The link is not valid. ${error instanceof ScenarioError ? "In its scenario, " : ""}${(error as Error).message}`,
    );
  }
}
