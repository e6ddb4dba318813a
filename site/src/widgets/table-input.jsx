/** The input for a table, pasted or as a file, with the reader's menus, questions and errors. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { same } from "../lib/reactive.js";
import { Button } from "./basics.jsx";
import { ChoiceField, Labelled } from "./field.jsx";
import { FileButton } from "./file-button.jsx";

/** @import { Choice, Reading } from "../state/table-sources.js" */

/** More pasted characters than this go straight to the reader, as a text box would choke on them. */
const MOST_SHOWN = 100_000;
const TYPING_PAUSE_MS = 500;

/**
 * A box to paste into, and a file picker with any `children` beside it.
 * @param {{ label: string, inUse: Reading | null, read: (content: Blob, shown?: string, isBeingTyped?: boolean) => unknown, children?: import("preact").ComponentChildren }} props
 */
export function TableInput({ label, inUse, read, children }) {
  const area = useRef(/** @type {HTMLTextAreaElement | null} */ (null));

  const box = () => /** @type {HTMLTextAreaElement} */ (area.current);
  const timer = useRef(0);
  const isUnread = useRef(false);
  const replacesAll = useRef(false);

  // The box follows the scene's table, except while it holds typing that has yet to be read.
  useLayoutEffect(() => {
    if (!isUnread.current) box().value = inUse?.source.text ?? "";
  }, [inUse?.source]);

  function stopTimer() {
    clearTimeout(timer.current);
    timer.current = 0;
  }
  async function send(isBeingTyped = true) {
    stopTimer();
    const text = box().value;
    if (text.trim()) await read(new Blob([text]), text, isBeingTyped);
    if (area.current?.value === text) isUnread.current = false;
  }
  /** @param {InputEvent} event */
  function onInput({ inputType }) {
    stopTimer();
    isUnread.current = true;
    if (inputType === "insertFromPaste" && replacesAll.current) send(false);
    else timer.current = setTimeout(() => area.current && send(), TYPING_PAUSE_MS);
  }
  /** @param {ClipboardEvent} event */
  function onPaste(event) {
    const text = event.clipboardData?.getData("text") ?? "";
    // Several lines of several cells are a table, which replaces the one in the box.
    replacesAll.current = /\S[\t ,;|]+\S.*[\r\n]+.*\S/.test(text.slice(0, 2000));
    if (replacesAll.current) box().select();
    if (text.length <= MOST_SHOWN) return;
    event.preventDefault();
    stopTimer();
    isUnread.current = false;
    read(new Blob([text]));
  }

  return (
    <>
      <Labelled label={label}>
        {(id) => (
          <textarea
            id={id}
            ref={area}
            class="paste"
            rows={2}
            wrap="off"
            spellcheck={false}
            onInput={onInput}
            onPaste={onPaste}
            // Read later, the table would override whatever the visitor went on to do.
            onBlur={() => timer.current && send()}
          />
        )}
      </Labelled>
      <div class="actions">
        <FileButton class="link" take={read}>
          Choose or drop a file
        </FileButton>
        {children}
      </div>
    </>
  );
}

/**
 * The reader's menus, such as the sheet and the encoding, under its error or question if it has one.
 * @param {{ reading: Reading | null, choose: (choice: Choice, value: unknown) => unknown, children?: import("preact").ComponentChildren }} props
 */
export function ReadingCard({ reading, choose, children }) {
  const { problem, question, offered = [], source } = reading ?? {};
  const card = useRef(/** @type {HTMLDivElement | null} */ (null));
  useLayoutEffect(() => {
    if (problem) requestAnimationFrame(() => card.current?.scrollIntoView({ block: "nearest" }));
  }, [problem]);

  /** @param {Choice & { value?: unknown }} choice */
  function menu(choice) {
    const chosen = choice.value ?? source?.choices?.[choice.keyword];
    return (
      <ChoiceField
        key={choice.keyword}
        label={choice.label}
        options={choice.options}
        value={choice.options.find(({ value }) => same(value, chosen))?.value}
        set={(value) => choose(choice, value)}
      />
    );
  }
  return (
    <div ref={card} class={`last-reading ${question ? "asks" : problem ? "refuses" : ""}`}>
      <div role="alert">
        {problem && <p class={question ? "" : "problem"}>{problem}</p>}
        {question?.options.map(({ label, value }) => (
          <Button onClick={() => choose(question, value)}>{label}</Button>
        ))}
      </div>
      <div class="pair">{[...offered, ...(source?.answered ?? [])].map(menu)}</div>
      {children}
    </div>
  );
}
