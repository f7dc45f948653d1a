import type { Recipe } from "./recipe.ts";

const found = import.meta.glob<Recipe>("./each/*.ts", { import: "recipe", eager: true });

/** By the name of its file, less the number that gives its place in the list. */
export const RECIPES: ReadonlyMap<string, Recipe> = new Map(
  Object.entries(found).map(([path, recipe]) => [path.replace(/^.*\/\d+-|\.ts$/g, ""), recipe]),
);
