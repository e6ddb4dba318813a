import { effect } from "@preact/signals";
import { button, el } from "./dom.js";

/**
 * Load a part of the page when it is first wanted.
 * @param {() => boolean} isWanted
 * @param {HTMLElement} host Gets a message if the part cannot be had.
 * @param {() => Promise<unknown>} load
 */
export function whenFirst(isWanted, host, load) {
  let begun = false;
  effect(() => {
    if (begun || !isWanted()) return;
    begun = true;
    host.ariaBusy = "true";
    load()
      .catch((error) => {
        console.error(error);
        // Browsers remember a failed import, so only a reload tries again. The address keeps the scene.
        const message = "This part could not be loaded. Check the connection. ";
        const reload = button("Reload", () => location.reload());
        host.append(el("p", { className: "absent", role: "alert" }, message, reload));
      })
      .finally(() => host.removeAttribute("aria-busy"));
  });
}
