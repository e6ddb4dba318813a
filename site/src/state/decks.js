/** The open deck: a lesson, which is fetched when first wanted, or one that a link holds. */

import { computed, signal } from "@preact/signals";
import { matches } from "../lib/reactive.js";
import { answerTo } from "../python/ask.js";
import { cardIn } from "./cards.js";
import { withStorage } from "./datasets.js";
import { index, place } from "./deck-place.js";
import { fitsLink, packed, sceneLink } from "./link.js";
import { scene, sceneIsKnown } from "./scene.js";

/**
 * As thalweg.scenes.decks describes them. Every text is Markdown, and none is trusted.
 * @typedef {{ label: string, reply: string, right: boolean }} Choice
 * @typedef {{ scene: import("../types.js").Scene, views: string }} Staged
 * @typedef {{ title: string, scenes: Record<string, Staged>, slides: Slide[] }} Deck
 * @typedef {{ id: string, track: string, summary: string, deck: Deck }} Lesson
 *
 * @typedef {object} Question
 * @property {string} prompt
 * @property {string} scene The one whose run answers it.
 * @property {Choice[]} choices
 * @property {string} explanation Shown afterwards, beside that scene.
 * @property {string} exercise Shown afterwards, whatever the scene.
 *
 * @typedef {object} Slide
 * @property {string} title
 * @property {string} scene The one that it opens with.
 * @property {string} text
 * @property {Question | null} question
 * @property {any} task
 *
 * @import { Place } from "./deck-place.js"
 */

/** The prefix of the id of a deck that is too large for a link, and so is stored in this browser. */
export const KEPT = "kept-";
export const KEPT_DECKS = "thalweg-decks";

/** Empty until they are loaded. */
export const lessons = signal(/** @type {Lesson[]} */ ([]));

/** The decks that this visit has read, by their ids. */
const opened = signal(/** @type {Map<string, Deck>} */ (new Map()));

/** @param {Place | null} at */
function deckAt(at) {
  if (at?.kind === "lesson") return lessons.value.find(({ id }) => id === at.id)?.deck ?? null;
  return (at?.kind === "deck" && opened.value.get(at.id)) || null;
}

export const deck = computed(() => deckAt(place.value));
export const slide = computed(() => deck.value?.slides[(place.value?.part ?? 1) - 1] ?? null);

/** Whether the open slide has a question that is not yet answered. */
export const isAsking = computed(() => Boolean(slide.value?.question) && !place.value?.explained);

/** @type {Promise<Lesson[]> | null} */
let fetched = null;

export function loadLessons() {
  fetched ??= fetch(index.url)
    .then((response) => response.json())
    .then((loaded) => {
      lessons.value = loaded;
      return loaded;
    })
    .catch((error) => {
      fetched = null;
      throw error;
    });
  return fetched;
}

/** @param {string} id */
async function readDeck(id) {
  if (!id.startsWith(KEPT)) return answerTo("decks.read_link", { link: `deck=${id}` });
  const text = await withStorage(({ get }, store) => get(id, store), KEPT_DECKS);
  if (typeof text === "string") return answerTo("decks.check", { text });
  throw new Error(
    "This deck is too large for a link, and this browser has no copy. Ask for its file.",
  );
}

/**
 * @param {string} id
 * @param {Deck} read As Python returned it.
 */
export function remember(id, read) {
  opened.value = new Map(opened.value).set(id, read);
}

/**
 * Load and return the deck of a place. Throws if it cannot be read.
 * @param {Place} at
 */
export async function loadDeck(at) {
  if (at.kind === "lesson") await loadLessons();
  else if (!deckAt(at)) remember(at.id, JSON.parse((await readDeck(at.id)).text));
  return /** @type {Deck} */ (deckAt(at));
}

/**
 * @param {Deck} whole
 * @returns {string | null} The fragment, or null if the deck is too large for one.
 */
export function deckLink(whole) {
  const data = { version: index.version, ...whole };
  const payload = packed(data);
  return fitsLink(data, payload) ? `deck=${payload}` : null;
}

/**
 * Return whether the current scene equals this one, however the visitor came to it.
 * @param {Staged} wanted
 */
export function isOnStage(wanted) {
  return sceneIsKnown.value && matches(scene.value, wanted.scene);
}

/**
 * A scene's views on this screen. A phone has room for only the chart or tab that the slide is about.
 * @param {Staged} wanted
 */
export function viewsOf(wanted) {
  const [views, card] = [new URLSearchParams(wanted.views), cardIn(wanted.views)];
  const isPhone = matchMedia("(width < 640px)").matches;
  if (card && isPhone && slide.peek() && !isAsking.peek()) views.set("large", card);
  return views;
}

/**
 * The fragment that opens a scene with its views.
 * @param {Staged} wanted
 * @param {string} [moment] In place of its own step: "play" or "step=end".
 */
export function linkOf(wanted, moment) {
  const views = viewsOf(wanted);
  if (moment) for (const name of ["step", "play"]) views.delete(name);
  return [sceneLink(packed(wanted.scene)), `${views}`, moment].filter(Boolean).join("&");
}

/**
 * A scene's fragment, without the views that show a run before it is played.
 * @param {Staged} wanted
 */
export function unspoiled(wanted) {
  const views = new URLSearchParams(wanted.views);
  for (const name of ["panels", "large", "cloud", "play"]) views.delete(name);
  if (["basins", "strip", "modes"].includes(views.get("layer") ?? "")) views.delete("layer");
  if (views.get("step") === "end") views.delete("step");
  return [sceneLink(packed(wanted.scene)), `${views}`].filter(Boolean).join("&");
}

/**
 * The fragment of the scene that goes with a place.
 * @param {Deck} whole
 * @param {Place} at
 */
export function openingOf({ scenes, slides }, { part, guess, explained }) {
  const { scene, question } = slides[part - 1];
  const name = question && (guess || explained) ? question.scene : scene;
  return question?.scene === name && !explained ? unspoiled(scenes[name]) : linkOf(scenes[name]);
}
