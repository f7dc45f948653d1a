import { Command as Picker } from "cmdk";
import { type ReactNode, useMemo, useState } from "react";
import { matching } from "../commands/matching.ts";
import { type Question, useQuestion } from "../state/questions.ts";
import { Dialog } from "../ui/dialog.tsx";
import { LongName } from "../ui/long-name.tsx";

type Props<Kind extends Question["kind"]> = { question: Extract<Question, { kind: Kind }> };

const MOST_SHOWN = 100;

function TextForm({ question }: Props<"text">): ReactNode {
  const [text, setText] = useState(question.initial ?? "");
  const fault = question.fault?.(text);
  return (
    <form action={() => void (fault === undefined && question.answer(text))}>
      <label>
        <span className="heading">{question.label}</span>
        <input
          className="field mono"
          value={text}
          spellCheck={false}
          aria-invalid={fault !== undefined}
          onChange={(event) => setText(event.target.value)}
        />
      </label>
      {fault && <p className="tone-error">{fault}</p>}
      <footer>
        <button type="submit" className="button primary" disabled={fault !== undefined}>
          {question.accept}
        </button>
      </footer>
    </form>
  );
}

function Choices({ question }: Props<"choice">): ReactNode {
  const { message, details, choices, isDestructive, answer } = question;
  return (
    <>
      <p>{message}</p>
      {details && (
        <ul className="details">
          {[...new Set(details.slice(0, MOST_SHOWN))].map((detail) => (
            <li key={detail}>{detail}</li>
          ))}
          {details.length > MOST_SHOWN && <li>and {details.length - MOST_SHOWN} more</li>}
        </ul>
      )}
      <footer className="default-first">
        {choices.map((choice, index) => (
          <button
            key={choice}
            type="button"
            className={`button ${index ? "" : isDestructive ? "primary danger" : "primary"}`}
            onClick={() => answer(choice)}
          >
            {choice}
          </button>
        ))}
        <button type="button" className="button" onClick={() => answer(undefined)}>
          Cancel
        </button>
      </footer>
    </>
  );
}

function List({ question: { title, items, lastResort, answer } }: Props<"pick">): ReactNode {
  const [query, setQuery] = useState("");
  const found = useMemo(() => matching(items, query), [items, query]);
  const last = lastResort && query.trim() ? [lastResort(query.trim())] : [];
  const hasIcons = items.some(({ icon }) => icon);
  return (
    <Picker className="picker" label={title} shouldFilter={false} vimBindings={false}>
      <Picker.Input className="field" placeholder="Type to search" value={query} onValueChange={setQuery} />
      <Picker.List>
        <Picker.Empty>Nothing matches.</Picker.Empty>
        {[...found.slice(0, MOST_SHOWN), ...last].map(
          ({ value, label, icon: Icon, hint, keys, disabled }) => (
            <Picker.Item
              key={value}
              className="menu-item"
              value={`:${value}`}
              disabled={!!disabled}
              onSelect={() => answer(value)}
            >
              {Icon ? <Icon /> : hasIcons && <span className="lucide" />}
              <LongName className="spacer">{label}</LongName>
              <small className="clip" title={disabled}>
                {disabled ?? hint}
              </small>
              {keys && !disabled && <kbd>{keys}</kbd>}
            </Picker.Item>
          ),
        )}
      </Picker.List>
      {found.length > MOST_SHOWN && (
        <p className="muted more">{found.length - MOST_SHOWN} more. Type to narrow the list.</p>
      )}
    </Picker>
  );
}

export function Dialogs(): ReactNode {
  const question = useQuestion((state) => state.question);
  if (!question) return null;
  const close = (): void => question.answer(undefined);
  if (question.kind === "custom") return question.render(close);
  return (
    <Dialog key={question.title} title={question.title} onClose={close}>
      {question.kind === "text" && <TextForm question={question} />}
      {question.kind === "choice" && <Choices question={question} />}
      {question.kind === "pick" && <List question={question} />}
    </Dialog>
  );
}
