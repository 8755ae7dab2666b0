/**
 * Makes `task` safe to ask for at any rate. Requests made while it runs become one more run,
 * so the work neither queues up nor starves. `task` must handle its own failures.
 */
export function coalesce(task: () => Promise<void>): () => Promise<void> {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await task();
    }
    running = false;
  };
}
