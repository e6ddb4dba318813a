/** Edits that have not been run yet. Each is kept under the ball and the code that it began from. */

import { signal } from "@preact/signals";
import { readStored, writeStored } from "../lib/storage.js";

/** @import { Ball } from "../types.js" */

const STORE = "thalweg:drafts";
const MOST_DRAFTS = 20;

/** @type {(pairs: unknown[][]) => [string, string][]} */
const draftsIn = (pairs) => pairs.slice(-MOST_DRAFTS).map(([key, text]) => [`${key}`, `${text}`]);

export const drafts = signal(new Map(readStored("sessionStorage", STORE, draftsIn)));

/** @param {Ball} ball */
export function draftKey({ number, code }) {
  return `${number} ${code}`;
}

/** The key of a function's draft is this prefix, then the source that it began from. */
export const OF_FUNCTION = "f ";

/**
 * @param {string} key
 * @param {string | null} text Null discards the draft.
 */
export function keepDraft(key, text) {
  const others = [...drafts.peek()].filter(([other]) => other !== key);
  /** @type {[string, string][]} */
  const all = text === null ? others : [...others, [key, text]];
  drafts.value = new Map(all);
  writeStored("sessionStorage", STORE, all.slice(-MOST_DRAFTS));
}
