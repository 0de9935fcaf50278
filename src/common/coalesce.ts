/**
 * Shares the runs of a task, such as a flush, among its callers. Runs never overlap, and each caller gets
 * the result of one that began after its call.
 */
export function coalesce(task: () => Promise<void>): () => Promise<void> {
  let last: Promise<void> = Promise.resolve();
  let next: Promise<void> | undefined;
  return () => {
    next ??= last.then(() => {
      next = undefined;
      return task();
    });
    last = next.catch(() => {});
    return next;
  };
}
