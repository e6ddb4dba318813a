/** The color scheme, the screen's size and the motion preference, as signals. */

import { computed, signal } from "@preact/signals";
import { catalog } from "./catalog.js";

/** @param {string} condition A media query. */
function media(condition) {
  const list = matchMedia(condition);
  const matches = signal(list.matches);
  list.addEventListener("change", () => {
    matches.value = list.matches;
  });
  return matches;
}

const dark = media("(prefers-color-scheme: dark)");

export const theme = computed(() => (dark.value ? "dark" : "light"));
/** Whether the controls, the stage and the panels stand side by side. */
export const isWide = media("(width >= 1060px) and (height >= 560px)");
export const reducedMotion = media("(prefers-reduced-motion: reduce)");

/** The style sheet's colors and font, for canvases. */
export const inks = computed(() => {
  const style = getComputedStyle(document.documentElement);
  const read = (/** @type {string} */ name) => style.getPropertyValue(name).trim();
  return {
    theme: /** @type {"light" | "dark"} */ (theme.value),
    ink: read("--ink"),
    muted: read("--muted"),
    line: read("--line"),
    card: read("--card"),
    font: read("--sans"),
  };
});

/** @typedef {typeof inks.value} Inks */

/** @param {number} number */
export function ballColor(number) {
  return catalog.colors[theme.value][number - 1];
}
