/** All that lessons and decks cost a visitor who never opens one. */

import { effect } from "@preact/signals";
import { byId, setText } from "../lib/dom.js";
import { whenFirst } from "../lib/lazy.js";
import { place } from "../state/deck-place.js";
import { loadLessons } from "../state/decks.js";
import { notice } from "../state/notice.js";

export function mountDecks() {
  const host = byId("lesson");
  const shortcut = /** @type {Element} */ (byId("section-bar").querySelector("[href='#lesson']"));
  effect(() => {
    host.hidden = !place.value;
    byId("lab").classList.toggle("teaching", !host.hidden);
    host.ariaLabel = host.hidden || place.value?.kind === "lesson" ? "Lesson" : "Deck";
    setText(shortcut, host.ariaLabel);
  });
  whenFirst(
    () => place.value !== null && place.value.kind !== "draft",
    host,
    async () => (await import("./player.js")).mountPlayer(host),
  );
  whenFirst(() => place.value?.kind === "lesson", host, loadLessons);
  whenFirst(
    () => place.value?.kind === "draft",
    host,
    async () => (await import("./editor.js")).mountEditor(host),
  );

  const opener = byId("lessons-button");
  opener.ariaHasPopup = "dialog";
  opener.onclick = async () => {
    try {
      const [{ showList }, lessons] = await Promise.all([import("./list.js"), loadLessons()]);
      showList(lessons);
    } catch {
      notice.value = "The lessons could not be loaded. Check the connection, and reload.";
    }
  };
}
