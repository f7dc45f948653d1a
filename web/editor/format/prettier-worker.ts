import { expose } from "comlink";
import type { Formatter } from "./formatters.ts";
import { formatWithPrettier } from "./prettier.ts";

expose({ format: formatWithPrettier } satisfies Formatter);
