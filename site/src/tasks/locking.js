/** Disables the controls that a task locks. */

import { effect } from "@preact/signals";
import { byId } from "../lib/dom.js";
import { watch } from "../lib/reactive.js";
import { allowed, withheld } from "../state/locks.js";

/** @param {Element} input The balls' controls and the conditions disable themselves. */
const isOpen = (input) => input.closest("#race, #problem, #conditions") !== null;

/** @param {import("./box.js").Task} task In force until the enclosing `rebuild` runs again. */
export function lockFor({ goal, controls }) {
  const [lab, host] = [byId("lab"), byId("controls")];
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
  watch(() => {
    allowed.value = controls;
    withheld.value = ["basins", "strip", ...(goal.kind === "limit" ? ["modes"] : [])];
    lab.dataset.goal = goal.kind;
    // Fields come and go with the method, and some enable themselves.
    const observer = new MutationObserver(lock);
    observer.observe(host, { subtree: true, childList: true, attributeFilter: ["disabled"] });
    const stop = effect(lock);
    return () => {
      stop();
      observer.disconnect();
      for (const input of disabled) input.disabled = false;
      allowed.value = null;
      withheld.value = [];
      delete lab.dataset.goal;
    };
  });
}
