import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { RECIPES } from "../../core/edits/recipes/recipes.ts";
import { STARTS } from "../../core/edits/recipes/testing/starts.ts";
import { dagwright, folderWith } from "./run-command.ts";

/** A folder whose Dag has been given every recipe by `dagwright edit`. `play` takes what to lay over their scenario. */
export function withAllRecipes(language, files = {}) {
  const folder = folderWith({ ...STARTS[language], ...files });
  const intents = Array.from(RECIPES, ([recipe, { id, watchesDag }]) => ({
    op: "add-recipe",
    recipe,
    id,
    after: watchesDag ? undefined : ["first"],
    values: recipe === "poll" ? { every: 1 } : {},
  }));
  const { json } = dagwright(
    folder,
    "edit",
    ".",
    JSON.stringify({ op: "batch", intents }),
    "--write",
    "--format",
    "json",
  );
  if (!json.ok) throw new Error(json.message);
  function play(changes = {}, ...flags) {
    writeFileSync(join(folder, "s.json"), JSON.stringify({ ...json.scenario, ...changes }));
    return dagwright(folder, "simulate", ".", "--scenario", "s.json", "--format", "json", ...flags).json
      .runs[0];
  }
  return { folder, play };
}
