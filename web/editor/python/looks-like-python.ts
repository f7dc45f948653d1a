import { PythonText } from "../../../core/python/text.ts";

const ONLY_PYTHON =
  /^[ \t]*(?:from [\w.]+ import [\w(*]|import [\w.]+(?: as \w+)?[ \t]*$|(?:async )?def \w+\(|with [\w.]+\([^;]*?\)(?: as \w+)?:[ \t]*$|\w+ = \w+(?:Operator|Sensor)\(\s*\w+=)/m;
const ONLY_SCRIPT =
  /^[ \t]*(?:(?:const|let|var|function|export|interface) [\w{[]|import .*from "|\/[/*])|=>|`/m;

/** Whether a text has a line that only Python would have, and none that only a script would. */
export function looksLikePython(text: string): boolean {
  const { code } = new PythonText("", text.replace(/^\uFEFF/, ""));
  return ONLY_PYTHON.test(code) && !ONLY_SCRIPT.test(code);
}
