import type { ComponentProps, ReactNode } from "react";

const LONGEST_END = 14;

/** Only ASCII, so that no letter is parted from its accent, and no joined script is broken. */
function endOf(name: string): string {
  const length = Math.min(LONGEST_END, Math.floor(name.length * 0.45));
  return length < 4 ? "" : /[ -~]*$/.exec(name.slice(-length))![0];
}

/**
 * A name on one line, which gives way in its middle, since the names of a list mostly differ at their ends.
 * The style sheet draws the end. The page's text is the whole name, once, for search, copying and screen readers.
 */
export function LongName({
  children: name,
  className = "",
  ...rest
}: Omit<ComponentProps<"span">, "children"> & { children: string }): ReactNode {
  const end = endOf(name);
  return (
    <span className={`long-name ${className}`} title={name} {...rest}>
      <span>
        {name.slice(0, name.length - end.length)}
        <span>{end}</span>
      </span>
      <span aria-hidden data-end={end} />
    </span>
  );
}
