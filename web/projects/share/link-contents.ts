// What a link holds, by the user's choices, and what it lacks of all that the run here has.

import { isPackageFile } from "../../../core/project/resolve.ts";
import type { Shared } from "../../../core/share/link.ts";
import { chosenByDefault, type FileVerdict, type Leaving, leaving } from "../../../core/share/secrets.ts";
import { plural } from "../../../core/words.ts";
import { presentRun, scenarioInForce } from "../../run/run-point.ts";
import { useOwnEngine } from "../../state/engine.ts";
import { useDocuments, useGraph } from "../../state/workspace.ts";
import { importsBeyondLink } from "./link-files.ts";
import { projectFilter } from "./project-filter.ts";
import { digestOfStates } from "./states.ts";

export interface LinkChoice {
  files: ReadonlySet<string>;
  /** Of `LinkDraft.variables`, those that the user says are no secret. */
  harmless: ReadonlySet<string>;
}

export interface LinkDraft {
  /** The scenario's Variables that look secret, as `leftOut` names them. */
  variables: string[];
  contents(choice: LinkChoice): Omit<Leaving, "files"> & { shared: Shared };
}

function packagesInUse(): string[] {
  const paths = [...useDocuments.getState().packages.code.keys()].filter(isPackageFile);
  const names = paths.map((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)![1]!);
  const own = useOwnEngine.getState().engine ? ["The packages of the Python that read the Dags"] : [];
  return [...[...new Set(names)].map((name) => `The package ${name}`), ...own];
}

/** It goes in the link, so it has no name of a file that stays behind. */
function filesLacking(verdicts: FileVerdict[], going: Shared["files"]): string[] {
  const usual = chosenByDefault(verdicts);
  const absent = verdicts
    .filter(
      ({ path, shared, secretLine }) =>
        !going.has(path) && (usual.has(path) || shared === "never" || secretLine),
    )
    .map(({ path }) => path);
  const others = absent.filter((path) => path !== ".env").length + importsBeyondLink().length;
  return [absent.includes(".env") && "The variables of .env", others > 0 && plural(others, "file")].flatMap(
    (each) => each || [],
  );
}

/** Of the project and its run as they stand now, however long the user then takes to choose. */
export function draftLink(name: string, verdicts: FileVerdict[]): LinkDraft {
  const { entry, active } = useDocuments.getState();
  const [run, scenario, filter] = [presentRun(), scenarioInForce(), projectFilter()];
  const dag = run?.dagId ?? useGraph.getState().dag?.id;
  const point = run && { moment: run.moment, states: digestOfStates() };
  const packages = packagesInUse();
  return {
    variables: filter.scenario(scenario).leftOut.filter((what) => what.startsWith("Variable ")),
    contents(choice) {
      const { files, leftOut, exposed } = leaving(verdicts, choice.files);
      const cut = filter.scenario(scenario, choice.harmless);
      const ifGoing = (path?: string): string | undefined =>
        path !== undefined && files.has(path) ? path : undefined;
      const lacks = [...cut.leftOut, ...filesLacking(verdicts, files), ...packages];
      return {
        shared: {
          name,
          files,
          entry: ifGoing(entry),
          active: ifGoing(active),
          dag,
          scenario: cut.kept,
          ...point,
          ...(lacks.length > 0 && { lacks }),
        },
        leftOut: [...leftOut, ...cut.leftOut],
        exposed,
      };
    },
  };
}
