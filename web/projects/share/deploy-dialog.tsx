import { Download } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { type Deployable, deployableProject } from "../../../core/deploy/deployable.ts";
import { usersFilesIn } from "../../../core/project/outside-files.ts";
import { chosenByDefault, type FileVerdict, leaving } from "../../../core/share/secrets.ts";
import { asLongWork } from "../../state/long-work.ts";
import { showDialog } from "../../state/questions.ts";
import { caughtUp, useDocuments, useGraph, withPackages } from "../../state/workspace.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { readBinaries } from "../binaries.ts";
import { currentHome } from "../current.ts";
import { reportFailure } from "../dialogs/pieces.ts";
import { downloadZip } from "../download.ts";
import { askForFiles } from "../folder/server.ts";
import { FileChoice, inOrderShown } from "./file-choice.tsx";
import { projectFilter, verdictsOn } from "./project-filter.ts";

interface Props {
  /** The files that go only if they are ticked. */
  doubtful: FileVerdict[];
  first: { chosen: ReadonlySet<string>; made: Deployable };
  make(chosen: ReadonlySet<string>): Deployable;
  close(): void;
}

function DeployDialog({ doubtful, first, make, close }: Props): ReactNode {
  const [chosen, setChosen] = useState(first.chosen);
  const { files, steps } = useMemo(
    () => (chosen === first.chosen ? first.made : make(chosen)),
    [chosen, first, make],
  );
  return (
    <Dialog title="Deploy to Airflow" wide onClose={close}>
      <div className="row">
        <p className="spacer muted">The zip holds your files, what builds them, and these steps.</p>
        <button type="button" className="button primary" onClick={() => reportFailure(downloadZip(files))}>
          <Download /> Download the project
        </button>
      </div>
      {doubtful.length > 0 && (
        <>
          <h3>Tick a file to put it in the zip all the same</h3>
          <FileChoice label="Files that look secret" verdicts={doubtful} chosen={chosen} choose={setChosen} />
        </>
      )}
      <ol className="deploy-steps">
        {steps.map(({ text, code }) => (
          <li key={text}>
            {text}
            {code && <pre className="code-block">{code.join("\n")}</pre>}
          </li>
        ))}
      </ol>
    </Dialog>
  );
}

export async function showDeploy(): Promise<void> {
  const outside = currentHome().kind === "folder" ? askForFiles("imports") : new Map<string, string>();
  const read = await asLongWork("Reading the project", async () => {
    const found = await Promise.all([outside, readBinaries()]);
    await caughtUp();
    return found;
  });
  if (!read) return;
  const [imports, bytes] = read;
  const { files, packages } = useDocuments.getState();
  const { evaluation } = useGraph.getState();
  const project = new Map([...packages.types, ...imports, ...withPackages(files)]);
  const filter = projectFilter();
  const verdicts = [
    ...verdictsOn(new Map([...usersFilesIn(imports), ...files]), filter),
    ...Array.from(bytes, ([path, content]) => filter.bytes(path, content)),
  ];
  const make: Props["make"] = (chosen) =>
    deployableProject(project, leaving(verdicts, chosen), evaluation, bytes);
  const chosen = chosenByDefault(verdicts);
  // Made here, so that a broken package.json is reported as the command's failure.
  const first = { chosen, made: make(chosen) };
  const doubtful = inOrderShown(verdicts.filter(({ shared }) => shared === "no"));
  showDialog((close) => <DeployDialog doubtful={doubtful} first={first} make={make} close={close} />);
}
