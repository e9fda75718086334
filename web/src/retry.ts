// Retries downloads when the connection may have recovered.

/** The delay doubles after each failure, up to the maximum. */
const INITIAL_DELAY_MS = 5000;
const MAX_DELAY_MS = 300_000;

/** Resolves when `predicate` is true, which is tested now and at each `change` event of `target`. */
export async function waitUntil(target: EventTarget, predicate: () => boolean): Promise<void> {
  while (!predicate())
    await new Promise((resolve) => target.addEventListener("change", resolve, { once: true }));
}

/**
 * Resolves when the browser goes online, the page becomes visible, `timeoutMs` has passed, or
 * `trigger` dispatches a `change` event.
 */
export function waitForRecovery(timeoutMs?: number, trigger?: EventTarget): Promise<void> {
  return new Promise((resolve) => {
    const listeners = new AbortController();
    const options = { signal: listeners.signal };
    const finish = (): void => {
      listeners.abort();
      resolve();
    };
    addEventListener("online", finish, options);
    document.addEventListener("visibilitychange", () => document.hidden || finish(), options);
    trigger?.addEventListener("change", finish, options);
    if (timeoutMs !== undefined) setTimeout(finish, timeoutMs);
  });
}

/** A `change` event of `trigger` ends the delay before the next attempt. */
export async function retryUntilSuccess(
  task: () => Promise<unknown>,
  trigger?: EventTarget,
): Promise<void> {
  for (let delayMs = INITIAL_DELAY_MS; ; delayMs = Math.min(2 * delayMs, MAX_DELAY_MS)) {
    try {
      return void (await task());
    } catch (error) {
      console.warn(error);
      await waitForRecovery(delayMs, trigger);
    }
  }
}

/**
 * Runs `task` for one item at a time, and resolves after the first attempt at each. An item that
 * fails is retried concurrently, so that it does not block the others.
 */
export async function runEachWithRetries<Item>(
  items: Item[],
  task: (item: Item) => Promise<unknown>,
): Promise<void> {
  for (const item of items)
    await new Promise<void>((resolve) => void retryUntilSuccess(() => task(item).finally(resolve)));
}

/** Shares one run of a task among its callers. After a failure, the next call runs it again. */
export class TaskCache {
  private readonly tasks = new Map<string, Promise<void>>();

  runOnce(key: string, run: () => Promise<void>): Promise<void> {
    let task = this.tasks.get(key);
    if (!task) {
      this.tasks.set(key, (task = run()));
      task.catch(() => this.tasks.delete(key));
    }
    return task;
  }
}
