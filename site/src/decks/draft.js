/**
 * The visitor's own deck, kept in local storage.
 * Several tabs may edit it at once, so Undo takes back only the changes that its own tab made.
 */

import { batch, signal } from "@preact/signals";
import { same } from "../lib/reactive.js";
import { readStored, writeStored } from "../lib/storage.js";
import { DRAFT_DECK } from "../state/datasets.js";
import { index } from "../state/deck-place.js";
import { bytesOf } from "../state/link.js";

/**
 * @import { Deck, Slide } from "../state/decks.js"
 * @typedef {Slide & { id: string }} DraftSlide
 * @typedef {Omit<Deck, "slides"> & { slides: DraftSlide[] }} Draft
 * @typedef {{ before: Draft, after: Draft, description: string, undoGroup?: unknown }} Change
 */

export const SCENE_LINKS = /\]\((run|show):(\w+)\)/g;
const MOST_UNDOS = 100;

/** @type {Draft} */
export const EMPTY = { title: "", scenes: {}, slides: [] };

const stored = () =>
  readStored("localStorage", DRAFT_DECK, ({ version, title, scenes, slides }) =>
    version === index.version ? pruned({ title, scenes, slides }) : null,
  );

export const draft = signal(stored() ?? EMPTY);
/** False if the browser refused to keep the latest change. */
export const isSaved = signal(true);
export const UNSAVED = "This browser will not keep the deck. Save it as a file.";
export const past = signal(/** @type {Change[]} */ ([]));
export const future = signal(/** @type {Change[]} */ ([]));
/** What was last done, in the visitor's words. */
export const lastDone = signal("");

const latest = () => (isSaved.value && stored()) || draft.value;

addEventListener("storage", ({ key }) => {
  if (key === DRAFT_DECK) draft.value = latest();
});

/** Return a random id, so that two tabs do not choose the same. */
export function newName() {
  return `s${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
}

/**
 * Drop the scenes that no slide shows or links to.
 * @param {Draft} deck
 */
function pruned(deck) {
  const linked = [...JSON.stringify(deck.slides).matchAll(SCENE_LINKS)].map((found) => found[2]);
  const used = new Set([...linked, ...deck.slides.flatMap((s) => [s.scene, s.question?.scene])]);
  const scenes = Object.entries(deck.scenes).filter(([name]) => used.has(name));
  return { ...deck, scenes: Object.fromEntries(scenes) };
}

/**
 * Return the deck without the slides' ids, which only the editor needs.
 * @param {Draft} deck
 * @returns {Deck}
 */
export function finished(deck) {
  return { ...deck, slides: deck.slides.map(({ id, ...slide }) => slide) };
}

/** @param {Draft} deck The result names a limit that it exceeds, or is "". */
function refusalOf(deck) {
  const { most } = index;
  const texts = deck.slides.flatMap(({ text, question: asked }) => [
    text,
    ...(asked ? [asked.prompt, asked.explanation, asked.exercise] : []),
    ...(asked?.choices.flatMap(({ label, reply }) => [label, reply]) ?? []),
  ]);
  const longest = (/** @type {string[]} */ all) => Math.max(0, ...all.map(({ length }) => length));
  /** @type {[number, number, string][]} */
  const measures = [
    [deck.slides.length, most.slides, "slides"],
    [Object.keys(deck.scenes).length, most.scenes, "scenes"],
    [
      longest([deck, ...deck.slides].map(({ title }) => title)),
      most.title,
      "characters in a title",
    ],
    [longest(texts), most.text, "characters in a text"],
    [bytesOf(deck).length, most.bytes, "bytes, besides its large tables"],
  ];
  const [, limit, unit] = measures.find(([size, allowed]) => size > allowed) ?? [];
  return limit ? `A deck can have at most ${limit.toLocaleString("en")} ${unit}.` : "";
}

/**
 * @param {Draft} deck
 * @param {string} description
 */
function save(deck, description) {
  draft.value = deck;
  lastDone.value = description;
  // A tab with a newer Thalweg may have stored a deck that this one must not overwrite.
  const isNewer = readStored("localStorage", DRAFT_DECK, ({ version }) => version > index.version);
  isSaved.value =
    !isNewer && writeStored("localStorage", DRAFT_DECK, { version: index.version, ...deck });
}

/**
 * Change the draft, or throw if it would exceed a limit.
 * @param {string} description
 * @param {(deck: Draft) => Draft} edit
 * @param {unknown} [undoGroup] Successive changes in the same group are undone together, as typing is.
 */
export function change(description, edit, undoGroup) {
  const before = latest();
  const after = pruned(edit(before));
  if (same(before, after)) return;
  const refusal = refusalOf(after);
  if (refusal) throw new Error(refusal);
  const last = past.value.at(-1);
  const goesOn =
    undoGroup !== undefined && last?.undoGroup === undoGroup && same(last.after, before);
  const made = goesOn ? { ...last, after } : { before, after, description, undoGroup };
  batch(() => {
    past.value = [...past.value.slice(-MOST_UNDOS, goesOn ? -1 : undefined), made];
    future.value = [];
    save(after, made.description);
  });
}

/**
 * Three-way merge: apply the change from `from` to `to` onto `now`, which another tab may have edited.
 * @param {Draft} now
 * @param {Draft} from
 * @param {Draft} to
 */
function merged(now, from, to) {
  const [was, wanted] = [from, to].map(({ slides }) => new Map(slides.map((s) => [s.id, s])));
  let slides = now.slides.flatMap((slide) =>
    same(was.get(slide.id), wanted.get(slide.id)) ? slide : (wanted.get(slide.id) ?? []),
  );
  to.slides.forEach((slide, at) => {
    if (!was.has(slide.id) && !slides.some(({ id }) => id === slide.id))
      slides.splice(at, 0, slide);
  });
  if (was.size === wanted.size && !same([...was.keys()], [...wanted.keys()])) {
    const inOrder = to.slides.flatMap(({ id }) => slides.find((slide) => slide.id === id) ?? []);
    slides = slides.map((slide) => (wanted.has(slide.id) && inOrder.shift()) || slide);
  }
  const title = from.title === to.title ? now.title : to.title;
  return pruned({ title, scenes: { ...to.scenes, ...now.scenes }, slides });
}

/**
 * @param {typeof past} from
 * @param {typeof past} to
 * @param {string} verb
 */
function revertLast(from, to, verb) {
  const last = from.value.at(-1);
  if (!last) return;
  batch(() => {
    from.value = from.value.slice(0, -1);
    to.value = [
      ...to.value,
      { before: last.after, after: last.before, description: last.description },
    ];
    save(merged(latest(), last.after, last.before), `${verb}: ${last.description}`);
  });
}

export const undo = () => revertLast(past, future, "Undone");
export const redo = () => revertLast(future, past, "Redone");
