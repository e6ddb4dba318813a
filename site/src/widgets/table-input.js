/** Taking a table: by paste or file, with the reader's menus, questions and refusals. */

import { effect } from "@preact/signals";
import { button, el, linkButton } from "../lib/dom.js";
import { rebuild, same } from "../lib/reactive.js";
import { choiceField } from "./fields.js";

/** @import { Choice, Reading } from "../state/table-sources.js" */

/** More pasted characters than this go straight to the reader, as a text box would choke on them. */
const MOST_SHOWN = 100_000;
const TYPING_PAUSE_MS = 500;

/**
 * @param {(content: Blob, shown?: string) => unknown} read
 * @param {() => Reading | null} inUse
 */
export function pasteBox(read, inUse) {
  const box = el("textarea", { rows: 2, spellcheck: false, wrap: "off" });
  // The box follows the scene's table, unless it holds text that no table could bring back.
  let tableText = "";
  effect(() => {
    const text = inUse()?.source.text ?? "";
    if (box.value === tableText) box.value = text;
    tableText = text;
  });
  let timer = 0;
  const forget = () => {
    clearTimeout(timer);
    timer = 0;
  };
  const send = () => {
    forget();
    if (box.value.trim()) read(new Blob([box.value]), box.value);
  };
  box.oninput = () => {
    forget();
    timer = setTimeout(send, TYPING_PAUSE_MS);
  };
  // Read later, the table would override whatever the visitor went on to do.
  box.onblur = () => timer && send();
  box.onpaste = (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    // Several lines of several cells are a table, which replaces the one in the box.
    if (/\S[\t ,;|]+\S.*[\r\n]+.*\S/.test(text.slice(0, 2000))) box.select();
    if (text.length <= MOST_SHOWN) return;
    event.preventDefault();
    forget();
    read(new Blob([text]));
  };
  return box;
}

/**
 * @param {(file: File) => unknown} read
 * @param {Node[]} others Further actions in its row.
 */
export function filePicker(read, ...others) {
  const picker = el("input", { type: "file", hidden: true });
  picker.onchange = async () => {
    if (picker.files?.[0]) await read(picker.files[0]);
    picker.value = "";
  };
  const pick = linkButton("Choose or drop a file", () => picker.click());
  return el("div", { className: "actions" }, pick, ...others, picker);
}

/**
 * The menus of the last reading. If it gave no table, they share a card with the reason or the question.
 * @param {() => Reading | null} latest
 * @param {(choice: Choice, value: unknown) => unknown} choose
 */
export function readingCard(latest, choose) {
  const [alert, menus] = [el("div", { role: "alert" }), el("div", { className: "pair" })];
  const host = el("div", { className: "last-reading" }, alert, menus);
  rebuild(
    () => ({ problem: latest()?.problem, question: latest()?.question }),
    ({ problem, question }) => {
      const answers = (question?.options ?? []).map(({ label, value }) =>
        button(label, () => question && choose(question, value)),
      );
      const words = el("p", { className: question ? "" : "problem" }, problem ?? "");
      alert.replaceChildren(...(problem ? [words, ...answers] : []));
      host.classList.toggle("asks", Boolean(question));
      host.classList.toggle("refuses", Boolean(problem));
    },
  );
  const offered = () => latest()?.offered ?? [];
  /** @param {Choice} choice */
  const menu = (choice) =>
    choiceField(choice, {
      value: () => {
        const chosen =
          offered().find(({ keyword }) => keyword === choice.keyword)?.value ??
          latest()?.source.choices?.[choice.keyword];
        return choice.options.find(({ value }) => same(value, chosen))?.value;
      },
      set: (value) => choose(choice, value),
    });
  rebuild(
    () => [
      ...offered().map(({ value, ...choice }) => choice),
      ...(latest()?.source.answered ?? []),
    ],
    (choices) => menus.replaceChildren(...choices.map(menu)),
  );
  return host;
}
