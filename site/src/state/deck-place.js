/** Where the visitor is in a deck, and how a link says so. */

import { signal } from "@preact/signals";
import { byId } from "../lib/dom.js";
import { clamp } from "../lib/numbers.js";

/**
 * @typedef {object} Place
 * @property {"lesson" | "deck" | "draft"} kind A built-in deck, one from a link, or the editor.
 * @property {string} id The lesson's name, or what the link holds of the deck.
 * @property {number} part The slide, from 1.
 * @property {number} guess The chosen answer, from 1; 0 before any.
 * @property {boolean} explained
 */

/**
 * Written by the build: where the lessons are, their lengths, and a deck's format.
 * @type {{
 *   url: string,
 *   parts: Record<string, number>,
 *   version: number,
 *   most: Record<"slides" | "scenes" | "title" | "text" | "choices" | "bytes", number>,
 * }}
 */
export const index = JSON.parse(byId("lessons").textContent ?? "");

export const place = signal(/** @type {Place | null} */ (null));

/** @type {Place} */
export const IN_DRAFT = { kind: "draft", id: "1", part: 1, guess: 0, explained: false };

/** @param {Partial<Place>} changes */
export function amendPlace(changes) {
  const now = place.peek();
  place.value = now && { ...now, ...changes };
}

/**
 * @param {URLSearchParams} given
 * @returns {{ asked: Place | null, problem: string }}
 */
export function placeIn(given) {
  const kind = given.has("lesson") ? "lesson" : "deck";
  const id = given.get(kind);
  if (id === null) return { asked: given.has("draft") ? IN_DRAFT : null, problem: "" };
  if (kind === "lesson" && !Object.hasOwn(index.parts, id)) {
    const problem = `There is no lesson called “${id.slice(0, 40)}” here. Press Lessons for the list.`;
    return { asked: null, problem };
  }
  const whole = (/** @type {string} */ name) => Math.floor(Number(given.get(name))) || 0;
  const last = kind === "lesson" ? index.parts[id] : index.most.slides;
  const [part, guess] = [clamp(whole("part"), 1, last), clamp(whole("guess"), 0, 99)];
  // Mail programs wrap long links, and a sentence may end right after one.
  const bare = id.replace(/[^\w-]/g, "");
  return { asked: { kind, id: bare, part, guess, explained: given.has("explained") }, problem: "" };
}

export function writePlace(at = place.value) {
  if (!at) return "";
  const { kind, id, part, guess, explained } = at;
  return [
    `${kind}=${id}`,
    part > 1 && `part=${part}`,
    guess && `guess=${guess}`,
    explained && "explained=1",
  ]
    .filter(Boolean)
    .join("&");
}
