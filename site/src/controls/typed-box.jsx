/** A text box for a formula or constraints. An error points into the text, which stays as typed. */

import { effect, signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { finishForm } from "../state/forms.js";
import { Button } from "../widgets/basics.jsx";
import { Labelled, Problem } from "../widgets/field.jsx";

/**
 * @import { ComponentChildren } from "preact"
 * @import { Refusal } from "../python/engine.js"
 * @typedef {{ text: string, error: Refusal }} Refused
 */

const MOST_ROWS = 6;

/**
 * The text of a box. It follows the scene's, except while the visitor is typing.
 * @param {import("@preact/signals").ReadonlySignal<string>} accepted The scene's text.
 * @param {(text: string) => unknown} submit
 */
export function typedText(accepted, submit) {
  const text = signal("");
  const refused = signal(/** @type {Refused | null} */ (null));
  let [sent, isOverwritten] = ["", false];
  /** @type {string | undefined} The box's own text as it enters the scene. It is not copied back, as typing may have gone on. */
  let arriving;
  const typed = {
    text,
    refused,
    hasFocus: false,
    isUnsent: () => text.peek() !== sent,
    async send() {
      const own = text.peek();
      [sent, isOverwritten] = [own, false];
      await submit(own);
      // An edit that was ahead in the queue has written its own text into the box.
      const stands = [accepted.peek(), refused.peek()?.text].includes(own);
      if (stands && isOverwritten && !typed.isUnsent()) text.value = sent = own;
    },
    /** @type {(own: string | undefined, enter: () => void) => void} Put the box's own text into the scene. */
    handOver(own, enter) {
      arriving = own;
      enter();
      arriving = undefined;
    },
  };
  effect(() => {
    if (accepted.value !== arriving && !(typed.hasFocus && typed.isUnsent())) {
      text.value = sent = accepted.value;
      isOverwritten = true;
    }
    refused.value = null;
  });
  return typed;
}

/** @param {Refused} props */
function Excerpt({ text, error: { position = 0, length = 1 } }) {
  // Python counts whole characters, where a JavaScript string counts halves of some.
  const part = (/** @type {number} */ from, /** @type {number} */ to) =>
    [...text].slice(Math.max(0, from), to).join("");
  const end = position + Math.min(length, 40);
  return (
    <code>
      {part(position - 24, position)}
      <mark>{part(position, end) || "\u00a0"}</mark>
      {part(end, end + 24)}
    </code>
  );
}

/**
 * Enter sends the text. So does the `action` button, which also folds the form and shows `panel`.
 * A list of constraints has no button, and there Enter begins a line for the next.
 * @param {{ typed: ReturnType<typeof typedText>, label: string, action?: string, panel?: string, placeholder?: string, offers?: (refused: Refused) => ComponentChildren }} props
 */
export function TypedBox({ typed, label, action, panel, placeholder, offers }) {
  const [text, refused, isList] = [typed.text.value, typed.refused.value, !action];
  const area = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  useLayoutEffect(() => {
    const box = /** @type {HTMLTextAreaElement} */ (area.current);
    box.rows = 1;
    while (text && box.rows < MOST_ROWS && box.scrollHeight > box.clientHeight + 4) box.rows += 1;
  }, [text]);

  /** @param {KeyboardEvent & { currentTarget: HTMLTextAreaElement }} event */
  function onKeyDown(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    const box = event.currentTarget;
    if (isList && /\S *$/.test(box.value) && box.selectionStart === box.value.length) {
      box.value += "\n";
      typed.text.value = box.value;
    }
    typed.send();
    // As Enter does in a single line. From then on Ctrl+Z is the scene's.
    box.dispatchEvent(new Event("change", { bubbles: true }));
  }
  async function finish() {
    await typed.send();
    if (!typed.refused.peek()) finishForm(panel);
  }

  const { position, field = "text" } = /** @type {Partial<Refusal>} */ (refused?.error ?? {});
  const pointsHere = typeof position === "number" && field === (isList ? "subject_to" : "text");
  return (
    <Labelled label={label} class={isList ? "formula constraints" : "formula"}>
      {(id) => (
        <>
          {/* A single line would lose the line breaks of pasted code, and so its comments' ends. */}
          <textarea
            id={id}
            ref={area}
            value={text}
            placeholder={placeholder}
            spellcheck={false}
            autocomplete="off"
            autocapitalize="off"
            enterkeyhint="go"
            aria-invalid={Boolean(refused)}
            aria-describedby={`${id}-problem`}
            onInput={({ currentTarget }) => (typed.text.value = currentTarget.value)}
            onFocus={() => (typed.hasFocus = true)}
            onBlur={() => (typed.hasFocus = false)}
            onChange={() => typed.isUnsent() && typed.send()}
            onKeyDown={onKeyDown}
          />
          {action && <Button onClick={finish}>{action}</Button>}
          <Problem id={`${id}-problem`}>
            {refused && (
              <>
                {pointsHere && <Excerpt {...refused} />}
                {/* A question is answered by its buttons. The message says how to answer in Python. */}
                {refused.error.question ?? refused.error.message}
                {offers?.(refused)}
              </>
            )}
          </Problem>
        </>
      )}
    </Labelled>
  );
}
