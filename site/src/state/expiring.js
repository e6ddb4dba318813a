/** An outdated answer may stay on screen during a drag, but not for long enough to mislead. */

import { computed, effect, signal } from "@preact/signals";
import { after } from "../lib/reactive.js";

/**
 * @import { ReadonlySignal } from "@preact/signals"
 * @import { Answer } from "../python/ask.js"
 */

const GRACE_MS = 1000;

/**
 * Withdraw an outdated answer once its successor is overdue.
 * @template T, A
 * @param {ReadonlySignal<Answer<T, A>>} answer
 * @param {(value: T) => T | null} [remains] What of it may stay.
 * @returns {ReadonlySignal<Answer<T, A>>}
 */
export function expiring(answer, remains = () => null) {
  const outdated = computed(() => (answer.value.current ? null : answer.value.value));
  const expired = signal(/** @type {T | null} */ (null));
  effect(() => {
    const value = outdated.value;
    expired.value = null;
    if (value !== null) return after(GRACE_MS, () => (expired.value = value));
  });
  return computed(() => {
    const value = outdated.value;
    return value !== null && value === expired.value
      ? { ...answer.value, value: remains(value) }
      : answer.value;
  });
}
