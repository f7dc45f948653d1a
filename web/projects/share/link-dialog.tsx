import { Check, Copy } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { formatCount } from "../../../core/limits.ts";
import { LINK_PAGE } from "../../../core/share/folder-api.ts";
import { type Shared, writeLink } from "../../../core/share/link.ts";
import { chosenByDefault, type FileVerdict } from "../../../core/share/secrets.ts";
import { listOf } from "../../../core/words.ts";
import { showDialog } from "../../state/questions.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { toggled } from "../../ui/toggled.ts";
import { currentHome } from "../current.ts";
import { reportFailure } from "../dialogs/pieces.ts";
import { token } from "../folder/token.ts";
import { EmbedField } from "./copy-field.tsx";
import { FileChoice, inOrderShown, SecretLists } from "./file-choice.tsx";
import { draftLink, type LinkDraft } from "./link-contents.ts";
import { importsBeyondLink, judgeFiles } from "./link-files.ts";

/** Chat and mail programs begin to cut links at about this length. */
const LONG_LINK = 8_000;
/** Chromium opens no longer address. */
const LONGEST_ADDRESS = 2_000_000;

interface Props {
  draft: LinkDraft;
  verdicts: FileVerdict[];
  close(): void;
}

async function addressOf(shared: Shared): Promise<string> {
  const fragment = await writeLink(shared);
  if (fragment.length > LONGEST_ADDRESS)
    throw new Error(
      "The link would be longer than the 2 MB that a browser opens. Untick files, or download a zip.",
    );
  // Never the query, which holds the token.
  return location.origin + (token ? LINK_PAGE : location.pathname) + fragment;
}

function LinkDialog({ draft, verdicts, close }: Props): ReactNode {
  const [chosen, setChosen] = useState<ReadonlySet<string>>(() => chosenByDefault(verdicts));
  const [harmless, setHarmless] = useState<ReadonlySet<string>>(new Set());
  const { shared, leftOut, exposed } = useMemo(
    () => draft.contents({ files: chosen, harmless }),
    [draft, chosen, harmless],
  );
  const [made, setMade] = useState<{ shared: Shared; link?: string; error?: string }>();
  const [copied, setCopied] = useState<string>();
  useEffect(() => {
    let wanted = true;
    addressOf(shared).then(
      (link) => wanted && setMade({ shared, link }),
      ({ message }: Error) => wanted && setMade({ shared, error: message }),
    );
    return () => {
      wanted = false;
    };
  }, [shared]);
  const link = made?.shared === shared ? made.link : undefined;
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(link!);
    setCopied(link);
  };
  const isCopied = link !== undefined && copied === link;
  const beyond = useMemo(importsBeyondLink, []);
  return (
    <Dialog title="Share a link" onClose={close}>
      <div className="row">
        <input
          className="field mono"
          aria-label="Link"
          readOnly
          value={link ?? ""}
          onFocus={({ target }) => target.select()}
        />
        {isSecureContext && (
          <button
            type="button"
            className="button primary"
            disabled={link === undefined}
            onClick={() => reportFailure(copy())}
          >
            {isCopied ? <Check /> : <Copy />}
            {isCopied ? "Copied" : "Copy link"}
          </button>
        )}
      </div>
      {made?.error && <p className="tone-error">{made.error}</p>}
      {beyond.length > 0 && (
        <div>
          <p className="tone-warning">
            This link will not run as the code does here, since it lacks these files. To share them, open the
            folder that holds them all.
          </p>
          <ul className="details" aria-label="Files that the link lacks">
            {beyond.toSorted().map((path) => (
              <li key={path}>{path}</li>
            ))}
          </ul>
        </div>
      )}
      {shared.lacks && beyond.length === 0 && (
        <p className="tone-warning" role="status">
          {shared.moment === undefined
            ? "The Dag may run otherwise there"
            : "It may open on other states than you see"}
          , since the link lacks {listOf(shared.lacks.map((what) => what.replace(/^The /, "the ")))}. Whoever
          opens it is told so.
        </p>
      )}
      <p className="muted">
        The link itself holds these files
        {shared.moment === undefined ? " and the scenario" : ", the scenario and this moment of the run"}. It
        opens as a copy.
        {token && " On another machine, paste it into Open a link in any Dagwright."}
        {link &&
          link.length > LONG_LINK &&
          ` At ${formatCount(link.length)} characters, some programs will cut it off.`}
      </p>
      {link && !token && <EmbedField link={link} />}
      <FileChoice label="Files in the link" verdicts={verdicts} chosen={chosen} choose={setChosen} />
      <SecretLists leftOut={leftOut} exposed={exposed} />
      {draft.variables.length > 0 && (
        <fieldset className="harmless">
          <legend className="muted">Tick a Variable that is no secret, and it goes in the link.</legend>
          {draft.variables.map((what) => (
            <label key={what} className="row">
              <input
                type="checkbox"
                checked={harmless.has(what)}
                onChange={() => setHarmless(toggled(harmless, what))}
              />
              <span className="clip">{what}</span>
            </label>
          ))}
        </fieldset>
      )}
    </Dialog>
  );
}

export async function showLink(): Promise<void> {
  const verdicts = inOrderShown(await judgeFiles());
  const draft = draftLink(currentHome().name, verdicts);
  showDialog((close) => <LinkDialog draft={draft} verdicts={verdicts} close={close} />);
}
