import { sha1 } from "@noble/hashes/legacy";
import { bytesToHex } from "@noble/hashes/utils";
import { readLink } from "../../../core/share/link.ts";
import { notify } from "../../state/notices.ts";
import { askText } from "../../state/questions.ts";
import { setScenario } from "../../state/scenario.ts";
import { useViewMode } from "../../state/view-mode.ts";
import { caughtUp, showDag } from "../../state/workspace.ts";
import { useProject } from "../current.ts";
import { openWorkspace } from "../switching.ts";
import { lacksOf, openSharedRun } from "./states.ts";

async function openLink(link: string): Promise<boolean> {
  const shared = await readLink(link);
  const { name, files, entry, active, dag, scenario = {}, moment } = shared;
  // The page round an embedded link opens it on every visit, and each must find the same copy.
  const key = useViewMode.getState() === "embed" ? `link:${bytesToHex(sha1(link))}` : undefined;
  if (!(await openWorkspace({ key, name: name.slice(0, 80).trim() || "Shared", files, entry, active })))
    return false;
  if (dag !== undefined && moment !== undefined) openSharedRun(shared, dag, moment);
  else setScenario(scenario);
  if (dag !== undefined) void caughtUp().then(() => showDag(dag));
  notify({
    tone: "info",
    message: "This is your own copy. Changes do not reach whoever shared it.",
    details: lacksOf(shared),
  });
  return true;
}

/** Once the copy is stored the link leaves the address, or a reload would make another and seem to lose the edits. */
export async function openAddress(): Promise<boolean> {
  const { hash, pathname, search } = location;
  const opened = await openLink(hash);
  if (opened && useProject.getState().error === undefined) history.replaceState(null, "", pathname + search);
  return opened;
}

export async function askForLink(): Promise<void> {
  const link = await askText({ title: "Open a link", label: "A link from any Dagwright", accept: "Open" });
  if (link) await openLink(link.trim());
}
