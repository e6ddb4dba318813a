/** "My deck": the draft's slides, beside the lab in which their scenes are set up. */

import { effect, signal } from "@preact/signals";
import { button, byId, el, setText } from "../lib/dom.js";
import { rebuild, watch } from "../lib/reactive.js";
import { IN_DRAFT, place } from "../state/deck-place.js";
import { linkOf } from "../state/decks.js";
import { markMilestone } from "../state/history.js";
import { landscapeInfo } from "../state/scene.js";
import { labelled } from "../widgets/fields.js";
import {
  change,
  draft,
  EMPTY,
  finished,
  future,
  isSaved,
  lastDone,
  newName,
  past,
  redo,
  UNSAVED,
  undo,
} from "./draft.js";
import { addSlide, append, captured, moveSlide, removeSlide } from "./draft-edits.js";
import { openDeck, openDeckFile, portableLink, saveDeck } from "./files.js";
import { inline } from "./markdown.js";
import { present } from "./present.js";
import { editSlide } from "./slide-form.js";
import { leave, stage } from "./staging.js";

/** Beyond this, some mail programs and course pages cut a link short. */
const LONG_LINK = 8000;

const problem = signal("");
/** The link to the draft as it stands, once it has been asked for. */
const shared = signal("");
effect(() => {
  if (draft.value) shared.value = "";
});

/** The draft as it was when it last left as a link or a file. */
let handedOut = EMPTY;
addEventListener("beforeunload", (event) => {
  const isAtRisk = !isSaved.value && draft.value.slides.length > 0 && draft.value !== handedOut;
  if (isAtRisk) event.preventDefault();
});

/** @param {() => unknown} work Its failure is shown in the editor. */
async function attempt(work) {
  problem.value = "";
  try {
    await work();
  } catch (error) {
    problem.value = /** @type {Error} */ (error).message;
  }
}

/** Open the editor, and leave the stage as it is. */
export function showEditor() {
  if (place.value?.kind !== "draft") markMilestone();
  place.value = IN_DRAFT;
  scrollTo(0, 0);
}

let isAdding = false;

export async function addAsSlide() {
  if (isAdding) return;
  isAdding = true;
  showEditor();
  await attempt(async () => {
    const [id, run, staged] = [newName(), {}, await captured()];
    addSlide(id, landscapeInfo.value.title, staged, run);
    editSlide(id, run);
  });
  isAdding = false;
}

/** @param {import("../state/decks.js").Deck} deck */
export function copyToDraft(deck) {
  showEditor();
  attempt(() => append(deck));
}

/** Make a task of the scene on the stage. */
export async function setTask() {
  const { showSetter } = await import("../tasks/setter.js");
  await showSetter("Add to my deck", ({ title, scenes, slides: [slide] }) =>
    copyToDraft({ title: "", scenes, slides: [{ ...slide, title }] }),
  );
}

async function copyLink() {
  const link = portableLink(finished(draft.value));
  if (!link) throw new Error("This deck is too large for a link. Save it as a file instead.");
  shared.value = `${location.href.split("#")[0]}#${link}`;
  const isCopied = await navigator.clipboard?.writeText(shared.value).then(
    () => true,
    () => false,
  );
  if (isCopied) handedOut = draft.value;
  lastDone.value = isCopied ? "The link is copied." : "Copy the link from its box.";
}

async function saveAsFile() {
  const saved = draft.value;
  await saveDeck(finished(saved));
  handedOut = saved;
}

const playDraft = () => openDeck(finished(draft.value));

async function presentDraft() {
  await playDraft();
  if (place.value?.kind === "deck") present(showEditor);
}

/**
 * @param {{ id: string, title: string, note: string }} slide
 * @param {number} at
 * @param {unknown[]} all
 */
function row({ id, title, note }, at, all) {
  /** @type {(sign: string, name: string, work: () => unknown, disabled?: boolean) => HTMLElement} */
  const tool = (sign, name, work, disabled = false) => {
    const ariaLabel = name.replace("#", `slide ${at + 1}`);
    const made = button(sign, () => attempt(work), { ariaLabel, title: ariaLabel, disabled });
    return Object.assign(made, { className: "icon", name: `${id} ${sign}` });
  };
  const show = button("", () => {
    const { scene = "" } = draft.value.slides.find((slide) => slide.id === id) ?? {};
    stage(linkOf(draft.value.scenes[scene]));
  });
  Object.assign(show, { className: "plain", title: "Show its scene", name: id });
  show.append(el("span", {}, inline(title || "Untitled"), " ", el("small", {}, note)));
  return el(
    "li",
    {},
    show,
    tool("Edit", "Edit #", () => editSlide(id)),
    tool("↑", "Move # up", () => moveSlide(id, -1), at === 0),
    tool("↓", "Move # down", () => moveSlide(id, 1), at === all.length - 1),
    tool("×", "Remove #", () => removeSlide(id)),
  );
}

