/** The visitor's own deck. Every tab edits the stored one, and Undo takes back only its own change. */

import { batch, signal } from "@preact/signals";
import { same } from "../lib/reactive.js";
import { DRAFT_DECK } from "../state/datasets.js";
import { index } from "../state/deck-place.js";
import { bytesOf } from "../state/link.js";

/**
 * @import { Deck, Slide } from "../state/decks.js"
 * @typedef {Slide & { id: string }} DraftSlide
 * @typedef {Omit<Deck, "slides"> & { slides: DraftSlide[] }} Draft
 * @typedef {{ before: Draft, after: Draft, said: string, run?: unknown }} Change
 */

export const SCENE_LINKS = /\]\((run|show):(\w+)\)/g;
const MOST_UNDOS = 100;

/** @type {Draft} */
export const EMPTY = { title: "", scenes: {}, slides: [] };

/** @returns {Draft | null} */
function stored() {
  try {
    const { version, title, scenes, slides } = JSON.parse(localStorage.getItem(DRAFT_DECK) ?? "");
    return version === index.version ? pruned({ title, scenes, slides }) : null;
  } catch {
    return null;
  }
}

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

/** A word that no other tab will think of. */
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
 * @param {Draft} deck
 * @returns {Deck}
 */
export function finished(deck) {
  return { ...deck, slides: deck.slides.map(({ id, ...slide }) => slide) };
}

/** @param {Draft} deck */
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
 * @param {string} said
 */
function save(deck, said) {
  draft.value = deck;
  lastDone.value = said;
  try {
    // A tab with a newer Thalweg may have stored a deck that this one cannot read.
    const version = /^\{"version":(\d+)/.exec(localStorage.getItem(DRAFT_DECK) ?? "")?.[1];
    isSaved.value = Number(version ?? 0) <= index.version;
    if (isSaved.value)
      localStorage.setItem(DRAFT_DECK, JSON.stringify({ version: index.version, ...deck }));
  } catch {
    isSaved.value = false;
  }
}

/**
 * Change the draft, or throw why not.
 * @param {string} said
 * @param {(deck: Draft) => Draft} edit
 * @param {unknown} [run] Successive changes with the same one are undone together, as typing is.
 */
export function change(said, edit, run) {
  const before = latest();
  const after = pruned(edit(before));
  if (same(before, after)) return;
  const refusal = refusalOf(after);
  if (refusal) throw new Error(refusal);
  const last = past.value.at(-1);
  const goesOn = run !== undefined && last?.run === run && same(last.after, before);
  const made = goesOn ? { ...last, after } : { before, after, said, run };
  batch(() => {
    past.value = [...past.value.slice(-MOST_UNDOS, goesOn ? -1 : undefined), made];
    future.value = [];
    save(after, made.said);
  });
}

/**
 * Do to a deck what turns `from` into `to`, and keep what another tab has done meanwhile.
 * @param {Draft} now
 * @param {Draft} from
 * @param {Draft} to
 */
function carriedOver(now, from, to) {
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
function turn(from, to, verb) {
  const last = from.value.at(-1);
  if (!last) return;
  batch(() => {
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, { before: last.after, after: last.before, said: last.said }];
    save(carriedOver(latest(), last.after, last.before), `${verb}: ${last.said}`);
  });
}

export const undo = () => turn(past, future, "Undone");
export const redo = () => turn(future, past, "Redone");
