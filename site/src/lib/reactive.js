/** Helpers for signals, and for comparing the plain data that they hold. */

import { computed, effect } from "@preact/signals";

/**
 * Like `computed`, for plain data: its readers run again only when the content changes.
 * @template T
 * @param {() => T} compute
 */
export function stable(compute) {
  const text = computed(() => JSON.stringify(compute() ?? null));
  return computed(() => /** @type {T} */ (JSON.parse(text.value)));
}

/** @type {(a: unknown, b: unknown) => boolean} Deep equality, in which the order of keys counts. */
export function same(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}

/**
 * Return whether plain data has every field of a pattern, in any order. It may have more.
 * @param {any} data
 * @param {any} pattern
 * @returns {boolean}
 */
export function matches(data, pattern) {
  if (!(data instanceof Object && pattern instanceof Object)) return data === pattern;
  if (Array.isArray(pattern) && data.length !== pattern.length) return false;
  return Object.keys(pattern).every((key) => matches(data[key], pattern[key]));
}

/** @param {() => unknown} condition Reads signals. The promise resolves once it is true. */
export async function until(condition) {
  let stop = () => {};
  await new Promise((resolve) => {
    stop = effect(() => void (condition() && resolve(null)));
  });
  stop();
}

/** @type {(ms: number, action: () => unknown) => () => void} Start a timer, and return the cleanup that cancels it. */
export function after(ms, action) {
  const timer = setTimeout(action, ms);
  return () => clearTimeout(timer);
}
