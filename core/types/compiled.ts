import type TypeScript from "typescript";
import { cached } from "../cached.ts";
import { addUnder } from "../lists-by-key.ts";
import type { Span } from "../source/text-edit.ts";

/** A project in a compiler: TypeScript 6 in the command, Monaco's own in the editor. */
export interface Compiled {
  ts: typeof TypeScript;
  /** Its files must hold the very text that was evaluated. A language service has one: `getProgram()`. */
  program: TypeScript.Program;
  /** The compiler's name for a path of the project. */
  fileNameOf(path: string): string;
}

export type CallOrFunction = TypeScript.CallExpression | TypeScript.FunctionLikeDeclaration;

const nodesByEnd = new WeakMap<TypeScript.SourceFile, Map<number, CallOrFunction[]>>();

function indexNodes(ts: typeof TypeScript, source: TypeScript.SourceFile): Map<number, CallOrFunction[]> {
  const byEnd = new Map<number, CallOrFunction[]>();
  const nodes: TypeScript.Node[] = [source];
  for (const node of nodes) {
    if (ts.isCallExpression(node) || (ts.isFunctionLike(node) && "body" in node && node.body)) {
      addUnder(byEnd, node.end, node as CallOrFunction);
    }
    node.forEachChild((child) => void nodes.push(child));
  }
  return byEnd;
}

/** The call or function of a site. Babel and TypeScript agree on where a node ends, but not on where it starts. */
export function nodeAt(
  { ts, program, fileNameOf }: Compiled,
  site: Span | undefined,
): CallOrFunction | undefined {
  const source = site && program.getSourceFile(fileNameOf(site.file));
  if (!source) return undefined;
  return cached(nodesByEnd, source, () => indexNodes(ts, source))
    .get(site.end)
    ?.findLast((node) => node.pos <= site.start);
}
