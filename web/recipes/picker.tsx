import { Command as Picker } from "cmdk";
import { Factory, type LucideIcon } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { focusCanvas } from "../canvas/focus.ts";
import { KIND_ICONS } from "../canvas/kind-icons.ts";
import { commandsIn, execute } from "../commands/commands.ts";
import { shownDag } from "../commands/context.ts";
import { keyLabel } from "../commands/keys.ts";
import { workspace } from "../state/workspace.ts";
import { Dialog } from "../ui/dialog.tsx";
import { type Choice, choiceOf, recipeChoices } from "./choices.ts";
import { AddForm } from "./form.tsx";
import "./recipes.css";

/** In each section. */
const MOST_SHOWN = 60;

interface Row {
  key: string;
  icon?: LucideIcon;
  title: string;
  isCode?: boolean;
  summary?: string;
  aside?: string;
  keys?: string;
  keywords?: string;
  pick(): void;
}

/** Those that hold every word, with those that hold them in their title first. */
function matching(rows: Row[], query: string): { rows: Row[]; hasTitle: boolean } {
  const words = query.toLowerCase().split(/\s+/);
  const holds = (...texts: (string | undefined)[]): boolean =>
    words.every((word) => texts.join(" ").toLowerCase().includes(word));
  const best = rows.filter(({ title }) => holds(title));
  const rest = rows.filter(
    (row) => !holds(row.title) && holds(row.title, row.summary, row.aside, row.keywords),
  );
  return { rows: [...best, ...rest], hasTitle: best.length > 0 };
}

/** Undefined while the project is being read, and an error if it could not be. */
function useOffers(): Choice[] | Error | undefined {
  const [offers, setOffers] = useState<Choice[] | Error>();
  useEffect(() => {
    workspace.offers(shownDag().id).then((found) => setOffers(found.map(choiceOf)), setOffers);
  }, []);
  return offers;
}

function Section({ heading, rows }: { heading: string; rows: Row[] }): ReactNode {
  const more = rows.length > MOST_SHOWN ? ` (${MOST_SHOWN} of ${rows.length}: type to narrow the list)` : "";
  return (
    <Picker.Group heading={heading + more}>
      {rows.slice(0, MOST_SHOWN).map(({ key, icon: Icon, title, isCode, summary, aside, keys, pick }) => (
        <Picker.Item key={key} value={key} className="menu-item" onSelect={pick}>
          {Icon && <Icon />}
          <span className={isCode ? "mono" : undefined}>{title}</span>
          <span className="spacer clip muted" title={summary}>
            {summary}
          </span>
          {aside && <small>{aside}</small>}
          {keys && <kbd>{keys}</kbd>}
        </Picker.Item>
      ))}
    </Picker.Group>
  );
}

export function AddDialog({ close }: { close(): void }): ReactNode {
  const [query, setQuery] = useState("");
  const [chosen, setChosen] = useState<Choice>();
  const offers = useOffers();
  const leave = (): void => {
    close();
    setTimeout(focusCanvas);
  };
  if (chosen)
    return (
      <Dialog title={chosen.title} wide onClose={close}>
        <AddForm choice={chosen} onBack={() => setChosen(undefined)} onAdded={leave} />
      </Dialog>
    );

  const [blank, ...others] = commandsIn("add")
    .filter(({ whyDisabled }) => whyDisabled?.() === undefined)
    .map((command) => ({
      key: command.id,
      icon: command.icon,
      title: command.title,
      summary: command.explanation,
      keys: command.keys?.[0] && keyLabel(command.keys[0]),
      keywords: "blank empty new",
      pick() {
        leave();
        setTimeout(execute, 0, command);
      },
    }));
  const rowOf = (choice: Choice): Row => ({
    ...choice,
    key: `${choice.from} ${choice.title}`,
    icon: choice.kind === "factory" ? Factory : KIND_ICONS[choice.icon],
    isCode: choice.kind !== "recipe",
    aside: choice.from?.replace(/^airflow\.(?:providers\.)?|^(?:\.\.\/)+/, ""),
    pick: () => setChosen(choice),
  });
  const found = Array.isArray(offers) ? offers : [];
  const isInstalled = ({ from }: Choice): boolean => /^airflow\.(?!py$)/.test(from!);
  const sections = Object.entries({
    Blank: blank ? [blank] : [],
    Recipes: recipeChoices().map(rowOf),
    "In this project": found.filter((each) => !isInstalled(each)).map(rowOf),
    Structure: others,
    Operators: found.filter(isInstalled).map(rowOf),
  })
    .map(([heading, rows]) => ({ heading, ...matching(rows, query) }))
    .filter(({ rows }) => rows.length > 0)
    .sort((a, b) => Number(b.hasTitle) - Number(a.hasTitle));
  return (
    <Dialog title="Add" wide onClose={close}>
      <Picker className="picker add-picker" label="What to add" shouldFilter={false} vimBindings={false}>
        <Picker.Input
          autoFocus
          className="field"
          placeholder="Search recipes, handlers and operators"
          value={query}
          onValueChange={setQuery}
        />
        <Picker.List>
          {sections.map(({ heading, rows }) => (
            <Section key={heading} heading={heading} rows={rows} />
          ))}
        </Picker.List>
        <p className="muted more" role="status">
          {offers instanceof Error
            ? `The project's functions could not be read. ${offers.message}`
            : offers
              ? sections.length === 0 && "Nothing matches."
              : "Reading the project…"}
        </p>
      </Picker>
    </Dialog>
  );
}
