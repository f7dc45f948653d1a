import { cached } from "../cached.ts";

/** It is asked for each option of each task. */
const camelCases = new Map<string, string>();

export function camelCase(name: string): string {
  return cached(camelCases, name, () =>
    name.replace(/(?<=[^_])_+(.)/g, (_all, letter: string) => letter.toUpperCase()),
  );
}

export function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z\d])[A-Z]/g, (letter) => `_${letter}`).toLowerCase();
}
