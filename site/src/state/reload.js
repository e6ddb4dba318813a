/** Saves across a reload the state that the address does not hold, or does not hold yet. */

import { readStored, writeStored } from "../lib/storage.js";

/**
 * @typedef {object} Visit
 * @property {string} address The hash that it belongs to.
 * @property {string} [earlier] The hash before that. A reload that began just before a write loads this one.
 * @property {string} fragment The scene, the views and the timeline's step.
 * @property {string | null} hoped The scene with the typed values that Python had yet to accept.
 * @property {Partial<import("./scene.js").Setup>} setup
 */

const STORE = "thalweg:visit";

/** @param {() => Visit | null} visit Null leaves the last one in place. */
export function keepForReload(visit) {
  const keep = () => {
    const now = visit();
    if (now) writeStored("sessionStorage", STORE, now);
  };
  addEventListener("pagehide", keep);
  // A phone may discard a hidden tab without a pagehide event.
  document.addEventListener("visibilitychange", keep);
}

/** @returns {Visit | null} The visit that this page continues, if it does. */
export function keptForReload() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const visit = readStored("sessionStorage", STORE, (stored) => stored);
  const wasOvertaken = navigation?.type === "reload" && visit?.earlier === location.hash;
  const isHere = visit?.address === location.hash || wasOvertaken;
  return navigation?.type !== "navigate" && isHere ? visit : null;
}
