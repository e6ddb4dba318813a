/** An answer to an earlier scene bridges a drag, but must not pass for the present one's. */

import { computed, effect, signal } from "@preact/signals";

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
    if (value === null) return;
    const timer = setTimeout(() => {
      expired.value = value;
    }, GRACE_MS);
    return () => clearTimeout(timer);
  });
  return computed(() => {
    const value = outdated.value;
    return value !== null && value === expired.value
      ? { ...answer.value, value: remains(value) }
      : answer.value;
  });
}
