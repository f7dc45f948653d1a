import { expect, test } from "vitest";
import { outsideFiles } from "./outside-files.ts";

test("a module of the package that holds the folder is served by the path that Python asks for", () => {
  const disk = new Map([
    [".dagwright-place", "src/shop/dags"],
    ["d.py", "from shop.tools.slack import notify\nfrom shop.dags.names import ID"],
    ["names.py", "ID = 1"],
    ["../tools/slack.py", "from shop.tools import texts"],
    ["../tools/texts.py", ""],
    ["../tools/unused.py", ""],
  ]);
  // As on a disk, every spelling of a path leads to the file.
  const get = (path) => disk.get(path.replace("../../shop/", "../").replace("../dags/", ""));
  const served = [...outsideFiles({ get, keys: () => ["d.py", "names.py"] }).keys()];
  expect(served.filter((path) => path.endsWith(".py"))).toEqual(["../tools/slack.py", "../tools/texts.py"]);
});
