/** Mounts the lessons and decks. The rest of this folder loads only when one is opened. */

import { computed, effect } from "@preact/signals";
import { render } from "preact";
import { byId } from "../lib/dom.js";
import { place } from "../state/deck-place.js";
import { loadLessons } from "../state/decks.js";
import { notice } from "../state/notice.js";
import { lazy } from "../widgets/lazy.jsx";

const loadPlayer = async () => (await import("./player.jsx")).Player;
const PARTS = {
  lesson: lazy(async () => (await Promise.all([loadPlayer(), loadLessons()]))[0]),
  deck: lazy(loadPlayer),
  draft: lazy(async () => (await import("./editor.jsx")).Editor),
};
const kind = computed(() => place.value?.kind);

function Open() {
  const Part = kind.value && PARTS[kind.value];
  return Part && <Part />;
}

export function mountDecks() {
  const host = byId("lesson");
  const shortcut = /** @type {Element} */ (byId("section-bar").querySelector("[href='#lesson']"));
  effect(() => {
    host.hidden = !kind.value;
    byId("lab").classList.toggle("teaching", !host.hidden);
    shortcut.textContent = host.ariaLabel =
      host.hidden || kind.value === "lesson" ? "Lesson" : "Deck";
  });
  // With a task on a phone, the lesson has no box of its own to scroll to.
  shortcut.addEventListener("click", () => scrollTo(0, 0));
  render(<Open />, host);

  const opener = byId("lessons-button");
  opener.ariaHasPopup = "dialog";
  opener.onclick = async () => {
    try {
      const [{ showList }] = await Promise.all([import("./list.jsx"), loadLessons()]);
      showList();
    } catch {
      notice.value = "The lessons could not be loaded. Check the connection, and reload.";
    }
  };
}
