/** Disables the controls that a task locks. */

import { effect } from "@preact/signals";
import { byId } from "../lib/dom.js";

/** @param {Element} input The balls' controls and the conditions disable themselves. */
const isOpen = (input) => input.closest("#race, #problem, #conditions") !== null;

export function disableLocked() {
  const host = byId("controls");
  /** @type {Set<HTMLInputElement>} */
  const disabled = new Set();
  const lock = () => {
    for (const found of host.querySelectorAll("input, select, textarea, button")) {
      const input = /** @type {HTMLInputElement} */ (found);
      if (isOpen(input)) {
        if (disabled.delete(input)) input.disabled = false;
      } else if (!input.disabled) {
        input.disabled = true;
        disabled.add(input);
      }
    }
  };
  const observer = new MutationObserver(lock);
  observer.observe(host, { subtree: true, childList: true, attributeFilter: ["disabled"] });
  effect(lock);
  effect(() => () => {
    observer.disconnect();
    for (const input of disabled) input.disabled = false;
  });
}
