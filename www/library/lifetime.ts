/** Everything that must be freed is given an `AbortSignal`, and lasts until that aborts. */

/** Runs `cleanUp` when `lifetime` ends, or now if it has. */
export function atEnd(lifetime: AbortSignal, cleanUp: () => void): void {
  if (lifetime.aborted) cleanUp();
  else lifetime.addEventListener("abort", cleanUp, { once: true });
}

/** A lifetime that ends with the first of `parents` at the latest. */
export function within(...parents: AbortSignal[]): AbortController {
  const child = new AbortController();
  // `AbortSignal.any` needs Safari 17.4.
  for (const parent of parents) {
    const end = () => child.abort(parent.reason);
    if (parent.aborted) end();
    else parent.addEventListener("abort", end, { signal: child.signal });
  }
  return child;
}

/** Settles as `work` does, or with the signal's reason as soon as it aborts. */
export function unlessAborted<T>(signal: AbortSignal | undefined, work: Promise<T>): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    atEnd(signal, abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
