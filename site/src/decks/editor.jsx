/** "My deck": the draft's slides, beside the lab in which their scenes are set up. */

import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { byId } from "../lib/dom.js";
import { addressOf, copyText } from "../sharing/link.js";
import { IN_DRAFT, place } from "../state/deck-place.js";
import { linkOf } from "../state/decks.js";
import { markMilestone } from "../state/history.js";
import { landscapeInfo } from "../state/scene.js";
import { Button, LinkButton } from "../widgets/basics.jsx";
import { Copyable, LongLinkNote, reporting } from "../widgets/dialogs.jsx";
import { FileButton } from "../widgets/file-button.jsx";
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
import { Inline } from "./markdown.jsx";
import { present } from "./present.jsx";
import { editSlide } from "./slide-form.jsx";
import { leave, stage } from "./staging.js";

const problem = signal("");
/** The link that was last asked for, and the draft that it holds. */
const shared = signal({ link: "", of: EMPTY });

/** The draft as it was when it was last copied as a link or saved as a file. */
let lastExported = EMPTY;
addEventListener("beforeunload", (event) => {
  const isAtRisk = !isSaved.value && draft.value.slides.length > 0 && draft.value !== lastExported;
  if (isAtRisk) event.preventDefault();
});

/** @param {() => unknown} work */
const attempt = (work) => reporting(problem, work);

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
    const [id, undoGroup, staged] = [newName(), {}, await captured()];
    addSlide(id, landscapeInfo.value.title, staged, undoGroup);
    editSlide(id, undoGroup);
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
  const { showSetter } = await import("../tasks/setter.jsx");
  await showSetter("Add to my deck", ({ title, scenes, slides: [slide] }) =>
    copyToDraft({ title: "", scenes, slides: [{ ...slide, title }] }),
  );
}

async function copyLink() {
  const fragment = portableLink(finished(draft.value));
  if (!fragment) throw new Error("This deck is too large for a link. Save it as a file instead.");
  shared.value = { link: addressOf(fragment), of: draft.value };
  const isCopied = await copyText(shared.value.link);
  if (isCopied) lastExported = draft.value;
  lastDone.value = isCopied ? "The link is copied." : "Copy the link from its box.";
}

async function saveAsFile() {
  const saved = draft.value;
  await saveDeck(finished(saved));
  lastExported = saved;
}

const playDraft = () => openDeck(finished(draft.value));

async function presentDraft() {
  await playDraft();
  if (place.value?.kind === "deck") present(showEditor);
}

/** @param {{ slide: import("./draft.js").DraftSlide, at: number, isLast: boolean }} props */
function Row({ slide: { id, title, scene, question, task }, at, isLast }) {
  /** @type {(sign: string, name: string, work: () => unknown, disabled?: boolean) => import("preact").VNode} */
  const tool = (sign, name, work, disabled) => (
    <Button
      class="icon"
      aria-label={name}
      title={name}
      disabled={disabled}
      onClick={() => attempt(work)}
    >
      {sign}
    </Button>
  );
  return (
    <li>
      <Button
        class="plain"
        title="Show its scene"
        onClick={() => stage(linkOf(draft.value.scenes[scene]))}
      >
        <span>
          <Inline text={title || "Untitled"} /> <small>{task ? "task" : question && "asks"}</small>
        </span>
      </Button>
      {tool("Edit", `Edit slide ${at + 1}`, () => editSlide(id))}
      {tool("↑", `Move slide ${at + 1} up`, () => moveSlide(id, -1), at === 0)}
      {tool("↓", `Move slide ${at + 1} down`, () => moveSlide(id, 1), isLast)}
      {tool("×", `Remove slide ${at + 1}`, () => removeSlide(id))}
    </li>
  );
}

/** @param {KeyboardEvent} event */
function undoByKey(event) {
  const isUndo = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z";
  if (!isUndo || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  (event.shiftKey ? redo : undo)();
}

/** @param {HTMLElement | null} element */
const scrollToCenter = (element) => element?.scrollIntoView({ block: "center" });

export function Editor() {
  const { title, slides } = draft.value;
  const add = useRef(/** @type {HTMLButtonElement | null} */ (null));
  useLayoutEffect(() => {
    byId("readings").scrollTo(0, 0);
    byId("lesson").focus({ preventScroll: true });
  }, []);
  // A button loses the focus when its row moves or goes.
  const focused = document.activeElement;
  const isInList = focused instanceof HTMLButtonElement && focused.closest(".outline");
  useLayoutEffect(() => {
    if (!isInList) return;
    (focused.isConnected && !focused.disabled ? focused : add.current)?.focus({
      preventScroll: true,
    });
  });
  const link = shared.value.of === draft.value && shared.value.link;
  const trouble = problem.value || (!isSaved.value && UNSAVED);
  const advice = slides.length ? "Kept in this browser." : "Set up a scene, and add it as a slide.";
  const action = (/** @type {string} */ words, /** @type {() => unknown} */ work) =>
    slides.length > 0 && <LinkButton onClick={() => attempt(work)}>{words}</LinkButton>;
  return (
    <div class="deck-editor" onKeyDownCapture={undoByKey}>
      <header>
        <h2>My deck</h2>
        <Button class="icon" aria-label="Close my deck" onClick={leave}>
          ×
        </Button>
      </header>
      <div class="field">
        <input
          type="text"
          aria-label="Title of the deck"
          placeholder="Title of the deck"
          value={title}
          onInput={({ currentTarget: box }) =>
            attempt(() =>
              change("Renamed the deck.", (deck) => ({ ...deck, title: box.value }), box),
            )
          }
        />
      </div>
      <div class="pair">
        <button type="button" class="primary" ref={add} onClick={addAsSlide}>
          Add as a slide
        </button>
        <Button id="present" disabled={slides.length === 0} onClick={() => attempt(presentDraft)}>
          Present
        </Button>
      </div>
      <ol class="outline" aria-label="Slides">
        {slides.map((slide, at) => (
          <Row key={slide.id} slide={slide} at={at} isLast={at === slides.length - 1} />
        ))}
      </ol>
      <div class="actions">
        {action("Play the deck", playDraft)}
        {action("Copy link", copyLink)}
        {action("Save as a file", saveAsFile)}
        <FileButton
          class="link"
          accept=".json,application/json"
          take={(file) => attempt(() => openDeckFile(file))}
        >
          Open a file
        </FileButton>
        {action("Clear", () => change("Cleared the deck.", () => EMPTY))}
      </div>
      {link && (
        <div ref={scrollToCenter}>
          <Copyable label="Link to the deck" text={link} />
          <LongLinkNote link={link} save={() => attempt(saveAsFile)} />
        </div>
      )}
      <div class="last-done">
        <p role="status" class={trouble ? "problem" : "aside"}>
          {trouble || lastDone.value || advice}
        </p>
        <LinkButton
          aria-label="Redo in the deck"
          hidden={!future.value.length}
          onClick={() => attempt(redo)}
        >
          Redo
        </LinkButton>
        <LinkButton
          aria-label="Undo in the deck"
          disabled={!past.value.length}
          onClick={() => attempt(undo)}
        >
          Undo
        </LinkButton>
      </div>
    </div>
  );
}
