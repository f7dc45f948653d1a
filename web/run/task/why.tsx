import { CornerDownRight, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Link, Why } from "../../../core/runs/extras.ts";
import type { Instance } from "../../../core/runs/source.ts";
import { useApplies } from "../../state/pauses.ts";
import { LongName } from "../../ui/long-name.tsx";
import { StateBadge } from "../../ui/state-badge.tsx";
import { useDeployed } from "../deployed/store.ts";
import { applyFix } from "../fixes.ts";
import { selectInstance } from "../navigate.ts";
import { RaceList } from "../races.tsx";
import { player } from "../store.ts";
import { instanceName, Sentence } from "../text.tsx";
import { FrameLink } from "./frame-link.tsx";
import { LogEnd } from "./logs.tsx";

/** Of a longer chain, this many links are shown at each end. */
const ENDS = 3;
const MOST_FIXES = 5;

function Cause({ link: { instance, sentence, moment, frames } }: { link: Link }): ReactNode {
  const go = (): void => {
    selectInstance(instance);
    if (moment > 0) void player().then(({ seek }) => seek(moment));
  };
  return (
    <li>
      <CornerDownRight className="muted" />
      <button
        type="button"
        className="button cause"
        title={`Go to this task${moment > 0 ? ", at the moment it came into this state" : ""}`}
        onClick={go}
      >
        <LongName className="mono">{instanceName(instance)}</LongName>
        <StateBadge state={instance.state} />
      </button>
      <p>
        <Sentence>{sentence}</Sentence> {frames?.[0] && <FrameLink frame={frames[0]} />}
      </p>
    </li>
  );
}

function Chain({ links }: { links: Link[] }): ReactNode {
  const [shown, setShown] = useState(ENDS);
  const hidden = links.length - shown - ENDS;
  const causes = (some: Link[]): ReactNode =>
    some.map((link) => <Cause key={link.instance.id} link={link} />);
  return (
    <ol className="chain" aria-label="Causes">
      {causes(hidden > 0 ? links.slice(0, shown) : links)}
      {hidden > 0 && (
        <li>
          <button type="button" className="link" onClick={() => setShown(shown + 50)}>
            {hidden} more in between
          </button>
        </li>
      )}
      {hidden > 0 && causes(links.slice(-ENDS))}
    </ol>
  );
}

function FixButton({ fix }: { fix: Why["fixes"][number] }): ReactNode {
  const edit = fix.kind === "intent" ? fix : undefined;
  if (!useApplies(edit?.intent, edit?.dagId)) return null;
  return (
    <button type="button" className="button" onClick={() => applyFix(fix)}>
      <Wrench className="tone-info" />
      <span className="clip">
        <Sentence>{fix.label}</Sentence>
      </span>
    </button>
  );
}

interface WhyProps {
  why: Why;
  /** The instance in question, which heads its chain. */
  own?: Instance;
  hint?: string;
  /** They follow the reasons. */
  children?: ReactNode;
}

export function WhyView({ why, own, hint, children }: WhyProps): ReactNode {
  const deployed = useDeployed(({ visit }) => visit?.source);
  const first = why.chain.at(-1)?.instance;
  const thrownAt = own && why.chain[0]?.frames?.[0];
  const causes = why.chain.slice(own ? 1 : 0);
  const fixes = [...new Map(why.fixes.map((fix) => [fix.label, fix])).values()].slice(0, MOST_FIXES);
  return (
    <div className="why">
      <p>
        <Sentence>{why.sentence}</Sentence> {thrownAt && <FrameLink frame={thrownAt} />}
      </p>
      {causes.length > 0 && <Chain links={causes} />}
      {deployed && first && first.tries.length > 0 && <LogEnd source={deployed} row={first} />}
      {fixes.length > 0 && (
        <div className="row fixes">
          {fixes.map((fix) => (
            <FixButton key={fix.label} fix={fix} />
          ))}
        </div>
      )}
      {why.place && (
        <p className="muted">
          <Sentence>{why.place.advice}</Sentence>
        </p>
      )}
      <RaceList taskId={own?.taskId} />
      {children}
      {hint && causes.length === 0 && <p className="muted">{hint}</p>}
    </div>
  );
}
