// Which code may run. Nothing here is stored: other sites on this origin could write to storage.

import { signal } from "@preact/signals";

/** @import { Refusal } from "./engine.js" */

/** @type {Refusal} */
const WAITING = { message: "its code waits for you to press Run", waits: true };

/** For each exact source text, null if it may run, or why it was stopped. */
const verdicts = signal(/** @type {Map<string, Refusal | null>} */ (new Map()));

/**
 * Why this code may not run, or null if it may.
 * @param {string} code
 */
export function objectionTo(code) {
  const verdict = verdicts.value.get(code);
  return verdict === undefined ? WAITING : verdict;
}

/**
 * Only for what the visitor has asked to run.
 * @param {string} code
 */
export function trust(code) {
  verdicts.value = new Map(verdicts.peek()).set(code, null);
}

/**
 * Keep code from running until the visitor asks again.
 * @param {string} code
 * @param {Refusal} why
 */
export function halt(code, why) {
  verdicts.value = new Map(verdicts.peek()).set(code, why);
}
