/** The dialog in which a slide is written. What is typed is in the draft at once. */

import { computed, effect } from "@preact/signals";
import { button, el, setText } from "../lib/dom.js";
import { labelled } from "../widgets/fields.js";
import { change, draft, isSaved, UNSAVED } from "./draft.js";
import { onSlide } from "./draft-edits.js";
import { blocks, inline } from "./markdown.js";
import { questionFields } from "./question-fields.js";
import { sceneFields } from "./scene-fields.js";

/** @import { Slide } from "../state/decks.js" */

/** @param {Slide} slide */
function previewOf({ title, text, question, task }) {
  const prose = (/** @type {string} */ words) => el("div", { className: "text" }, blocks(words));
  const told = [el("h3", {}, inline(title)), prose(text)];
  if (task) told.push(el("p", { className: "aside" }, "Its task is shown here."));
  if (!question) return told;
  const choices = question.choices.map(({ label, right }) =>
    el("button", { className: right ? "choice right" : "choice" }, el("span", {}, inline(label))),
  );
  const asked = el("fieldset", {}, el("legend", {}, inline(question.prompt)), ...choices);
  const afterwards = [question.explanation, question.exercise].map(prose);
  return [...told, el("div", { className: "question" }, asked), ...afterwards];
}

/**
 * @param {string} id
 * @param {object} [adding] The change that has just added the slide. The typing is a part of it.
 */
export function editSlide(id, adding) {
  const run = adding ?? {};
  const slide = computed(() => draft.value.slides.find((one) => one.id === id));
  const first = slide.value;
  if (!first) return;
  const title = el("input", { type: "text", value: first.title, autofocus: true });
  const text = el("textarea", { rows: 5, value: first.text });
  text.placeholder = "Each step multiplies the error by $1 - \\eta L$.";
  const asks = el("input", { type: "checkbox", checked: first.question !== null });
  const question = questionFields(first.question);
  question.fields.hidden = !asks.checked;
  const status = el("p", { className: "aside", role: "status" });
  const [problem, badTex, unsaved] = [0, 1, 2].map(() =>
    el("p", { className: "problem", role: "alert" }),
  );

  /** @type {Partial<Slide>} What has been typed and is not in the draft, for passing a limit. */
  let pending = {};
  const attempt = async (/** @type {() => unknown} */ work, done = "") => {
    try {
      await work();
      problem.textContent = "";
      status.textContent = done;
    } catch (error) {
      problem.textContent = /** @type {Error} */ (error).message;
    }
  };
  const write = (/** @type {Partial<Slide>} */ typed) =>
    attempt(() => {
      pending = { ...pending, ...typed };
      change(
        "Edited a slide.",
        onSlide(id, () => pending),
        run,
      );
      pending = {};
    });
  title.oninput = () => write({ title: title.value });
  text.oninput = () => write({ text: text.value });
  asks.oninput = question.fields.oninput = () => {
    question.fields.hidden = !asks.checked;
    const { scene } = slide.value?.question ?? slide.value ?? first;
    write({ question: asks.checked ? { ...question.read(), scene } : null });
  };

  const preview = el("div", { className: "lesson", inert: true });
  const scenes = el("div", { className: "fields" });
  const heading = el("h2", {}, `Slide ${draft.value.slides.indexOf(first) + 1}`);
  const mayClose = () => Object.keys(pending).length === 0;
  const done = button("Done", () => mayClose() && dialog.close(), { className: "primary" });
  const fields = el(
    "div",
    { className: "fields" },
    labelled("Title", title),
    labelled("Text, with **bold**, lists and $mathematics$", text, "list"),
    el("label", { className: "switch" }, asks, "Ask for a prediction before it plays"),
    question.fields,
  );
  const shown = el(
    "div",
    {},
    el("p", { className: "caption" }, "Preview"),
    preview,
    badTex,
    scenes,
  );
  const dialog = el(
    "dialog",
    { className: "slide-form", ariaLabel: heading.textContent },
    el("header", {}, heading, el("div", {}, status, problem, unsaved), done),
    el("div", {}, fields, shown),
  );
  dialog.oncancel = (event) => mayClose() || event.preventDefault();
  document.body.append(dialog);
  dialog.showModal();
  if (adding) title.select();

  const stop = effect(() => {
    // Another tab may remove it.
    if (!slide.value) return dialog.close();
    preview.replaceChildren(...previewOf(slide.value));
    setText(badTex, preview.querySelector(".bad-tex")?.getAttribute("title") ?? "");
    const focused = scenes.querySelector(":focus")?.getAttribute("name");
    scenes.replaceChildren(...sceneFields(id, slide.value, attempt));
    const again = [...scenes.querySelectorAll("select"), ...scenes.querySelectorAll("button")];
    if (focused) (again.find(({ name }) => name === focused) ?? done).focus();
    setText(unsaved, isSaved.value ? "" : UNSAVED);
  });
  dialog.onclose = () => {
    stop();
    dialog.remove();
  };
}
