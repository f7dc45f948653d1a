import type { Version } from "../../../code/pieces.ts";
import type { Surveyor } from "../../../code/survey.ts";
import { unlessUnreadable } from "../../../project/project.ts";
import { mayImport } from "../../../project/resolve.ts";
import { parseFile } from "../../../source/parse.ts";
import { declaredBy } from "../syntax/scope.ts";
import { rootOf } from "../syntax/spot.ts";
import { childOf, tokensOf } from "./tokens.ts";

/** The SDK takes only JSON beside a task's functions, so no argument has code of its own. */
export function typescriptSurveyor({ files }: Version): Surveyor {
  return {
    tokensOf(path) {
      const file = mayImport(path) ? unlessUnreadable(() => parseFile(path, files.get(path)!)) : undefined;
      if (!file) return undefined;
      const { body } = file.program;
      const statements = body.map((node) => {
        const tokens = tokensOf(childOf(rootOf(file), node), () => undefined) as string[];
        return tokens.length > 0 && "id" in node
          ? [...declaredBy(node).map(([name]) => name), ...tokens]
          : tokens;
      });
      const own = body.filter(({ type }) => type === "VariableDeclaration");
      return {
        statements: statements.filter((tokens) => tokens.length > 0),
        variables: new Set(own.flatMap((node) => declaredBy(node).map(([name]) => name))),
      };
    },
  };
}
