/** Which form for the visitor's own problem is unfolded. */

import { signal } from "@preact/signals";

/** A landscape's `box`, or "" while the form is folded into a line. */
export const openForm = signal("");

/** An event: a form was submitted. It names the panel that has the answer, if any. */
export const finishedForm = signal(/** @type {{ panel?: string } | null} */ (null));

/** @param {string} [panel] */
export function finishForm(panel) {
  finishedForm.value = { panel };
}

/** An event: the visitor asks to go to a control of a form. */
export const wantedForm = signal(/** @type {{ name: string, selector: string } | null} */ (null));

/** @type {(name: string, selector: string) => void} */
export function askForForm(name, selector) {
  wantedForm.value = { name, selector };
}
