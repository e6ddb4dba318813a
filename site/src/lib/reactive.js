import { computed, effect, untracked } from "@preact/signals";

/**
 * Like `computed`, for plain data: readers wake only when the content changes.
 * @template T
 * @param {() => T} compute
 */
export function stable(compute) {
  const text = computed(() => JSON.stringify(compute() ?? null));
  return computed(() => /** @type {T} */ (JSON.parse(text.value)));
}

/** @type {(() => void)[] | null} */
let disposers = null;

/**
 * Like `effect`, but it ends when the enclosing `rebuild` runs again.
 * @param {() => void | (() => void)} run
 */
export function watch(run) {
  const owner = disposers;
  const dispose = effect(run);
  owner?.push(dispose);
}

/**
 * @param {HTMLElement} element
 * @param {() => boolean} condition
 */
export function hideWhile(element, condition) {
  watch(() => {
    element.hidden = condition();
  });
}

/**
 * Build something anew whenever the content of `key` changes, ending the old one's watchers.
 * @template T
 * @param {() => T} key
 * @param {(key: T) => void} build
 */
export function rebuild(key, build) {
  const current = stable(key);
  watch(() => {
    const value = current.value;
    const outer = disposers;
    /** @type {(() => void)[]} */
    const own = [];
    disposers = own;
    try {
      untracked(() => build(value));
    } finally {
      disposers = outer;
    }
    return () => {
      for (const dispose of own) dispose();
    };
  });
}

/**
 * @param {unknown} a
 * @param {unknown} b
 */
export function same(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}
