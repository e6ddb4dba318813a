/** The answers to a question about names, one button each. */

import { button, el } from "../lib/dom.js";

/**
 * @param {import("../python/engine.js").Refusal} refusal
 * @param {(names: string[]) => unknown} choose
 */
export function readingButtons({ readings }, choose) {
  /** @type {HTMLElement[]} */
  const buttons = (readings ?? []).map((/** @type {{ label: string, names: string[] }} */ one) =>
    button(one.label, () => choose(one.names)),
  );
  return buttons.length > 0 ? [el("span", { className: "word-answers" }, ...buttons)] : [];
}
