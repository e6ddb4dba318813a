// What an open page does when a newer release has been stored.

import { notice } from "../state/notice.js";
import { embedded } from "../state/views.js";

const NEWS = "A newer version of Thalweg is ready. Reload the page when it suits you.";

/**
 * Return the function that announces a new release. Call this before the address is rewritten.
 * That function reloads the page only if the visitor has done nothing since a reload, or since
 * opening a link that this release refuses.
 */
export function prepareRenewal() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  /** @type {{ link: string, isReload: boolean } | null} */
  let arrival = { link: location.href, isReload: navigation?.type === "reload" };
  addEventListener("hashchange", ({ newURL }) => {
    arrival = { link: newURL, isReload: false };
  });
  for (const type of ["pointerdown", "keydown", "click", "input", "drop"]) {
    addEventListener(type, () => (arrival = null), { capture: true, passive: true });
  }

  let isOutdated = false;
  return async (/** @type {Promise<unknown>} */ idle) => {
    if (isOutdated) return;
    isOutdated = true;
    // The refusal may be yet to come: Python reads the link, and may still be starting.
    notice.subscribe((message) => {
      if (!arrival || !(arrival.isReload || message.replace(NEWS, "").trim())) return;
      history.replaceState(history.state, "", arrival.link);
      arrival = null;
      location.reload();
    });
    await idle; // Opening a link clears the banner.
    if (!embedded.value) notice.value = `${notice.value} ${NEWS}`.trim();
  };
}
