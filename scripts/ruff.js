// The editor's build of Ruff, loaded in Node, so that the lint and the tests judge as the editor does.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { initSync, PositionEncoding, Workspace } from "@astral-sh/ruff-wasm-web";

initSync({
  module: readFileSync(createRequire(import.meta.url).resolve("@astral-sh/ruff-wasm-web/ruff_wasm_bg.wasm")),
});

/** @param {object} settings As in `ruff.toml`. */
export const ruffWith = (settings) => new Workspace(settings, PositionEncoding.Utf16);
