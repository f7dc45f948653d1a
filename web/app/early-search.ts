// The commands load after the first graph. Their one key that people press sooner is held until then.

let wasAsked = false;

function hold(event: KeyboardEvent): void {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey || event.key.toLowerCase() !== "k")
    return;
  event.preventDefault();
  wasAsked = true;
}

export function holdSearchKey(): void {
  addEventListener("keydown", hold);
}

/** Answers whether it was pressed meanwhile. */
export function releaseSearchKey(): boolean {
  removeEventListener("keydown", hold);
  return wasAsked;
}
