import load from "@astral-sh/ruff-wasm-web";
import wasm from "@astral-sh/ruff-wasm-web/ruff_wasm_bg.wasm?url";
import { expose } from "comlink";
import type { Formatter } from "./formatters.ts";
import { formatWithRuff } from "./ruff.ts";

const loading = load({ module_or_path: wasm });

expose({ format: (request) => loading.then(() => formatWithRuff(request)) } satisfies Formatter);
