/** The one place where the scene changes. It notices what a change replaces, and can take it back. */

import { batch, signal } from "@preact/signals";
import { same } from "../lib/reactive.js";
import { python } from "../python/ask.js";
import { place } from "./deck-place.js";
import { markMilestone } from "./history.js";
import { cursor, moveTo } from "./playback.js";
import { dropWaitingEdit, leaveLandscape, waitingEdits } from "./queues.js";
import { sameContent, whatIsReplaced } from "./replaced.js";
import { FIRST_SETUP, sceneIsKnown, selectedNumber, setup } from "./scene.js";
import { readViews, writeViews } from "./view-parameters.js";
import { frameStarts } from "./views.js";

/**
 * @import { Place } from "./deck-place.js"
 * @import { Setup } from "./scene.js"
 * @import { Values } from "./values.js"
 *
 * @typedef {object} Arrival How a whole scene was opened.
 * @property {boolean} byAddress Whether the browser's history has an entry for it already.
 * @property {Place | null} place Where the visitor was in a lesson before.
 *
 * @typedef {object} Snapshot
 * @property {Setup} setup
 * @property {number} cursor
 * @property {number} selected
 * @property {{ views: string, place: Place | null }} [surroundings] Only an opened scene replaces these.
 */

const MOST_UNDOS = 200;
/** Edits of one value that follow each other this closely are one drag. */
const DRAG_GAP_MS = 1000;

/** @type {Snapshot[]} */
const past = [];
/** @type {Snapshot[]} */
const future = [];
/** The latest change, while a drag or a follow-up may still add to it. */
let latest = /** @type {{ sets: string[], at: number } | null} */ (null);

export const canUndo = signal(false);

/** The scene that a visit begins with replaces nothing. */
let hasArrived = false;

/** What the latest change replaced, in the visitor's words. */
export const replaced = signal(/** @type {string[]} */ ([]));

/** Whether it only took a ball out, and put nothing in its place. */
export const wasRemoval = signal(false);

/** What the latest change suggested for values that the visitor had chosen, and that stayed. */
export const declined = signal(/** @type {Values} */ ({}));

/**
 * @param {{ place: Place | null }} [withSurroundings]
 * @returns {Snapshot}
 */
function snapshot(withSurroundings) {
  return {
    setup: setup.value,
    cursor: Math.floor(cursor.value),
    selected: selectedNumber.value,
    surroundings: withSurroundings && { views: writeViews(), place: withSurroundings.place },
  };
}

/**
 * @param {Setup} after
 * @param {{ sets?: string[], followsUp?: boolean, offers?: Values, arrival?: Arrival }} change
 */
export function commit(after, { sets = [], followsUp = false, offers = {}, arrival }) {
  const before = setup.value;
  const lost = whatIsReplaced(before, after, sets);
  const isDrag =
    latest !== null &&
    sets.length > 0 &&
    same(sets, latest.sets) &&
    lost.length === 0 &&
    // The offer to undo outlasts a pause in the drag.
    (performance.now() - latest.at < DRAG_GAP_MS || replaced.value.length > 0);
  const changesNothing = same(before.scene, after.scene);
  const isFirstArrival = arrival !== undefined && !hasArrived;
  hasArrived ||= isFirstArrival;
  const isNewStep = !(followsUp || isDrag || changesNothing || isFirstArrival);
  // Replacing the opening scene or an example loses none of the visitor's work.
  const wasTheirs =
    before.scene !== FIRST_SETUP.scene && !(arrival && before.openedAs === "example");

  if (isNewStep) {
    past.push(snapshot(arrival));
    past.splice(0, past.length - MOST_UNDOS);
    future.length = 0;
    latest = { sets, at: 0 };
    // Edits that still wait came before this one, so Undo does not mean them.
    waitingEdits.value = [];
    if (arrival ? !arrival.byAddress && wasTheirs : isLarge(before, after, lost)) {
      markMilestone();
    }
  }
  if (latest) latest.at = performance.now();
  batch(() => {
    const staysAsOpened = !arrival && (followsUp || changesNothing);
    leaveSandbox(after, arrival);
    setup.value = staysAsOpened ? { ...after, openedAs: before.openedAs } : after;
    const standing = isNewStep ? [] : replaced.value;
    replaced.value = [...new Set([...standing, ...(wasTheirs && past.length > 0 ? lost : [])])];
    declined.value = offers;
    canUndo.value = past.length > 0;
    if (isNewStep)
      wasRemoval.value = !arrival && after.scene.balls.length < before.scene.balls.length;
  });
}

/**
 * Code could tamper with the sandbox, so a newly opened scene or another problem gets a fresh one.
 * @param {Setup} next
 * @param {unknown} isOpened
 */
function leaveSandbox({ scene }, isOpened) {
  if (isOpened || scene.landscape.kind !== setup.value.scene.landscape.kind)
    python.changeScene(scene);
}

/**
 * Return whether an edit should add to the browser's history. Any edit of a shared scene does.
 * @param {Setup} before
 * @param {Setup} after
 * @param {string[]} lost
 */
function isLarge(before, after, lost) {
  // In a lesson Back turns the page, and the lesson has its own way back to its scene.
  const wasShared = before.openedAs !== null && before.scene !== FIRST_SETUP.scene && !place.value;
  return (
    lost.length > 0 ||
    wasShared ||
    Math.abs(after.scene.balls.length - before.scene.balls.length) > 1 ||
    !sameContent(before.scene.landscape, after.scene.landscape)
  );
}

export function dismiss() {
  latest = null;
  batch(() => {
    replaced.value = [];
    declined.value = {};
  });
}

/**
 * @param {Snapshot[]} from
 * @param {Snapshot[]} to
 */
function restore(from, to) {
  const target = sceneIsKnown.value && from.pop();
  if (!target) return;
  const { surroundings } = target;
  to.push(snapshot(surroundings && { place: place.value }));
  // What is taken back here can be had again with the browser's Back, even after a reload.
  if (isLarge(setup.value, target.setup, whatIsReplaced(setup.value, target.setup, [])))
    markMilestone();
  leaveLandscape();
  batch(() => {
    leaveSandbox(target.setup, surroundings);
    setup.value = target.setup;
    frameStarts();
    if (surroundings) {
      readViews(new URLSearchParams(surroundings.views));
      place.value = surroundings.place;
    }
    selectedNumber.value = target.selected;
    moveTo(target.cursor);
    canUndo.value = past.length > 0;
    dismiss();
  });
}

export function undo() {
  if (!dropWaitingEdit()) restore(past, future);
}

export const redo = () => restore(future, past);
