import { type ReactNode, useState } from "react";
import { Dialog } from "../ui/dialog.tsx";

interface Props {
  title: string;
  /** The button's text. */
  accept: string;
  wide?: boolean;
  close(): void;
  /** What it throws is shown, and the dialog stays open with all that was typed. */
  submit(field: (name: string) => string): void;
  children: ReactNode;
}

export function FormDialog({ title, accept, wide, close, submit, children }: Props): ReactNode {
  const [fault, setFault] = useState<string>();
  return (
    <Dialog title={title} wide={wide} onClose={close}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          const data = new FormData(event.currentTarget);
          try {
            submit((name) => `${data.get(name) ?? ""}`);
            close();
          } catch (error) {
            setFault((error as Error).message);
          }
        }}
      >
        {children}
        {fault && (
          <p className="tone-error fault" role="alert">
            {fault}
          </p>
        )}
        <footer>
          <button type="submit" className="button primary">
            {accept}
          </button>
        </footer>
      </form>
    </Dialog>
  );
}

interface FieldProps {
  label: string;
  name: string;
  initial?: string | number | null;
  required?: boolean;
  rows?: number;
  placeholder?: string;
}

export function Field({ label, initial, rows, ...rest }: FieldProps): ReactNode {
  const props = { className: "field mono", spellCheck: false, defaultValue: initial ?? "", ...rest };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: either branch is its control
    <label>
      <span className="heading">{label}</span>
      {rows ? <textarea rows={rows} {...props} /> : <input autoComplete="off" {...props} />}
    </label>
  );
}
