/** What an open task lets the student change, as Python says. */

import { signal } from "@preact/signals";
import { same } from "../lib/reactive.js";

/** @import { Ball, Scene } from "../types.js" */

/** The names of the task's controls, or null while no task is open. */
export const allowed = signal(/** @type {string[] | null} */ (null));

/** The parts of the scene that must stay as they are, each as the keys that lead to it. */
export const locked = signal(/** @type {string[][]} */ ([]));

/** Whether the run meets its goal, to be said under the stage. */
export const goalVerdict = signal("");

/** The pictures that would give its answer away. */
export const withheld = signal(/** @type {string[]} */ ([]));

/** @param {string} control */
export function allows(control) {
  return allowed.value?.includes(control) ?? true;
}

/** @param {Ball} ball All its settings are unlocked if the task lets its method be chosen. */
export function isFree(ball) {
  return allows(ball.code === undefined ? "method" : "code");
}

/**
 * Whether a change of the scene touches anything that is locked.
 * @param {Scene} before
 * @param {Scene} after
 */
export function breaksLock(before, after) {
  /** @type {(scene: Scene, keys: string[]) => unknown} */
  const partOf = (scene, keys) => keys.reduce((/** @type {any} */ part, key) => part?.[key], scene);
  return locked.value.some((keys) => !same(partOf(before, keys), partOf(after, keys)));
}
