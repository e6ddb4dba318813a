/** A box for mathematics as on paper. A refusal points into the text, which stays as typed. */

import { effect, signal } from "@preact/signals";
import { el, problemLine } from "../lib/dom.js";

/**
 * @import { ReadonlySignal } from "@preact/signals"
 * @import { Refusal } from "../python/engine.js"
 * @typedef {{ text: string, error: Refusal }} Refused
 */

const MOST_ROWS = 6;

/**
 * @param {Refused} refused
 * @param {string} own
 */
function pointedOut({ text, error }, own) {
  const { position, length = 1, field = "text" } = error;
  // A question's cure is its buttons, and not the one that Python's message names.
  const message = error.question ?? error.message;
  if (typeof position !== "number" || field !== own) return [message];
  // Python counts whole characters, where a JavaScript string counts halves of some.
  const part = (/** @type {number} */ from, /** @type {number} */ to) =>
    [...text].slice(Math.max(0, from), to).join("");
  const end = position + Math.min(length, 40);
  const mark = el("mark", {}, part(position, end) || "\u00a0");
  return [el("code", {}, part(position - 24, position), mark, part(end, end + 24)), message];
}

/**
 * @param {string} field The part of the landscape that it holds.
 * @param {ReadonlySignal<string>} accepted The scene's text.
 * @param {(text: string) => unknown} submit
 * @param {(refused: Refused) => Node[]} [offers] Ways on from a refusal.
 */
export function typedBox(field, accepted, submit, offers = () => []) {
  // After a constraint, Enter also begins a line for the next.
  const isList = field === "subject_to";
  // A single line would lose the line breaks of pasted code, and with them its comments' ends.
  const box = el("textarea", { rows: 1, spellcheck: false, autocomplete: "off" });
  Object.assign(box, { autocapitalize: "off", enterKeyHint: "go" });
  const refused = signal(/** @type {Refused | null} */ (null));
  const fit = () => {
    box.rows = 1;
    while (box.value && box.rows < MOST_ROWS && box.scrollHeight > box.clientHeight + 4)
      box.rows += 1;
  };
  let sent = "";
  let overwritten = false;
  const send = async () => {
    const text = box.value;
    sent = text;
    overwritten = false;
    await submit(text);
    // An edit that was ahead in the queue has written its own text into the box.
    const stands = [accepted.peek(), refused.peek()?.text].includes(text);
    if (stands && overwritten && box.value === sent) box.value = sent = text;
  };
  /** @type {string | undefined} It is not written back, as the visitor may have typed on. */
  let arriving;
  effect(() => {
    const isBeingTyped = document.activeElement === box && box.value !== sent;
    if (accepted.value !== arriving && !isBeingTyped) {
      box.value = sent = accepted.value;
      overwritten = true;
    }
    refused.value = null;
    requestAnimationFrame(fit);
  });
  box.oninput = fit;
  box.onchange = () => box.value !== sent && send();
  box.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (isList && /\S *$/.test(box.value) && box.selectionStart === box.value.length) {
      box.value += "\n";
      fit();
    }
    send();
    // As Enter does in a single line. From then on Ctrl+Z is the scene's.
    box.dispatchEvent(new Event("change", { bubbles: true }));
  };
  const problem = problemLine(box);
  effect(() => {
    const now = refused.value;
    box.ariaInvalid = String(Boolean(now));
    problem.replaceChildren(...(now ? [...pointedOut(now, field), ...offers(now)] : []));
  });

  /**
   * Put into the scene a text that came from this box.
   * @param {string | undefined} text
   * @param {() => void} enter
   */
  const handOver = (text, enter) => {
    arriving = text;
    enter();
    arriving = undefined;
  };
  return { box, problem, refused, send, handOver };
}
