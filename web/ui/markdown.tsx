// Markdown that a user or a stranger wrote. Its HTML stays text, and it loads nothing.

import { memo, type ReactNode } from "react";
import render, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import "./markdown.css";

/** The parser takes a good part of a second for more. */
const LONGEST_PARSED = 50_000;

function Link({ href = "", children }: { href?: string; children?: ReactNode }): ReactNode {
  // A relative address would lead to this site, where nothing of the repository is.
  if (!/^(?:https?:\/\/|mailto:)/i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

const WITH_LINKS: Components = {
  a: Link,
  img: ({ src, alt }) => <Link href={src}>{alt || "An image"}</Link>,
};
const WITHOUT_LINKS: Components = { a: ({ children }) => children, img: () => null };

function parsed(text: string, components: Components): ReactNode {
  if (text.length > LONGEST_PARSED) return undefined;
  try {
    return render({ children: text, components, remarkPlugins: [remarkGfm] });
  } catch {
    // Thousands of nested quotes overflow the stack.
    return undefined;
  }
}

export default memo(function Markdown({ text, links }: { text: string; links: boolean }): ReactNode {
  return (
    <div className="markdown">{parsed(text, links ? WITH_LINKS : WITHOUT_LINKS) ?? <pre>{text}</pre>}</div>
  );
});