/** @param {HTMLElement} fallback Takes the focus from a button that has gone. */
function outline(fallback) {
  const list = el("ol", { className: "outline", ariaLabel: "Slides" });
  rebuild(
    () =>
      draft.value.slides.map(({ id, title, question, task }) => {
        return { id, title, note: task ? "task" : question ? "asks" : "" };
      }),
    (slides) => {
      const focused = list.querySelector(":focus")?.getAttribute("name");
      list.replaceChildren(...slides.map(row));
      const usable = [...list.querySelectorAll("button")].filter(({ disabled }) => !disabled);
      if (focused)
        (usable.find(({ name }) => name === focused) ?? fallback).focus({ preventScroll: true });
    },
  );
  return list;
}

function titleBox() {
  const box = el("input", {
    type: "text",
    ariaLabel: "Title of the deck",
    placeholder: "Title of the deck",
  });
  const rename = () => change("Renamed the deck.", (deck) => ({ ...deck, title: box.value }), box);
  box.oninput = () => attempt(rename);
  watch(() => {
    if (box.value !== draft.value.title) box.value = draft.value.title;
  });
  return el("div", { className: "field" }, box);
}

function waysOut() {
  const picker = el("input", { type: "file", accept: ".json,application/json", hidden: true });
  picker.onchange = () => {
    const [file] = picker.files ?? [];
    picker.value = "";
    if (file) attempt(() => openDeckFile(file));
  };
  const needSlides = Object.entries({
    "Play the deck": playDraft,
    "Copy link": copyLink,
    "Save as a file": saveAsFile,
    Clear: () => change("Cleared the deck.", () => EMPTY),
  }).map(([words, work]) => button(words, () => attempt(work), { className: "link" }));
  const box = el("input", { type: "text", readOnly: true, onfocus: () => box.select() });
  const caveat = el("p", { className: "caveat" });
  const link = labelled("Link to the deck", box, "", caveat);
  watch(() => {
    for (const one of needSlides) one.hidden = draft.value.slides.length === 0;
    box.value = shared.value;
    link.hidden = !shared.value;
    if (shared.value) link.scrollIntoView({ block: "center" });
    const isLong = shared.value.length > LONG_LINK;
    setText(caveat, isLong ? "Some programs cut so long a link short. The file is safer." : "");
  });
  const open = button("Open a file", () => picker.click(), { className: "link" });
  return [
    el(
      "div",
      { className: "actions" },
      ...needSlides.slice(0, -1),
      open,
      ...needSlides.slice(-1),
      picker,
    ),
    link,
  ];
}

function build() {
  const back = button("Undo", () => attempt(undo), {
    className: "link",
    ariaLabel: "Undo in the deck",
  });
  const forth = button("Redo", () => attempt(redo), {
    className: "link",
    ariaLabel: "Redo in the deck",
  });
  const add = button("Add as a slide", addAsSlide, { className: "primary" });
  const play = button("Present", () => attempt(presentDraft), { id: "present" });
  const status = el("p", { role: "status" });
  watch(() => {
    const isEmpty = draft.value.slides.length === 0;
    back.disabled = past.value.length === 0;
    forth.hidden = future.value.length === 0;
    play.disabled = isEmpty;
    const unsaved = !isSaved.value && UNSAVED;
    const advice = isEmpty ? "Set up a scene, and add it as a slide." : "Kept in this browser.";
    setText(status, problem.value || unsaved || lastDone.value || advice);
    status.className = problem.value || unsaved ? "problem" : "aside";
  });
  const close = button("×", leave, { className: "icon", ariaLabel: "Close my deck" });
  const editor = el(
    "div",
    { className: "deck-editor" },
    el("header", {}, el("h2", {}, "My deck"), close),
    titleBox(),
    el("div", { className: "pair" }, add, play),
    outline(add),
    ...waysOut(),
    el("div", { className: "last-done" }, status, forth, back),
  );
  editor.onkeydown = (event) => {
    const isUndo = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
    if (!isUndo || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    (event.shiftKey ? redo : undo)();
  };
  return editor;
}

/** @param {HTMLElement} host */
export function mountEditor(host) {
  const editor = build();
  rebuild(
    () => place.value?.kind === "draft",
    (isOpen) => {
      if (!isOpen) return editor.remove();
      host.replaceChildren(editor);
      byId("readings").scrollTo(0, 0);
      host.focus({ preventScroll: true });
    },
  );
}
