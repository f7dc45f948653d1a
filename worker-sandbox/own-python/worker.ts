import type { Files } from "../../core/project/project.ts";
import { createGraphGuest, type GraphGuest } from "../guest/graph-guest.ts";
import { diskFiles } from "../node/disk-files.ts";
import { exposeToCommand } from "../node/expose.ts";
import { pythonSide } from "../python/side.ts";
import { OwnReader } from "./reader.ts";
import type { Line, OwnPythonGuest } from "./thread.ts";

exposeToCommand((firstDisk): OwnPythonGuest => {
  let graphs: GraphGuest;
  let line: Line;
  let disk = firstDisk;
  const unlisted: Files = { get: (path) => disk.get(path), keys: () => [] };
  const afresh = (): GraphGuest => {
    disk = diskFiles(line.folder);
    return graphs;
  };
  return {
    async connect(given) {
      line = given;
      graphs = createGraphGuest(line.listsDisk ? firstDisk : unlisted, pythonSide(new OwnReader(line)));
    },
    evaluate: (...request) => afresh().evaluate(...request),
    edit: (...request) => afresh().edit(...request),
    offers: (...request) => afresh().offers(...request),
    optionSources: (...request) => afresh().optionSources(...request),
    survey: (...request) => afresh().survey(...request),
  };
});
