import { LINK_PAGE } from "../../core/share/folder-api.ts";
import { CommandButton } from "../commands/views.tsx";
import { token } from "../projects/folder/token.ts";
import { CopyField, EmbedField } from "../projects/share/copy-field.tsx";
import { showDialog } from "../state/questions.ts";
import { addressIn } from "../state/view-mode.ts";
import { Dialog } from "../ui/dialog.tsx";
import { keyOf } from "./material.ts";
import { openMaterial } from "./opening.ts";
import { queryOf } from "./store.ts";

export function showLinks(): void {
  const material = openMaterial();
  const link = location.origin + (token ? LINK_PAGE : location.pathname) + queryOf(keyOf(material));
  showDialog((close) => (
    <Dialog title={material.title} onClose={close}>
      <CopyField label="For a class: each learner gets a copy" value={link} />
      <CopyField label="For a projector" value={addressIn("present", link)} />
      <EmbedField link={link} />
      <footer className="row">
        <span className="muted spacer">For your code, at this moment of the run:</span>
        <CommandButton id="share.link" look="plain" />
      </footer>
    </Dialog>
  ));
}
