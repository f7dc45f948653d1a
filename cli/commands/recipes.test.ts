import { expect, test } from "vitest";
import { withAllRecipes } from "../testing/all-recipes.ts";
import { dagwright } from "../testing/run-command.ts";

test.each(["typescript", "python"])(
  "all recipes in %s pass check, types included, and run on the printed scenario",
  (language) => {
    const { folder, play } = withAllRecipes(language);
    const { problems } = dagwright(folder, "check", ".", "--format", "json").json;
    expect(problems.map(({ code }) => code)).toEqual(language === "python" ? [] : ["stand-in"]);
    const { state, tasks } = play();
    const others = tasks.filter((task) => task.state !== "success").map(({ id, state }) => `${id} ${state}`);
    expect([state, others.sort()]).toEqual(["success", ["alert_on_failure skipped", "check_yes skipped"]]);
  },
);
