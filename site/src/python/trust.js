// Which code may run. Nothing here is stored: other sites on this origin could write to storage.

import { signal } from "@preact/signals";

/** @import { Refusal } from "./engine.js" */

/** @type {Refusal} */
const WAITING = { message: "its code waits for you to press Run", waits: true };

/** For each exact source text, null if it may run, or why it was stopped. */
const verdicts = signal(/** @type {Map<string, Refusal | null>} */ (new Map()));

/**
 * The code of a scene, or of a part of one: its function's, then its balls'.
 * @param {{ landscape?: Record<string, any>, balls?: { code?: string }[] }} scene
 * @returns {string[]}
 */
export function codeOf({ landscape, balls = [] }) {
  return [landscape?.source, ...balls.map(({ code }) => code)].filter((code) => code !== undefined);
}

/**
 * Return why some of this code may not run, or null if all of it may.
 * @param {string[]} sources
 */
export function objectionTo(...sources) {
  const all = sources.map((code) => verdicts.value.get(code));
  return all.map((verdict) => (verdict === undefined ? WAITING : verdict)).find(Boolean) ?? null;
}

/**
 * Allow code to run. Call this only for what the visitor has asked to run.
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
