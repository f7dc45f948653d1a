/** It is asked for each option of each task. */
const camelCases = new Map<string, string>();

export function camelCase(name: string): string {
  if (!camelCases.has(name))
    camelCases.set(
      name,
      name.replace(/(?<=[^_])_+(.)/g, (_all, letter: string) => letter.toUpperCase()),
    );
  return camelCases.get(name)!;
}

export function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z\d])[A-Z]/g, (letter) => `_${letter}`).toLowerCase();
}
