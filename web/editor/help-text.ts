// An option's line of help is its doc comment in the SDK's declarations, which the editor also shows.

import authoring from "../../sdk/api/authoring.ts?raw";
import hitl from "../../sdk/api/hitl.ts?raw";
import options from "../../sdk/api/options.ts?raw";

const SOURCE = [options, authoring, hitl].join("\n");

/** By property, over the named interfaces. */
export function helpOf(...interfaces: string[]): Map<string, string> {
  const help = new Map<string, string>();
  for (const name of interfaces) {
    const body = new RegExp(`interface ${name}\\b[^]*?\\n}`).exec(SOURCE)![0];
    for (const [, text, property] of body.matchAll(/\/\*\* (.*) \*\/\s+readonly (\w+)/g))
      help.set(property!, text!.replaceAll("`", ""));
  }
  return help;
}
