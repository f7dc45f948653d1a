import { Check, CircleAlert, Info, LoaderCircle, X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { PlaceLink } from "../editor/place-link.tsx";
import { dismissNotice, useNotice } from "../state/notices.ts";
import { onChange } from "../state/workspace.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { returnFocus } from "../ui/keep-focus.ts";

const ICONS = { done: Check, info: Info, error: CircleAlert, busy: LoaderCircle };
const MOST_DETAILS = 5;

export function Toast(): ReactNode {
  const notice = useNotice((state) => state.notice);
  useEffect(() => {
    if (!notice || notice.tone === "busy") return;
    // An error stays until the user acts on it, or has gone on with something else.
    if (notice.tone === "error")
      return notice.action ? undefined : onChange(({ origin }) => origin !== "outside" && dismissNotice());
    const timer = setTimeout(dismissNotice, notice.details?.length ? 12_000 : 6_000);
    return () => clearTimeout(timer);
  }, [notice]);
  if (!notice) return null;
  const { tone, message, details = [], at, action } = notice;
  const Icon = ICONS[tone];
  const act = (): void => {
    dismissNotice();
    action?.perform();
  };
  return (
    <div ref={returnFocus} className="toast floating" role={tone === "error" ? "alert" : "status"}>
      <Icon className={tone === "busy" ? "spinning" : `tone-${tone}`} />
      <div className="spacer">
        {message} {at && <PlaceLink place={at} />}
        {details.slice(0, MOST_DETAILS).map((detail) => (
          <p key={detail} className="muted">
            {detail}
          </p>
        ))}
        {details.length > MOST_DETAILS && <p className="muted">and {details.length - MOST_DETAILS} more</p>}
      </div>
      {action && (
        <button type="button" className="button" onClick={act}>
          {action.label}
        </button>
      )}
      <IconButton icon={X} label="Dismiss" onClick={dismissNotice} />
    </div>
  );
}
