/** Opens a deck's scenes in the lab, and moves between its slides. */

import { batch, effect } from "@preact/signals";
import { byId } from "../lib/dom.js";
import { navigate, openFragment } from "../state/address.js";
import { amendPlace, place, writePlace } from "../state/deck-place.js";
import { deck, linkOf, openingOf, slide } from "../state/decks.js";
import { markMilestone } from "../state/history.js";
import { notice } from "../state/notice.js";
import { goOrPause, playing } from "../state/playback.js";
import { scenesOnTheirWay } from "../state/queues.js";

/**
 * Open a scene without scrolling the page or leaving the slide.
 * @param {string} link
 */
export async function stage(link) {
  scenesOnTheirWay.value += 1;
  // A Go that is pressed while Python reads the scene is meant for that scene.
  if (playing.peek()) goOrPause();
  let goIsWaiting = false;
  const stop = effect(() => {
    goIsWaiting ||= playing.value;
  });
  const refusal = await openFragment(new URLSearchParams(link), link);
  stop();
  if (refusal === "" && goIsWaiting && !playing.peek()) goOrPause();
  scenesOnTheirWay.value -= 1;
  if (refusal) notice.value = refusal;
}

/** The open slide's scene, or the one that its question asks about. */
export function mainScene() {
  return slide.value && deck.value?.scenes[slide.value.question?.scene ?? slide.value.scene];
}

/** @param {number} part A slide of the open deck, from 1. */
export async function goTo(part) {
  if (!place.value || !deck.value?.slides[part - 1]) return;
  await navigate(writePlace({ ...place.value, part, guess: 0, explained: false }));
}

/** Put back the scene that the slide's text is about. */
export async function restore() {
  const [at, open, main] = [place.value, deck.value, mainScene()];
  if (at && open && main)
    await stage(at.explained ? linkOf(main, "step=end") : openingOf(open, at));
}

export async function play() {
  const main = mainScene();
  if (main) await stage(linkOf(main, "play"));
}

/** Skip to the question's answer. */
export async function reveal() {
  const main = mainScene();
  if (!main) return;
  await batch(() => {
    amendPlace({ explained: true });
    return stage(linkOf(main, "step=end"));
  });
}

export function leave() {
  markMilestone();
  place.value = null;
  byId("lessons-button").focus();
}

/**
 * Scroll an element of the lesson to just below the stage or the chart, which stay in view.
 * Unlike scrollIntoView, this leaves the page alone where the lesson's column scrolls by itself.
 * @param {HTMLElement} piece
 */
export function follow(piece) {
  const column = byId("readings");
  if (getComputedStyle(column).display === "contents") return piece.scrollIntoView();
  const top = piece.getBoundingClientRect().top - column.getBoundingClientRect().top;
  column.scrollBy(0, top - Number.parseFloat(getComputedStyle(piece).scrollMarginTop));
}
