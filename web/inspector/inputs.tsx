import { ArrowLeft, Plus, Trash2, Unlink } from "lucide-react";
import type { ReactNode } from "react";
import type { Input, Task } from "../../core/graph/graph.ts";
import { perform, performWithText } from "../state/gestures.ts";
import { useMarks } from "../state/marks.ts";
import { goTo } from "../state/scene.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { LongName } from "../ui/long-name.tsx";
import { TextField } from "./fields.tsx";
import { literalOf, textOfJson } from "./typed-values.ts";

function InputRow({ task, input }: { task: string; input: Input }): ReactNode {
  const { name } = input;
  const type = useMarks(({ types }) => types.get(task)?.inputs.find((each) => each.name === name)?.type);
  const literal = input.kind === "literal" ? input.value : undefined;
  const setLiteral = (text: string): Promise<boolean> =>
    perform({ op: "set-literal", task, name, value: literalOf(text, literal, type) });
  return (
    <div className="input-row">
      <TextField
        className="mono"
        aria-label={`Name of input ${name}`}
        value={name}
        onCommit={(to) => perform({ op: "rename-input", task, name, to: to.trim() })}
      />
      {input.kind === "task" ? (
        <span className="row">
          <ArrowLeft className="muted" />
          <button type="button" className="link clip mono" onClick={() => goTo(input.from)}>
            <LongName>{input.from}</LongName>
          </button>
          <IconButton
            icon={Unlink}
            label={`Disconnect ${name}`}
            onClick={() => perform({ op: "disconnect", from: input.from, to: task, input: name })}
          />
        </span>
      ) : (
        <TextField
          className="mono"
          aria-label={`Value of input ${name}`}
          placeholder="A JSON value"
          multiline
          value={input.kind === "literal" ? textOfJson(input.value) : ""}
          onCommit={setLiteral}
        />
      )}
      <code className="type muted" title={type}>
        {type}
      </code>
      <IconButton
        icon={Trash2}
        label={`Remove input ${name}`}
        onClick={() => perform({ op: "remove-input", task, name })}
      />
    </div>
  );
}

export function InputList({ task }: { task: Task }): ReactNode {
  const add = (): unknown =>
    performWithText({ title: `Add an input to ${task.id}`, label: "Name", accept: "Add" }, (name) => ({
      op: "add-input",
      task: task.id,
      name: name.trim(),
    }));
  return (
    <section>
      <h3 className="row heading">
        <span className="spacer">{task.inputs.length > 0 ? "Inputs" : "No inputs"}</span>
        <button type="button" className="link row" onClick={add}>
          <Plus /> Add an input
        </button>
      </h3>
      {task.inputs.slice(0, 200).map((input) => (
        <InputRow key={input.name} task={task.id} input={input} />
      ))}
      {task.inputs.length > 200 && <p className="muted">and {task.inputs.length - 200} more, in the code</p>}
    </section>
  );
}
