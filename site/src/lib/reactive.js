import { computed } from "@preact/signals";

/**
 * Like `computed`, for plain data: readers wake only when the content changes.
 * @template T
 * @param {() => T} compute
 */
export function stable(compute) {
  const text = computed(() => JSON.stringify(compute() ?? null));
  return computed(() => /** @type {T} */ (JSON.parse(text.value)));
}

/**
 * @param {unknown} a
 * @param {unknown} b
 */
export function same(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}
