/** Edits that have not been run yet. Each is kept under the ball and the code that it began from. */

import { signal } from "@preact/signals";

/** @import { Ball } from "../types.js" */

const STORE = "thalweg:drafts";
const MOST_DRAFTS = 20;

/** @returns {Map<string, string>} */
function stored() {
  try {
    /** @type {unknown[][]} */
    const pairs = JSON.parse(sessionStorage.getItem(STORE) ?? "[]");
    return new Map(pairs.slice(-MOST_DRAFTS).map(([key, text]) => [`${key}`, `${text}`]));
  } catch {
    return new Map();
  }
}

export const drafts = signal(stored());

/** @param {Ball} ball */
export function draftKey({ number, code }) {
  return `${number} ${code}`;
}

/** Begins the key of a function's draft, which goes on with the source that it began from. */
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
  try {
    sessionStorage.setItem(STORE, JSON.stringify(all.slice(-MOST_DRAFTS)));
  } catch {
    // Storage is denied or full. The draft still lasts as long as the page.
  }
}
