/**
 * Edits that wait for Python do so in order, so that each builds on the ones made before it.
 * Landscapes and typed values have a queue each, and neither holds up the other.
 */

import { computed, signal } from "@preact/signals";
import { ask, withdraw } from "../python/ask.js";
import { sceneIsKnown } from "./scene.js";

/** @import { ArgsOf, RequestName } from "../types.js" */

/**
 * Asks about the landscape that an edit was made on. Once that is left, the answer is empty.
 * @typedef {<N extends RequestName>(name: N, args: ArgsOf<N>) => ReturnType<typeof ask<N>>} AskHere
 */

const CHANNEL = "landscape";

/** @type {Promise<unknown>} */
let lastLandscapeEdit = Promise.resolve();
/** @type {Promise<unknown>} */
let lastCheck = Promise.resolve();
let departures = 0;

/** How to drop each edit that waits, oldest first. Each tells whether it was still waiting. */
export const waitingEdits = signal(/** @type {(() => boolean)[]} */ ([]));

/** How many edits of the landscape are queued or running. */
export const unfinishedEdits = signal(0);

/** How many of a deck's scenes Python is still reading. */
export const scenesOnTheirWay = signal(0);

/** Whether the stage is about to show another scene, so that it is too soon to judge or save it. */
export const stageIsChanging = computed(() => scenesOnTheirWay.value > 0 || !sceneIsKnown.value);

/** Return a function that tells whether the visitor has since opened another landscape or scene. */
export function watchForDeparture() {
  const before = departures;
  return () => departures !== before;
}

/**
 * Let Undo drop an edit until Python's verdict on it has come.
 * @template T
 * @param {Promise<T>} verdict
 * @param {() => boolean} drop
 */
export function droppable(verdict, drop) {
  waitingEdits.value = [...waitingEdits.peek(), drop];
  return verdict.finally(() => {
    waitingEdits.value = waitingEdits.peek().filter((other) => other !== drop);
  });
}

/** Drop the latest edit that waits for Python, and tell whether there was one. */
export function dropWaitingEdit() {
  return waitingEdits.peek().findLast((drop) => drop()) !== undefined;
}

/**
 * @template T
 * @param {(askHere: AskHere) => Promise<T>} work It must not wait for another such edit.
 * @returns {Promise<T>}
 */
export function queueLandscapeEdit(work) {
  const hasLeft = watchForDeparture();
  let [hasAsked, isDropped] = [false, false];
  /** @type {AskHere} */
  const askHere = async (name, args) => {
    hasAsked = true;
    return hasLeft() || isDropped ? {} : ask(name, args, { channel: CHANNEL });
  };
  const done = lastLandscapeEdit.then(() => work(askHere));
  unfinishedEdits.value = unfinishedEdits.peek() + 1;
  lastLandscapeEdit = Promise.allSettled([done]).then(() => (unfinishedEdits.value -= 1));
  return droppable(done, () => {
    if (hasLeft() || isDropped) return false;
    if (hasAsked) withdraw(CHANNEL);
    isDropped = true;
    return true;
  });
}

/**
 * @template T
 * @param {() => Promise<T>} check It must not wait for another check.
 * @returns {Promise<T>}
 */
export function queueCheck(check) {
  const done = lastCheck.then(check);
  lastCheck = Promise.allSettled([done]);
  return done;
}

/** Resolves once the edits made so far have taken effect, or been refused. */
export function editsAreIn() {
  return Promise.all([lastLandscapeEdit, lastCheck]);
}

/** The visitor leaves the landscape, so nothing more need be asked about it. */
export function leaveLandscape() {
  departures += 1;
  withdraw(CHANNEL);
}
