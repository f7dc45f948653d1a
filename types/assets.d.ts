declare module "*?raw" {
  const text: string;
  export default text;
}

interface ImportMeta {
  /** Vite's: the text of each file that the patterns match, by path. */
  glob<Text extends string>(
    patterns: string[],
    options: { query: "?raw"; import: "default"; eager: true; exhaustive?: boolean; base?: string },
  ): Record<string, Text>;
  /** One export of each module that the pattern matches, by path. */
  glob<Export>(pattern: string, options: { import: string; eager: true }): Record<string, Export>;
}
