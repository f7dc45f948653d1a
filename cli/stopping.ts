const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** Has Ctrl+C and its like do `work` first, once no other code is running. Returns what calls that off. */
export function beforeStopping(work: () => void): () => void {
  const stop = (signal: string): void => {
    work();
    callOff();
    process.kill(process.pid, signal);
  };
  const callOff = (): void => {
    for (const signal of SIGNALS) process.off(signal, stop);
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  return callOff;
}
