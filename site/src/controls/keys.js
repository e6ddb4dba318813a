/** The keyboard shortcuts. */

import { byId } from "../lib/dom.js";
import { isShortcut } from "../lib/keyboard.js";
import { reset } from "../state/edits.js";
import { goOrPause, stepOnce } from "../state/playback.js";
import { sceneIsKnown } from "../state/scene.js";
import { redo, undo } from "../state/undo.js";
import { nudgeSetting } from "./ball-settings.jsx";
import { nextLandscape } from "./problem.jsx";

/** @type {Record<string, () => unknown>} An action returns false if it had nothing to do. */
const ACTIONS = {
  " ": goOrPause,
  s: stepOnce,
  r: reset,
  l: nextLandscape,
  arrowup: () => nudgeSetting(["lr"], 1),
  arrowdown: () => nudgeSetting(["lr"], -1),
  arrowright: () => nudgeSetting(["beta", "beta1"], 1),
  arrowleft: () => nudgeSetting(["beta", "beta1"], -1),
};

/**
 * @param {Element} focused
 * @param {string} key
 */
function usesKey(focused, key) {
  if (focused.closest("dialog, textarea, [contenteditable]")) return true;
  if (focused.matches("select[data-clicked]")) return false;
  if (focused.matches("button, summary, [type=checkbox]")) return key === " ";
  if (focused.matches("[type=range], [type=radio], [tabindex='0']")) return !/^[a-z]$/.test(key);
  return focused.closest("input, select") !== null;
}

/** Once the map has mostly scrolled away, the keys scroll the page as usual. */
function mapIsInView() {
  const { top, bottom, height } = byId("picture").getBoundingClientRect();
  return Math.min(bottom, innerHeight) - Math.max(top, 0) > 0.6 * Math.min(height, innerHeight);
}

/** Ctrl+Z undoes the scene, except in a text box whose typing has not been submitted. */
function listenForUndo() {
  /** @type {EventTarget | null} */
  let typedIn = null;
  document.addEventListener("input", ({ target }) => {
    if (target instanceof Element && target.matches("[type=text], textarea")) typedIn = target;
  });
  document.addEventListener("change", () => {
    typedIn = null;
  });
  document.addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.defaultPrevented) return;
    if (key !== "z" && !(key === "y" && event.ctrlKey)) return;
    const focused = /** @type {Element} */ (event.target);
    if (focused === typedIn) return;
    if (focused.closest("[contenteditable], [aria-invalid=true], dialog")) return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) redo();
    else undo();
  });
}

export function listenForKeys() {
  listenForUndo();
  let isReading = false;
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, ({ target }) => {
      isReading = target instanceof Element && target.closest("#reading, footer") !== null;
    });
  }
  document.addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    if (event.shiftKey && !/^[a-z]$/.test(key)) return;
    if (!Object.hasOwn(ACTIONS, key) || isShortcut(event) || event.defaultPrevented) return;
    if (usesKey(/** @type {Element} */ (event.target), key)) return;
    if (isReading || !mapIsInView() || !sceneIsKnown.value) return;
    const heldDown = event.repeat && key === " ";
    if (heldDown || ACTIONS[key]() !== false) event.preventDefault();
  });
}
